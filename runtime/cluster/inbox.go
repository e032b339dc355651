package cluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	"github.com/hivesh/hivesh/runtime/exec/operator"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
	"github.com/hivesh/hivesh/runtime/format/builtin"
)

// inbox holds all the rows that a task is sent, on disk past the budget, so that it can read them in order.
type inbox struct {
	runner *pipeline.Runner
	writer *shuffle.BlockWriter
	edges  map[int][]shuffle.Block
}

// newRunner returns a runner for work beside a job's.
func newRunner(ctx context.Context, env functions.Env, budget *memory.Budget) *pipeline.Runner {
	account := budget.Open(0)
	return pipeline.NewRunner(ctx, pipeline.Config{
		Workers: 1, BatchRows: settings.BatchRows.Get(env.Settings), Memory: account, Formats: builtin.Formats,
		SpillDir: settings.LocalScratchDir.Get(env.Settings), CompressSpill: settings.CompressIntermediate.Get(env.Settings),
	}, env)
}

func closeRunner(r *pipeline.Runner) {
	r.Close()
	r.Memory.Close()
}

func newInbox(ctx context.Context, env functions.Env, budget *memory.Budget) *inbox {
	runner := newRunner(ctx, env, budget)
	return &inbox{runner, shuffle.NewStore(runner, &pipeline.Stats{}).NewWriter(), map[int][]shuffle.Block{}}
}

func (in *inbox) add(frame []byte) error {
	label, data := cutLabel(frame)
	block, err := in.writer.WriteEncoded(data, label.rows)
	block.Ordinal = label.sender<<32 | label.sequence
	in.edges[label.edge] = append(in.edges[label.edge], block)
	return err
}

// seal makes the rows readable.
func (in *inbox) seal() error {
	for _, blocks := range in.edges {
		slices.SortFunc(blocks, func(a, b shuffle.Block) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	}
	return in.writer.Flush()
}

func (in *inbox) source(edge int, schema []types.Type) pipeline.Source {
	return operator.Blocks(in.edges[edge], schema)
}

func (in *inbox) close() { closeRunner(in.runner) }
