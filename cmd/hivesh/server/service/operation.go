package service

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

// State is how far an operation has come.
type State string

// The states. The last four are final.
const (
	Queued    State = "queued"
	Running   State = "running"
	Finished  State = "finished"
	Failed    State = "failed"
	Cancelled State = "cancelled"
	TimedOut  State = "timed out"
)

// Problem is why an operation did not finish.
type Problem struct {
	Kind    diag.Kind
	Code    diag.Code
	Pos     diag.Pos // in the script; zero if the error has no place
	Message string   // what follows "FAILED: "
	Excerpt string   // the lines below that: the place with a caret, and a likely fix
}

func (p *Problem) Error() string { return p.Message }

// Status is an operation at one moment.
type Status struct {
	State          State
	Problem        *Problem        // nil unless it has ended early
	Result         *session.Result // nil until the statement announces one
	Rows           int64           // of the result, so far
	Modified       *int64          // the rows that it wrote or deleted, if it counts them
	Stages         []session.StageProgress
	Script         ScriptProgress
	Database       string // the current one when it was started
	Started, Ended time.Time
}

// Progress is from 0 to 1.
func (s Status) Progress() (done float64) {
	if s.State == Finished {
		return 1
	}
	for _, stage := range s.Stages {
		done += stage.Done / float64(len(s.Stages))
	}
	return done
}

// Operation is a statement or a question about the catalog, with its log and result. It is safe for concurrent use.
type Operation struct {
	ID      ID
	Session *Session
	Mode    string // as in its [Request]

	opening string
	listed  bool // in the history
	clock
	cancel context.CancelCauseFunc
	spool  *spool
	cursor *Cursor

	planned, readable, done event

	mu     sync.Mutex
	status Status
	log    logBook
}

// event happens once.
type event struct {
	happened <-chan struct{}
	fire     func()
}

func newEvent() event {
	happened := make(chan struct{})
	return event{happened, sync.OnceFunc(func() { close(happened) })}
}

func newOperation(s *Session, request Request, opening string) (*Operation, context.Context) {
	ctx, cancel := context.WithCancelCause(context.Background())
	op := &Operation{
		ID: newID(), Session: s, Mode: request.Mode, opening: opening, listed: request.Text != "" && s.service.History != nil,
		cancel: cancel, spool: newSpool(s.service.Settings),
		planned: newEvent(), readable: newEvent(), done: newEvent(),
		status: Status{State: Queued, Database: s.Database(), Started: time.Now()},
	}
	op.cursor = op.NewCursor()
	op.touch()
	return op, ctx
}

// timeout is the cause of a cancellation by the clock.
type timeout time.Duration

func (t timeout) Error() string {
	return fmt.Sprintf("Query timed out after %g seconds", time.Duration(t).Seconds())
}

