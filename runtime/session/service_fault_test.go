package session_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/faulttest"
	"github.com/hivesh/hivesh/catalog/hms/hmstest"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

// watch runs a query, and looks around while that has its locks.
func (s *site) watch(in *session.Session, query string, look func()) {
	_, err := in.Execute(s.Context(), script.Statement{Text: query}, rowsTo(func(*vector.Batch) error {
		look()
		return nil
	}))
	s.must(err)
}

func changesRecords(method string) bool {
	verb, _, _ := strings.Cut(method, "_")
	return slices.Contains([]string{"create", "alter", "drop"}, verb) || method == "add_partitions"
}

// callsOfSeveralKinds is the statements of [writes] that show each order of calls. With -thorough, all run that a service takes.
var callsOfSeveralKinds = []string{
	"multi-insert", "dynamic partitions", "create as", "rename", "add columns", "rename partition", "exchange", "drop", "drop database",
	"iceberg conversion", "two iceberg tables",
}

func eachWriteThroughAService(t *testing.T, test func(*trial, shared)) {
	for _, write := range append(slices.Clip(writes), struct{ name, setup, statement, probe string }{
		"two iceberg tables", flat + `create table i (n int) stored by iceberg; create table j (n int) stored by iceberg;`,
		`from t insert into i select n insert into j select n insert into t select 2`, ``,
	}) {
		if !slices.Contains(callsOfSeveralKinds, write.name) && (!*thorough || strings.Contains(write.setup, "transactional")) {
			continue
		}
		t.Run(write.name, func(t *testing.T) {
			s := newShared(t, hmstest.Options{})
			trial := &trial{site: s.site, setup: write.setup, statement: write.statement, probe: write.probe}
			trial.reset(trial.setup)
			trial.before = trial.state(&faulttest.Fault{}, trial.probe)
			s.expect(s.session(&faulttest.Fault{}), trial.statement, "")
			trial.after = trial.state(&faulttest.Fault{}, trial.probe)
			test(trial, s)
		})
	}
}

// mishap is what happens at one call: before the service has it, or with late after.
type mishap struct {
	name string
	late bool
	// lasting mishaps last until the statement has ended. A fatal one is the death of its process.
	lasting, fatal bool
	cause          error
}

var errCut = errors.New("the connection is cut")

var mishaps = []mishap{
	{name: "a crash before", lasting: true, fatal: true, cause: errCut},
	{name: "a crash after", late: true, lasting: true, fatal: true, cause: errCut},
	{name: "an outage before", lasting: true, cause: errCut},
	{name: "an outage after", late: true, lasting: true, cause: errCut},
	{name: "a lost answer to", late: true, cause: errCut},
	{name: "a refusal of", cause: hmstest.Refusal{Field: 1, Message: "Permission denied"}},
}

// befall lets a mishap happen at the nth call that changes a record. It returns the method, once it has.
func (s shared) befall(m mishap, nth int64, fault *faulttest.Fault) *atomic.Value {
	var calls atomic.Int64
	var met atomic.Value
	s.Intercept(func(method string, call func()) error {
		if !changesRecords(method) {
			call()
			return nil
		}
		n := calls.Add(1)
		if n < nth || n > nth && !m.lasting {
			call()
			return nil
		}
		if n == nth {
			met.Store(method)
			if m.fatal {
				fault.At = fault.Steps() + 1
			}
			if m.late {
				call()
			}
		}
		return m.cause
	})
	return &met
}

func TestEveryFaultAmongAServicesCallsLeavesTheOldOrTheNewState(t *testing.T) {
	eachWriteThroughAService(t, func(t *trial, s shared) {
		for _, m := range mishaps {
			for nth := int64(1); !t.Failed(); nth++ {
				t.reset(t.setup)
				fault := &faulttest.Fault{Crash: true, Cause: syscall.EIO}
				met := s.befall(m, nth, fault)
				_, err := t.run(t.session(fault), t.statement)
				if s.Intercept(nil); met.Load() == nil {
					t.must(err)
					break
				}
				step := fmt.Sprintf("%s call %d (%s) with the error %v", m.name, nth, met.Load(), err)
				s.checkCounts(step)
				state, said := t.state(&faulttest.Fault{}, t.probe), fmt.Sprint(err)
				unknown := m.fatal || strings.Contains(said, "may have taken effect")
				if truthful := state == t.before && err != nil || state == t.after && (err == nil || unknown); !truthful {
					t.Errorf("after %s:%s\nbefore:%s\nafter:%s", step, state, t.before, t.after)
				}
				if mended := t.stateOf(s.user(), "show tables"); mended != t.state(&faulttest.Fault{}, "show tables") {
					t.Errorf("after %s and its mending, another user sees:%s", step, mended)
				}
				t.checkTidy(step)
			}
		}
	})
}

