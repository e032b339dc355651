// Package script is the operator of TRANSFORM, MAP and REDUCE.
//
// As in Hive, each mapper or reducer that has rows pipes them, in order, through a process of its own. The first task
// does so as its rows come, so that a LIMIT can stop the scan. But tasks come one after another, and the script is
// usually the slowest step. So the rows of later tasks are stored, and then their scripts run on all workers at once.
package script

import (
	"cmp"
	"io"
	"slices"
	"sync"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
)

// Surroundings is what a statement gives all its scripts.
type Surroundings struct {
	Settings settings.Values
	Dir      func() (string, error) // readies their current folder
	Printed  io.Writer              // takes their standard error, from any goroutine
}

// Spec is one TRANSFORM of a plan.
type Spec struct {
	Surroundings
	logical.Script
	ID            int
	Input, Output []types.Type
}

// task tells apart the tasks of a source even where they feed one file.
type task struct{ file, source int }

// storedBlock is some rows of a later task.
type storedBlock struct {
	shuffle.Block
	task
	ordinal int
}

// Operator runs the scripts of one TRANSFORM.
type Operator struct {
	spec  *Spec
	store *shuffle.Store
	first *process // used only by the worker whose turn it is

	mu     sync.Mutex
	stored []storedBlock
}

// New returns an operator that reports the rows that it stores to stats.
func New(r *pipeline.Runner, stats *pipeline.Stats, spec Spec) *Operator {
	o := &Operator{spec: &spec, store: shuffle.NewStore(r, stats)}
	r.OnClose(o.stopFirst)
	return o
}

func (o *Operator) stopFirst() {
	if o.first != nil {
		o.first.stop()
	}
}

// Close frees the stored rows.
func (o *Operator) Close() {
	o.stopFirst()
	o.store.Close()
}

// piper is one worker's means of talking to a script.
type piper struct {
	*encoder
	*decoder
}

func (o *Operator) newPiper(w *pipeline.Worker, next pipeline.Consumer) (p piper, err error) {
	if p.encoder, err = o.spec.newEncoder(); err == nil {
		p.decoder, err = o.spec.newDecoder(w.BatchRows, next)
	}
	return p, err
}

// Open implements [pipeline.Operator].
func (o *Operator) Open(w *pipeline.Worker, next pipeline.Consumer) (pipeline.Consumer, error) {
	p, err := o.newPiper(w, next)
	return &feeder{Operator: o, piper: p, w: w, blocks: o.store.NewWriter()}, err
}

type feeder struct {
	*Operator
	piper
	w      *pipeline.Worker
	blocks *shuffle.BlockWriter
}

func (f *feeder) Push(batch *vector.Batch) error { return batch.InPieces(f.feed) }

func (f *feeder) feed(batch *vector.Batch) (err error) {
	if t := (task{f.w.Task, f.w.Env.Task}); t != (task{}) {
		block, err := f.blocks.WriteAll(batch)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.stored = append(f.stored, storedBlock{block, t, f.w.Ordinal})
		return err
	}
	lines := f.encode(batch)
	if err := f.w.AwaitTurn(); err != nil {
		return err
	}
	if f.first == nil {
		if f.first, err = f.spec.start(f.w.Context(), 0); err != nil {
			return err
		}
	}
	return f.first.write(lines, f.push)
}

func (f *feeder) Flush() error { return f.blocks.Flush() }

// Finish implements [pipeline.Finisher].
func (o *Operator) Finish(*pipeline.Runner) (pipeline.Source, error) {
	slices.SortStableFunc(o.stored, func(a, b storedBlock) int {
		return cmp.Or(a.file-b.file, a.source-b.source, a.ordinal-b.ordinal)
	})
	rest := &remainder{Operator: o, tasks: []storedTask{{}}}
	for _, block := range o.stored {
		if block.task != rest.tasks[len(rest.tasks)-1].task {
			rest.tasks = append(rest.tasks, storedTask{task: block.task})
		}
		last := &rest.tasks[len(rest.tasks)-1]
		last.blocks = append(last.blocks, block.Block)
	}
	return rest, nil
}

type storedTask struct {
	task
	blocks []shuffle.Block
}

// remainder is what the first task's script has yet to print, and then the output of each other task's.
type remainder struct {
	*Operator
	tasks []storedTask
}

func (r *remainder) Morsels() int { return len(r.tasks) }

func (r *remainder) Open(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
	p, err := r.newPiper(w, next)
	reader, rows := shuffle.NewBlockReader(w.Runner), vector.NewBatch(r.spec.Input)
	return func(morsel int) error {
		t := r.tasks[morsel]
		w.Task, w.Env.Task = t.file, t.source
		if morsel == 0 {
			if r.first == nil {
				return nil
			}
			return r.first.drain(p.push)
		}
		running, err := r.spec.start(w.Context(), t.source)
		if err != nil {
			return err
		}
		defer running.stop()
		feed := pipeline.ConsumerFunc(func(batch *vector.Batch) error { return running.write(p.encode(batch), p.push) })
		if err := reader.Push(t.blocks, rows, feed); err != nil {
			return err
		}
		return running.drain(p.push)
	}, err
}
