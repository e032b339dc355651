package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/runtime/session"
)

// Runner runs a plan.
type Runner struct {
	Plan     *Plan
	Engine   *session.Engine
	Options  graph.Options
	Journal  *Journal
	Jobs     int // at once
	Out, Err shell.Stream
	Verbose  bool // print Hive's job log

	log      *log
	printing sync.Mutex
}

// ErrFailed says that a task has failed, which has been printed.
var ErrFailed = errors.New("a script failed")

// Run runs each task once those that it waits for have succeeded. A failure stops only what waits for it.
func (r *Runner) Run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	for _, t := range r.Plan.tasks {
		if t.again == "" {
			continue
		}
		if err := r.Journal.add(entry{Task: t.key(), Begins: true}); err != nil { // this run may end before it gets there
			return err
		}
	}
	r.log = newLog(r.Err, r.Plan)
	q, outcomes, running := newQueue(r.Plan.tasks), make(chan outcome), 0
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		for running < r.Jobs && ctx.Err() == nil {
			t := q.take()
			if t == nil {
				break
			}
			running++
			r.log.start(t)
			go func() { outcomes <- r.execute(ctx, t) }()
		}
		if running == 0 {
			break
		}
		select {
		case <-ticker.C:
			r.log.tick()
		case o := <-outcomes:
			running--
			if r.log.end(o, ctx.Err() != nil); o.err == nil {
				q.finish(o.task)
			} else if errors.Is(o.err, syscall.EPIPE) {
				stop(o.err)
			}
		}
	}
	if complete := r.log.summary(ctx.Err() != nil); ctx.Err() != nil || complete {
		return context.Cause(ctx)
	}
	return ErrFailed
}

// queue hands out the tasks that may start, in the plan's order. A task that fails keeps what it holds, since a later run
// will go on from what it has left there.
type queue struct {
	position map[*task]int
	waiting  map[*task]int // for how many
	next     map[*task][]*task
	ready    []*task
	held     map[hold]*task
}

func newQueue(tasks []*task) *queue {
	q := &queue{position: map[*task]int{}, waiting: map[*task]int{}, next: map[*task][]*task{}, held: map[hold]*task{}}
	for i, t := range tasks {
		q.position[t], q.waiting[t] = i, len(t.after)
		for _, earlier := range t.after {
			q.next[earlier.task] = append(q.next[earlier.task], t)
		}
		if len(t.after) == 0 {
			q.ready = append(q.ready, t)
		}
		if t.runs() && t.done > 0 && !slices.ContainsFunc(t.after, wait.runs) {
			q.acquire(t)
		}
	}
	return q
}

func (q *queue) acquire(t *task) bool {
	if slices.ContainsFunc(t.holds, func(h hold) bool { return q.held[h] != nil && q.held[h] != t }) {
		return false
	}
	for _, h := range t.holds {
		q.held[h] = t
	}
	return true
}

// take returns a task to run, or nil if none can start now.
func (q *queue) take() *task {
	for i := 0; i < len(q.ready); {
		t := q.ready[i]
		if t.runs() && !q.acquire(t) {
			i++
			continue
		}
		copy(q.ready[1:], q.ready[:i]) // cheaper than closing the gap from behind
		if q.ready = q.ready[1:]; t.runs() {
			return t
		}
		q.finish(t)
	}
	return nil
}

func (q *queue) finish(t *task) {
	for _, h := range t.holds {
		if q.held[h] == t {
			delete(q.held, h)
		}
	}
	for _, later := range q.next[t] {
		if q.waiting[later]--; q.waiting[later] == 0 {
			at, _ := slices.BinarySearchFunc(q.ready, later, func(a, b *task) int { return q.position[a] - q.position[b] })
			q.ready = slices.Insert(q.ready, at, later)
		}
	}
}