// checkCounts looks, as Hive would before anything is mended, whether the table t has as many rows as its record says.
func (s shared) checkCounts(step string) {
	rows, err := s.run(s.user(), "select count(*) from t")
	if err != nil {
		return
	}
	if p := s.Edit("t", "", func(map[string]string) {}); catalog.RowsAreCounted(p) && p[catalog.NumRows] != rows[0] {
		s.Errorf("after %s, t has %s rows and the statistics %v", step, rows[0], p)
	}
}

// crash runs a statement whose process dies at its nth call.
func (s shared) crash(statement string, m mishap, nth int64) {
	s.Helper()
	fault := &faulttest.Fault{Crash: true, Cause: syscall.EIO}
	s.befall(m, nth, fault)
	if _, err := s.run(s.session(fault), statement); err == nil {
		s.Errorf("%s has no call %d", statement, nth)
	}
	s.Intercept(nil)
}

const takeAsItIs = "alter table p unset tblproperties ('" + warehouse.UnfinishedWrite + "');"

// The shell dies at each step, among its files too. Another user then reads before anything is mended.
func TestOthersNeverReadWhatAKillLeftHalfDone(t *testing.T) {
	for name, c := range map[string]struct{ setup, statement, query string }{
		"overwrite":        {flat, "insert overwrite table t values (2)", "select * from t"},
		"drop":             {flat, "drop table t", "select * from t"},
		"partitions":       {parted, "insert overwrite table p partition (k) values (3, 1), (4, 2), (5, 3)", "select * from p"},
		"rename partition": {parted, "alter table p partition (k=1) rename to partition (k=3)", "select * from p"},
		"drop database":    {"create database d; create table d.t as select 1 n", "drop database d cascade", "select * from d.t"},
	} {
		t.Run(name, func(t *testing.T) {
			s, refusals := newShared(t, hmstest.Options{}), 0
			other := s.user()
			read := func(in *session.Session) string { return fmt.Sprint(s.run(in, c.query)) }
			s.reset(c.setup)
			before := read(other)
			s.expect(s.session(&faulttest.Fault{}), c.statement, "")
			after := read(other)
			for at := 1; ; at++ {
				s.reset(c.setup)
				fault := &faulttest.Fault{Crash: true, Cause: syscall.EIO, At: at}
				if _, err := s.run(s.session(fault), c.statement); err == nil && fault.Steps() < at {
					break
				}
				if seen := read(other); strings.Contains(seen, "was interrupted") {
					refusals++
				} else if seen != before && seen != after {
					t.Errorf("after a kill at step %d, another user reads %s", at, seen)
				}
				if own, seen := read(s.session(&faulttest.Fault{})), read(other); seen != own || own != before && own != after {
					t.Errorf("once a kill at step %d is mended, its user reads %s and another %s", at, own, seen)
				}
			}
			if refusals == 0 {
				t.Error("no kill came while the table was flagged")
			}
		})
	}
}

func TestInterruptedWriteKeepsOtherWritersOut(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	s.reset(parted)
	s.crash("alter table p drop partition (k=1)", mishaps[0], 2)
	other := s.user()
	for _, statement := range []string{
		"insert into p partition (k=1) values (4)", "drop table p", "alter table p rename to q", "export table p to 'out'", "create table c as select * from p",
	} {
		s.expectFailure(other, statement, "with old files set aside in "+s.root())
	}
	s.expect(other, takeAsItIs+"select * from p", "2|2")
}

