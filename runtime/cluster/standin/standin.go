// Package standin stands in for Spark, Tez and MapReduce, with no JVM. Tasks run in this process, through the same bytes
// that a driver and its child exchange. It takes every liberty that an engine may: it delivers frames in any order, runs
// tasks twice, cuts attempts short, and loses or forgets their rows.
package standin

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
)

// Cluster is a [cluster.Connector]. Set its fields before the first use.
type Cluster struct {
	Dir string // for shipped files
	// Unreliable makes each task's first attempt die and its second report too late. As Spark, it also loses a vertex's
	// rows during the shell's first try at reading them. As MapReduce, it submits each job twice.
	Unreliable bool

	mu   sync.Mutex
	runs []BatchRun
}

// BatchRun is a batch, with the settings of its statement and the attempts that it took.
type BatchRun struct {
	cluster.Batch
	Settings settings.Values
	Attempts int
}

// Batches lists the batches that have ended since it was last called.
func (c *Cluster) Batches() []BatchRun {
	c.mu.Lock()
	defer c.mu.Unlock()
	runs := c.runs
	c.runs = nil
	return runs
}

// Connect implements [cluster.Connector].
func (c *Cluster) Connect(_ context.Context, values settings.Values, _ func()) (cluster.Engine, func(), error) {
	grains := map[string]cluster.Grain{"spark": cluster.ByVertex, "mr": cluster.ByShuffle, "tez": cluster.ByPlan}
	return engine{c, grains[settings.ClusterEngine(values)]}, func() {}, nil
}

type engine struct {
	*Cluster
	grain cluster.Grain
}

func (e engine) Grain() cluster.Grain { return e.grain }

func (engine) Key() []byte { return bytes.Repeat([]byte{7}, cluster.KeyBytes) }

func (e engine) Ship(_ context.Context, name string, content func() ([]byte, error)) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	path := filepath.Join(e.Dir, name)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	data, err := content()
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o777)
}

func (e engine) Begin(_ context.Context, s cluster.Statement) (cluster.Job, error) {
	return newJob(e, s), nil
}