func (op *Operation) run(ctx context.Context, turn <-chan struct{}, request Request) (err error) {
	defer op.limit(request.Timeout)()
	service := op.Session.service
	if turn != nil {
		select {
		case <-turn:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if request.Text != "" {
		select {
		case service.slots <- struct{}{}:
			defer func() { <-service.slots }()
		case <-ctx.Done():
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	inner := op.Session.inner
	client := &recorder{Operation: op, ctx: ctx}
	client.timeStatement()
	defer func() { client.stopTimer() }()
	op.update(func(s *Status) { s.State = Running })
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("internal error: %v", value)
			service.Log.Printf("%s\n%s", settings.Redact(err.Error()), debug.Stack())
		}
		op.Session.noteState(inner)
	}()
	if err := request.Task(ctx, inner, client); err != nil {
		return err
	}
	return client.flush()
}

// limit cancels the operation after a time, unless that is not positive or stop is called first.
func (op *Operation) limit(after time.Duration) (stop func() bool) {
	if after <= 0 {
		return func() bool { return false }
	}
	return time.AfterFunc(after, func() { op.cancel(timeout(after)) }).Stop
}

// timeStatement gives the next statement all of its time. A session can only shorten the server's limit.
func (r *recorder) timeStatement() {
	if r.stopTimer != nil {
		r.stopTimer()
	}
	most := settings.QueryTimeout.Get(r.Session.service.Settings)
	if own := settings.QueryTimeout.Get(r.Session.inner.Settings()); own > 0 && (most <= 0 || own < most) {
		most = own
	}
	r.stopTimer = r.limit(most)
}

// end records the outcome. A statement that was cancelled too late to stop its commit has finished.
func (op *Operation) end(ctx context.Context, err error) {
	state, problem := Finished, (*Problem)(nil)
	if late, ok := errors.AsType[timeout](context.Cause(ctx)); ok && err != nil {
		state, problem = TimedOut, describe(late)
	} else if err != nil && ctx.Err() != nil {
		state, problem = Cancelled, describe(context.Canceled)
	} else if err != nil {
		state, problem = Failed, describe(err)
	}
	op.cancel(nil)
	status := op.Status()
	status.State, status.Problem, status.Ended = state, problem, time.Now()
	op.noteEnd(status) // first, so that whoever sees it end finds it in the history
	op.Touch()
	op.update(func(s *Status) { *s = status })
	if problem != nil {
		op.spool.finish(problem)
	} else {
		op.spool.finish(nil)
	}
	op.done.fire()
	op.readable.fire()
	op.planned.fire()
}

func describe(err error) *Problem {
	failure, ok := errors.AsType[*session.Failure](err)
	if !ok {
		failure = session.Fail(script.Statement{}, err)
	}
	return &Problem{
		Kind: failure.Diagnosis.Kind, Code: failure.Diagnosis.Code, Pos: failure.Diagnosis.Pos,
		Message: clip(failure.Error(), maxText), Excerpt: clip(strings.TrimRight(shell.Excerpt(output.Screen{}, failure), "\n"), maxText),
	}
}

func (op *Operation) update(change func(*Status)) {
	op.mu.Lock()
	defer op.mu.Unlock()
	change(&op.status)
}

// Status is how the operation stands.
func (op *Operation) Status() Status {
	op.mu.Lock()
	defer op.mu.Unlock()
	return op.status
}

// Planned is closed once the operation has announced its result, is seen to be running a job, or has ended.
func (op *Operation) Planned() <-chan struct{} { return op.planned.happened }

// Readable is closed once the operation has ended, or has so many rows that its client should start on them.
func (op *Operation) Readable() <-chan struct{} { return op.readable.happened }

// Done is closed once the operation has ended.
func (op *Operation) Done() <-chan struct{} { return op.done.happened }

// Forever is a patience that does not run out.
const Forever = 100 * 365 * 24 * time.Hour

// Await waits a while for one of those three, and reports whether it came.
func Await(ctx context.Context, event <-chan struct{}, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	select {
	case <-event:
	case <-ctx.Done():
	}
	select {
	case <-event:
		return true
	default:
		return false
	}
}

// Result waits until the operation has announced a result or has ended. One that gives no rows has no columns.
func (op *Operation) Result(ctx context.Context) (session.Result, error) {
	if op.Status().Result == nil && !Await(ctx, op.Readable(), Forever) {
		return session.Result{}, ctx.Err()
	}
	switch status := op.Status(); {
	case status.Problem != nil:
		return session.Result{}, status.Problem
	case status.Result != nil:
		return *status.Result, nil
	}
	return session.Result{}, nil
}

func (op *Operation) ended() bool { return !op.Status().Ended.IsZero() }

// Touch keeps the operation and its session from being closed as idle.
func (op *Operation) Touch() {
	op.touch()
	op.Session.touch()
}

// Cancel stops the operation, if it has not ended. It does not wait.
func (op *Operation) Cancel() { op.cancel(nil) }

// Close cancels the operation and discards its result. Its status stays in the history.
func (op *Operation) Close() {
	op.Cancel()
	op.spool.close()
	op.cursor.Rewind()
	service := op.Session.service
	service.closing.touch()
	service.mu.Lock()
	defer service.mu.Unlock()
	delete(service.operations, op.ID)
	op.Session.operations = slices.DeleteFunc(op.Session.operations, func(open *Operation) bool { return open == op })
}