func TestReaderWithNoLockWaitsForAnOverwrite(t *testing.T) {
	s := newShared(t, hmstest.Options{NoLocks: true})
	ann, bob := s.user(), s.user()
	s.expect(ann, parted, "")
	var reader sync.WaitGroup
	var committing atomic.Bool
	waits := make(chan struct{})
	s.Intercept(func(method string, call func()) error {
		if method == "get_type" && committing.CompareAndSwap(true, false) {
			close(waits)
		} else if method == "drop_partitions_req" {
			committing.Store(true)
			reader.Go(func() { s.expect(bob, "set hivesh.lock.timeout=600; select * from p; show partitions p", "2|2 k=2") })
			<-waits
		}
		call()
		return nil
	})
	s.expect(ann, "alter table p drop partition (k=1)", "")
	reader.Wait()
}

func TestRefusedSwapTakesTheEarlierOneBack(t *testing.T) {
	const both = "from t insert into i select n insert into j select n;"
	const rows = "select 'i', n from i; select 'j', n from j; select count(*) from default.i.snapshots"
	s := newShared(t, hmstest.Options{})
	ann := s.user()
	s.expect(ann, flat+"create table i (n int) stored by iceberg; create table j (n int) stored by iceberg", "")
	refuseSecond := func(message string, meanwhile func()) {
		var calls atomic.Int64
		s.Intercept(func(method string, call func()) error {
			if changesRecords(method) && calls.Add(1) == 2 {
				meanwhile()
				return hmstest.Refusal{Field: 1, Message: message}
			}
			call()
			return nil
		})
	}
	refuseSecond("Permission denied", func() {})
	s.expectFailure(ann, both, "Permission denied")
	s.expect(s.user(), rows, "0")

	refuseSecond("The table has been modified", func() {})
	s.expect(ann, both+rows, "1 i|1 j|1")

	// An engine that takes no lock builds on the first commit, whose files must then stay.
	refuseSecond("Permission denied", func() {
		s.Edit("i", "", func(p map[string]string) {
			ours := strings.TrimPrefix(p[catalog.PointerProperty], "file:")
			s.must(os.Link(ours, filepath.Join(filepath.Dir(ours), "00009-theirs.metadata.json")))
			p[catalog.PreviousPointerProperty], p[catalog.PointerProperty] = p[catalog.PointerProperty], filepath.Dir(ours)+"/00009-theirs.metadata.json"
		})
	})
	s.expectFailure(ann, both, "cannot be taken back")
	s.expect(s.user(), rows, "2 i|1 i|1 j|1")
}

func TestRecoveryKeepsWhatOthersDidAfterACrash(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	before, after := mishaps[0], mishaps[1]
	s.reset(parted)
	s.crash("drop table p", before, 2) // the first call flags the table
	s.expect(s.session(&faulttest.Fault{}), "show tables; restore table p; select * from p; show trash", "1|1 2|2")
	for _, c := range []struct {
		statement      string
		mishap         mishap
		other, seen    string
		query, finally string
	}{
		{"alter table p rename to q", before, "select * from p", "1|1 2|2", "show tables like 'q'; select * from q", "1|1 2|2 q"},
		{"alter table p rename to q", after, "select * from q", "1|1 2|2", "select * from q", "1|1 2|2"},
		{"insert into p partition (k=3) values (3)", after, "insert into p partition (k=3) values (4); select * from p where k = 3", "3|3 4|3",
			"select * from p where k = 3", "3|3 4|3"},
		{"insert into p partition (k=3) values (3)", before, "insert into p partition (k=3) values (4)", "", "select * from p where k = 3", "3|3 4|3"},
		{"alter table p drop partition (k=1)", before, takeAsItIs + "insert into p partition (k=1) values (4)", "", "select * from p", "2|2 4|1"},
		{"alter table p partition (k=1) rename to partition (k=3)", before, takeAsItIs + "insert into p partition (k=1) values (4)", "", "select * from p", "1|3 2|2 4|1"},
		{"alter table p rename to q", before, "alter table p add columns (o int)", "", "select n, o from q", "1|NULL 2|NULL"},
		{"alter table p add columns (m int)", before, "alter table p add columns (o int)", "", "select o from p", "NULL NULL"},
	} {
		s.reset(parted)
		nth := int64(1)
		if strings.HasPrefix(c.other, takeAsItIs) {
			nth++
		}
		s.crash(c.statement, c.mishap, nth)
		s.expect(s.user(), c.other, c.seen)
		s.expect(s.session(&faulttest.Fault{}), c.query, c.finally)
		s.checkTidy(c.statement)
	}
}
