package service_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hivesh/hivesh/cmd/hivesh/server/service"
	"github.com/hivesh/hivesh/cmd/hivesh/server/service/servicetest"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

func open(t *testing.T, values settings.Values) (*service.Service, *service.Session) {
	s, _ := servicetest.New(t, values)
	opened, err := s.Open("ann", "test")
	if err != nil {
		t.Fatal(err)
	}
	return s, opened
}

func begin(t *testing.T, s *service.Session, task service.Task) *service.Operation {
	op, err := s.Start(service.Request{Text: "a task", Task: task})
	if err != nil {
		t.Fatal(err)
	}
	return op
}

func run(t *testing.T, s *service.Session, sql string) *service.Operation {
	statements, err := service.Split(sql)
	if err != nil {
		t.Fatal(err)
	}
	return begin(t, s, service.Statements(statements...))
}

func wantEnd(t *testing.T, op *service.Operation, state service.State, message string) {
	t.Helper()
	<-op.Done()
	if status := op.Status(); status.State != state || message != "" && !strings.Contains(status.Problem.Message, message) {
		t.Errorf("it is %s (%v), want %s %s", status.State, status.Problem, state, message)
	}
}

// held is a task that ends when it is released or cancelled.
func held(release <-chan struct{}) service.Task {
	return func(ctx context.Context, _ *session.Session, _ session.Client) error {
		select {
		case <-release:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// numbered is many times the size of smallWindow.
const (
	numberedRows = 100_000
	numbered     = "select n, concat('row ', n) from (select posexplode(split(space(99999), ' ')) as (n, x)) t"
)

var smallWindow = settings.Values{settings.ServerResultWindow.Name: "100k"}

func TestAResultLargerThanItsWindowArrivesWhole(t *testing.T) {
	_, s := open(t, smallWindow)
	op := run(t, s, numbered)
	<-op.Readable()
	for row := 0; row < numberedRows; {
		page, first, err := op.Cursor().Next(t.Context(), 777)
		if err != nil || page.Len == 0 || first != int64(row) {
			t.Fatalf("at row %d: %v", row, err)
		}
		for i := range page.Len {
			if text := string(page.Columns[1].Bytes(i)); page.Columns[0].Ints[i] != int64(row) || text != fmt.Sprint("row ", row) {
				t.Fatalf("row %d is %s", row, text)
			}
			row++
		}
	}
	wantEnd(t, op, service.Finished, "")
	if _, _, err := op.NewCursor().Next(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "only once") {
		t.Errorf("reading it again gave %v", err)
	}
}

func TestAFetchThatGivesUpLosesNoRows(t *testing.T) {
	_, s := open(t, nil)
	written, release := make(chan struct{}), make(chan struct{})
	op := begin(t, s, func(ctx context.Context, in *session.Session, client session.Client) error {
		err := service.Statements(script.Statement{Text: "select explode(array('a', 'b', 'c'))"})(ctx, in, client)
		close(written)
		return errors.Join(err, held(release)(ctx, in, client))
	})
	<-written
	impatient, giveUp := context.WithCancel(t.Context())
	giveUp()
	if _, _, err := op.Cursor().Next(impatient, 10); !errors.Is(err, context.Canceled) {
		t.Fatalf("the fetch gave %v", err)
	}
	close(release)
	for row, want := range []string{"a", "b", "c"} {
		page, first, err := op.Cursor().Next(t.Context(), 1)
		if err != nil || page.Len != 1 || first != int64(row) || string(page.Columns[0].Bytes(0)) != want {
			t.Fatalf("row %d is missing: %v", row, err)
		}
	}
}

func TestEachStatementOfAScriptHasItsOwnTimeLimit(t *testing.T) {
	_, s := open(t, nil)
	op := run(t, s, "set hive.query.timeout.seconds=20ms; "+servicetest.Endless)
	wantEnd(t, op, service.TimedOut, "0.02 seconds")
}

func TestAnUnreadResultDoesNotHoldItsSessionForEver(t *testing.T) {
	_, s := open(t, smallWindow)
	unread := run(t, s, numbered)
	<-unread.Readable()
	wantEnd(t, run(t, s, "select 1"), service.Finished, "")
	wantEnd(t, unread, service.Failed, "unread")
	if _, _, err := unread.Cursor().Next(t.Context(), 1); err == nil {
		t.Error("a part of the result was given as if it were whole")
	}
}

func TestCancellingInTheQueueLetsNobodyPast(t *testing.T) {
	_, s := open(t, nil)
	release := make(chan struct{})
	first, second := begin(t, s, held(release)), run(t, s, "create table never (n int)")
	third := begin(t, s, func(context.Context, *session.Session, session.Client) error {
		if first.Status().State != service.Finished {
			return errors.New("two tasks had the session at once")
		}
		return nil
	})
	second.Cancel()
	wantEnd(t, second, service.Cancelled, "")
	close(release)
	wantEnd(t, third, service.Finished, "")
	wantEnd(t, run(t, s, "describe never"), service.Failed, "not found")
}

func TestOnlyWhatIsIdleExpires(t *testing.T) {
	all, idle := open(t, nil)
	busy, _ := all.Open("bob", "test")
	forgotten, running := run(t, idle, "select 1"), begin(t, busy, held(nil))
	<-forgotten.Done()
	all.Expire(time.Now().Add(3 * time.Hour))
	if all.Operation(forgotten.ID) != nil || all.Session(idle.ID) == nil {
		t.Error("after three hours, only the result should have gone")
	}
	all.Expire(time.Now().Add(5 * time.Hour))
	if all.Session(idle.ID) != nil || all.Session(busy.ID) == nil || all.Operation(running.ID) == nil {
		t.Error("after five hours, only the idle session should have gone")
	}
}

func TestForgottenOperationsAreBounded(t *testing.T) {
	all, s := open(t, nil)
	first := run(t, s, "set a=1")
	for range 300 {
		<-run(t, s, "set a=1").Done()
	}
	if all.Operation(first.ID) != nil {
		t.Error("the first is still open")
	}
}

func TestTheHistoryMasksAllOfASecret(t *testing.T) {
	all, s := open(t, nil)
	done := make(chan struct{})
	close(done)
	op, err := s.Start(service.Request{Text: "set hivevar:password=open;sesame", Task: held(done)})
	if err != nil {
		t.Fatal(err)
	}
	<-op.Done()
	if text, err := all.History.Text("", op.ID.String()); text != "set hivevar:password=***" {
		t.Errorf("the history has %q: %v", text, err)
	}
}

func TestDrain(t *testing.T) {
	all, s := open(t, nil)
	release, drained := make(chan struct{}), make(chan struct{})
	quick, slow := begin(t, s, held(release)), begin(t, s, held(nil))
	patience, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	go func() {
		all.Drain(patience)
		close(drained)
	}()
	for ; ; time.Sleep(time.Millisecond) {
		late, err := all.Open("bob", "test")
		if errors.Is(err, service.ErrStopping) {
			break
		}
		late.Close()
	}
	if err := s.Run(held(release)); !errors.Is(err, service.ErrStopping) {
		t.Errorf("a new statement gave %v", err)
	}
	close(release)
	wantEnd(t, quick, service.Finished, "")
	giveUp()
	<-drained
	wantEnd(t, slow, service.Cancelled, "")
}
