package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hivesh/hivesh/catalog/storage/remote"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/plan/tasks"
	"github.com/hivesh/hivesh/runtime/exec/job"
)

// choreBytes is the most that a chore may read, if it is to run on the shell's machine in place of a job.
const choreBytes = 256 << 20

// Options is what a run on a cluster needs. Hint and Misread must be set.
type Options struct {
	job.Options
	Name     string          // of the statement, for the cluster's pages
	Settings settings.Values // for the engine
	Remote   *remote.Pool    // it grants the tasks their file systems
}

// Run is [job.Run] on a cluster.
func Run(ctx context.Context, engine Engine, plan *stage.Plan, options Options) (*job.Report, error) {
	shipped, err := ship(ctx, engine, options.Files, localPaths(plan.Code, options.Env.Files))
	if err != nil {
		return nil, err
	}
	unbucketed := map[int]string{}
	for {
		r := &run{Options: options, engine: engine, plan: plan, shipped: shipped}
		err := r.all(ctx, unbucketed)
		// Nothing has reached the user or a staging folder's top before the last task is done.
		if misfiled, ok := errors.AsType[bucketsError](err); ok {
			unbucketed[misfiled.join] = misfiled.problem
			continue
		} else if err != nil {
			return nil, err
		}
		return r.ledger.report(plan, unbucketed), nil
	}
}

// bucketsError says that a task of a join by buckets has found its files unfit. The other tasks' rows are then wrong.
type bucketsError struct {
	join    int
	problem string
}

func (e bucketsError) Error() string { return e.problem }

// run is one go at a plan.
type run struct {
	Options
	engine  Engine
	plan    *stage.Plan
	shipped []resource

	ctx        context.Context
	fail       context.CancelCauseFunc
	job        Job
	layout     *layout
	ledger     *ledger
	lastVertex atomic.Int64 // those that only fetch are numbered after the plan's
}

func (r *run) all(ctx context.Context, unbucketed map[int]string) (err error) {
	r.ctx, r.fail = context.WithCancelCause(ctx)
	defer r.fail(nil)
	if r.job, err = r.engine.Begin(ctx, Statement{Files: shippedNames(r.shipped), Settings: r.Settings, Report: r.receive}); err != nil {
		return err
	}
	vertices := tasks.Cut(r.plan, tasks.Options{Slots: r.job.Slots(), Timed: r.Timed, Unbucketed: slices.Collect(maps.Keys(unbucketed))})
	r.layout = arrange(vertices, r.engine.Grain())
	r.ledger = newLedger(vertices, r.layout, r.Options.Options)
	r.lastVertex.Store(int64(len(vertices)))
	if err = r.openStaging(); err == nil {
		r.runBatches()
		for _, v := range vertices {
			if v.InShell && r.ctx.Err() == nil {
				r.check(r.runInShell(v))
			}
		}
		err = context.Cause(r.ctx)
	}
	r.job.End()
	if err = errors.Join(err, r.closeStaging()); err != nil {
		return err
	}
	return r.adoptFiles()
}

// receive takes a task's report.
func (r *run) receive(body []byte) {
	done, err := decode[report](body)
	if err != nil {
		r.fail(err)
	} else {
		r.accept(done)
	}
}

func (r *run) accept(done *report) {
	if done.Failure != nil {
		r.fail(done.Failure)
		return
	}
	for _, hint := range done.Hints {
		r.Hint(hint)
	}
	for _, hint := range done.Misreads {
		r.Misread(hint)
	}
	for id, m := range done.Measures {
		if m.Fallback != "" {
			r.fail(bucketsError{id, m.Fallback})
			return
		}
	}
	r.ledger.add(done)
}

// batchesAtOnce has jobs of MapReduce take turns by default, as Hive does.
func (r *run) batchesAtOnce() int {
	switch values := r.Env.Settings; {
	case r.engine.Grain() != ByShuffle:
		return len(r.layout.batches)
	case settings.Parallel.Get(values):
		return max(settings.ParallelThreads.Get(values), 1)
	}
	return 1
}

// runBatches starts each batch when all that it reads is there.
func (r *run) runBatches() {
	turns := make(chan struct{}, r.batchesAtOnce())
	var running sync.WaitGroup
	for _, b := range r.layout.batches {
		running.Go(func() {
			defer close(b.done)
			for _, v := range b.vertices {
				for _, earlier := range v.Needs() {
					if other := r.layout.batchOf[earlier]; other != b {
						<-other.done
					}
				}
			}
			turns <- struct{}{}
			defer func() { <-turns }()
			if r.ctx.Err() == nil {
				r.check(r.runBatch(b))
			}
		})
	}
	running.Wait()
}

// check ends the run at its first error.
func (r *run) check(err error) {
	if err != nil {
		r.fail(err)
	}
}

func (r *run) runBatch(b *batch) error {
	submitted := Batch{Name: r.Name}
	var bytes int64
	for _, v := range b.vertices {
		described, err := r.describe(v)
		if err != nil {
			return err
		}
		submitted.Vertices, bytes = append(submitted.Vertices, described), bytes+described.bytes()
	}
	silent := false
	if first := b.last().Phases[0].Stage; r.engine.Grain() == ByShuffle {
		silent = r.layout.isChore(b) && bytes <= choreBytes
		// The planner had only an estimate of what the earlier jobs would write.
		submitted.Local = silent || first.Local && bytes <= settings.LocalModeMaxBytes.Get(r.Env.Settings)
		submitted.Name += " (" + stageName(first) + ")"
	}
	err := r.job.Run(r.ctx, submitted, func(handle Handle) {
		if !silent {
			r.ledger.submit(b, handle)
		}
	})
	if err == nil {
		err = r.ledger.finish(b)
	}
	return err
}

// runInShell runs the tasks of a vertex here, in turn. They send no rows on.
func (r *run) runInShell(v *tasks.Vertex) error {
	count, links := r.inputs(v)
	r.ledger.start(v, count)
	for i := range count {
		if err := r.runTaskInShell(v, i, links); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) runTaskInShell(v *tasks.Vertex, index int, links []Link) error {
	var in *inbox
	err := r.read(links, index, func() func([]byte) error {
		if in != nil {
			in.close()
		}
		in = newInbox(r.ctx, r.Env, r.Memory)
		return in.add
	})
	defer in.close()
	if err != nil {
		return err
	}
	done, err := execute(r.ctx, r.program(v), &assignment{v.Task(index), v.ID, index}, in, r.Options.Options, nil)
	if err == nil {
		r.accept(done)
	}
	return err
}
