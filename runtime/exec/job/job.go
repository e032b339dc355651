// Package job runs a stage plan in this process.
//
// Work is driven by demand. To feed an input, the job first makes its operators, which builds the tables of their map
// joins, and only then runs the source; so every table is ready to filter the scans before it. Where the source is the
// output of an earlier stage that nothing else reads, that stage's reducers push straight into the input's operators.
package job

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	"github.com/hivesh/hivesh/runtime/exec/operator"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/script"
	"github.com/hivesh/hivesh/runtime/format"
)

// Options is what a run needs beside its plan.
type Options struct {
	Env     functions.Env
	Memory  *memory.Budget
	Files   storage.FileSystem
	Formats *format.Registry
	// Scripts is what the commands of TRANSFORM run in.
	Scripts script.Surroundings
	// Destinations holds the staging folder of each [stage.FileSink], by its Target.
	Destinations map[int]*operator.Destination
	// Result takes the rows of the [stage.ResultSink], in order and from one goroutine at a time. A batch is valid until
	// it returns.
	Result func(*vector.Batch) error
	// Progress, if set, is told as each stage starts, advances and ends, from one goroutine at a time.
	Progress func(Progress)
	// Submitted, if set, is told likewise of each job that a cluster takes.
	Submitted func(Submission)
	// Hint, if set, is told why the run departs from its plan, and Misread why values were read as NULL, from any goroutine.
	Hint, Misread func(message string)
	// Timed also measures each operator's time.
	Timed bool
	Task  *Task // nil unless the plan is one task's
}

// Report is what a run did.
type Report struct {
	// Stats is by the ID of an input, an operator or a shuffle.
	Stats map[int]*pipeline.Stats
	// RemoteCPU is the processor time that other processes spent.
	RemoteCPU time.Duration
	measures
	remote stage.Measures
}

// Run runs a plan. After an error, the destinations may hold anything.
func Run(ctx context.Context, plan *stage.Plan, options Options) (*Report, error) {
	values := options.Env.Settings
	workers := cmp.Or(settings.Threads.Get(values), runtime.GOMAXPROCS(0))
	if plan.Serial || options.Task != nil {
		workers = 1
	}
	account := options.Memory.Open(workers)
	defer account.Close()
	runner := pipeline.NewRunner(ctx, pipeline.Config{
		Workers: workers, BatchRows: settings.BatchRows.Get(values), Memory: account, Formats: options.Formats, Timed: options.Timed,
		SpillDir: settings.LocalScratchDir.Get(values), CompressSpill: settings.CompressIntermediate.Get(values),
	}, options.Env)
	defer runner.Close()
	if options.Hint == nil {
		options.Hint = func(string) {}
	}
	if options.Misread == nil {
		options.Misread = options.Hint
	}
	j := newJob(plan, options, runner)
	if err := j.fillFilterBuilds(); err != nil {
		return nil, err
	}
	if err := j.overlap(plan); err != nil {
		return nil, err
	}
	for _, s := range j.stages {
		if err := j.runUnlessStreamed(s); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(j.scans)) {
		j.scans[id].Audit(ctx)
	}
	return &Report{Stats: j.stats, measures: j.measures}, nil
}
