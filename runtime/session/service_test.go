package session_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/faulttest"
	"github.com/hivesh/hivesh/catalog/hms"
	"github.com/hivesh/hivesh/catalog/hms/hmstest"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/runtime/session"
)

// shared is a site whose metastore is a service.
type shared struct {
	*site
	*hmstest.Service
}

func newShared(t *testing.T, options hmstest.Options) shared {
	t.Parallel()
	s := shared{site: newSite(t)}
	options.Root = s.root()
	s.Service = hmstest.Start(t, options)
	client := s.client()
	s.clear = s.Reset
	s.adapt = func(config *warehouse.Config) { useService(config, client) }
	s.reset("")
	return s
}

func (s shared) client() *hms.Client {
	client, err := hms.NewClient(hms.Config{URIs: s.URI})
	s.must(err)
	s.Cleanup(func() { s.must(client.Close()) })
	return client
}

func useService(config *warehouse.Config, client *hms.Client) {
	store := hms.NewStore(client, config.Store)
	config.Store, config.Service, config.Foreign = store, store, true
}

// user has a journal and locks of their own, as on another machine.
func (s shared) user() *session.Session {
	own := s.TempDir()
	config := warehouse.Config{Root: s.root(), Own: own, WorkDir: s.dir, Throwaway: true}
	config.Store = metastore.NewSQL(metastore.SQLite(filepath.Join(own, "journal.db"), false), "")
	useService(&config, s.client())
	s.Cleanup(func() { s.must(config.Store.Close()) })
	return s.engine.With(warehouse.Open(config)).NewSession(session.Options{})
}

func (s *site) expect(in *session.Session, text, want string) {
	s.Helper()
	if rows, err := s.run(in, text); err != nil || strings.Join(rows, " ") != want {
		s.Errorf("%s\n got %q, %v\nwant %s", text, rows, err, want)
	}
}

func (s *site) expectFailure(in *session.Session, text, want string) {
	s.Helper()
	if _, err := s.run(in, text); !strings.Contains(fmt.Sprint(err), want) {
		s.Errorf("%s\n got %v\nwant a failure with %q", text, err, want)
	}
}

// once acts just before the next call of a method.
func (s shared) once(method string, act func()) {
	var done atomic.Bool
	s.Intercept(func(called string, call func()) error {
		if called == method && !done.Swap(true) {
			act()
		}
		call()
		return nil
	})
}

func (s shared) checkNothingIsHeld() {
	s.Helper()
	if queue, others := s.Held(); len(queue)+others > 0 {
		s.Errorf("%v and %d more are left in the service", queue, others)
	}
}

func TestUsersOfOneServiceKeepEveryRow(t *testing.T) {
	for name, options := range map[string]hmstest.Options{"its locks": {}, "hive 4": {Hive4: true}, "no tables for locks": {NoLocks: true}} {
		t.Run(name, func(t *testing.T) {
			s := newShared(t, options)
			s.expect(s.user(), "create table t (n int); create table p (n int) partitioned by (k int); create table counter as select 0 as n", "")
			var users sync.WaitGroup
			for range 3 {
				user := s.user()
				users.Go(func() {
					for k := range 5 {
						s.expect(user, fmt.Sprintf(`set hivesh.lock.timeout=600; insert into t values (1); insert into p partition (k=%d) values (1);
							insert overwrite table counter select n + 1 from counter`, k), "")
					}
				})
			}
			users.Wait()
			s.expect(s.user(), "select count(*) from t; select count(*) from p; select * from counter", "15 15 15")
			if got := s.Edit("t", "", func(map[string]string) {}); got[catalog.NumRows] != "15" || !catalog.RowsAreCounted(got) {
				t.Errorf("the statistics are %v", got)
			}
			s.checkNothingIsHeld()
		})
	}
}

func TestStatementsHeedTheServicesLocks(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	ann, bob := s.user(), s.user()
	s.expect(ann, flat+berg, "")
	reading := s.Hold(hmstest.Lock{Database: "default", Table: "t", User: "hive", Agent: "query_7"})
	s.expect(ann, "select * from t; show locks", "1 default@t|SHARED")
	s.expectFailure(ann, "insert into t values (2)", "held by hive (query_7 on localhost)")
	s.once("check_lock", func() { s.Release(reading) })
	s.expect(ann, "set hivesh.lock.timeout=600; insert into t values (2); set hivesh.lock.timeout=0; lock table t exclusive; select * from t", "1 2")
	s.expectFailure(bob, "select * from t", "gave up")
	s.expect(ann, "unlock table t; lock database default exclusive; insert into t values (3)", "")
	s.expectFailure(bob, "select * from t", "gave up")
	s.expect(ann, "unlock database default", "")

	// Other engines' commits to an Iceberg table do not wait for its readers.
	var whileReading []hmstest.Lock
	s.watch(ann, "select * from i", func() { whileReading, _ = s.Held() })
	if len(whileReading) > 0 {
		t.Errorf("the reader of an Iceberg table holds %v", whileReading)
	}
	s.checkNothingIsHeld()
}

// The stand-in refuses check_lock, which can stop the real one.
func TestWaiterOnHive4WatchesTheQueue(t *testing.T) {
	s := newShared(t, hmstest.Options{Hive4: true})
	ann := s.user()
	s.expect(ann, flat, "")
	s.SetCommitted(hmstest.IDs{Last: 1, Open: []int64{1}}, hmstest.IDs{})
	reading := s.Hold(hmstest.Lock{Database: "default", Table: "t"})
	s.once("heartbeat", func() { s.Release(reading) })
	s.expect(ann, "set hivesh.lock.timeout=600; lock table t exclusive", "")
	s.expect(s.user(), "show locks", "default@t|EXCLUSIVE")
}

func TestIcebergCommitOnHive4ThatCannotCheckThePointer(t *testing.T) {
	s := newShared(t, hmstest.Options{Hive4: true})
	s.expect(s.user(), "create table i stored by iceberg as select 1 n; insert into i values (2); delete from i where n = 1; select * from i", "2")
}

// cancelAtNotice is a user who hears of a wait, and presses Ctrl-C.
type cancelAtNotice struct {
	rowsTo
	cancel context.CancelCauseFunc
}

func (c cancelAtNotice) Notify(notice session.Notice) { c.cancel(errors.New(notice.Text)) }

func TestSilentServiceIsToldOfAndCanBeLeft(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	client, err := hms.NewClient(hms.Config{URIs: s.URI, Timeout: 4 * time.Second})
	s.must(err)
	s.adapt = func(config *warehouse.Config) { useService(config, client) }
	s.once("lock", func() { <-t.Context().Done() })
	ctx, cancel := context.WithCancelCause(t.Context())
	_, err = s.session(&faulttest.Fault{}).Execute(ctx, script.Statement{Text: "create table t (n int)"}, cancelAtNotice{cancel: cancel})
	if told := fmt.Sprint(context.Cause(ctx)); !errors.Is(err, context.Canceled) || !strings.HasSuffix(told, "to answer lock.") {
		t.Errorf("the user is told %s, and gets %v", told, err)
	}
}

// Hive asks for two tables when a reader has the first, and is about to ask for the second.
func TestReaderPassesAWriterThatWaitsForIt(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	ann := s.user()
	s.expect(ann, flat+"create table u as select 2 as n", "")
	s.once("get_table_req", func() {
		s.Hold(hmstest.Lock{Database: "default", Table: "t", Exclusive: true}, hmstest.Lock{Database: "default", Table: "u", Exclusive: true})
	})
	s.expect(ann, "select * from t, u", "1|2")
	s.expectFailure(ann, "select * from u", "gave up")
}

func TestWriterThatLostTheServicesLockChangesNothing(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	ann := s.user()
	s.expect(ann, flat, "")
	s.once("alter_table_with_environment_context", func() {
		queue, _ := s.Held()
		s.Release(queue[0].ID)
		time.Sleep(1100 * time.Millisecond) // a lock that was renewed within a second is not asked after
	})
	s.expectFailure(ann, "insert overwrite table t values (2)", "was lost")
	s.expect(s.user(), "select * from t", "1")
	s.expect(ann, "select * from t", "1")
}

func TestLocksOfDeadShellsAreClearedAway(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	ann := s.user()
	s.expect(ann, flat, "")
	var own hmstest.Lock
	s.watch(ann, "select * from t", func() {
		queue, _ := s.Held()
		own = queue[0]
	})
	lock := func(agent string, silence time.Duration) hmstest.Lock {
		return hmstest.Lock{Database: "default", Table: "t", Exclusive: true, Agent: agent, Heard: time.Now().Add(-silence)}
	}
	for _, alive := range []hmstest.Lock{lock(own.Agent, 0), lock("hivesh 1 elsewhere x", time.Second), lock("hive_query", time.Hour)} {
		id := s.Hold(alive)
		s.expectFailure(ann, "select * from t", "gave up")
		s.Release(id)
	}
	s.Hold(lock("hivesh 1 elsewhere x", time.Hour))
	if ended := exec.Command("true"); !strings.Contains(own.Agent, " - ") { // it can tell which machine it is on
		s.must(ended.Run())
		s.Hold(lock(strings.Replace(own.Agent, fmt.Sprint(os.Getpid()), fmt.Sprint(ended.Process.Pid), 1), 0))
	}
	s.expect(ann, "select * from t", "1")

	// So is a request whose answer was lost.
	var lost atomic.Bool
	s.Intercept(func(method string, call func()) error {
		if call(); method == "lock" && !lost.Swap(true) {
			return errors.New("lost")
		}
		return nil
	})
	s.expect(ann, "truncate table t", "")
	s.checkNothingIsHeld()
}

func TestOverwriteKeepsWhatAnEngineWithNoLockAdded(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	ann := s.user()
	s.expect(ann, flat, "")
	s.once("unlock", func() { s.must(os.WriteFile(filepath.Join(s.root(), "t", "theirs"), []byte("10\n"), 0o666)) })
	s.expect(ann, "insert overwrite table t select n + 1 from t; select * from t", "11 2")
}

func TestStatisticsFollowHivesRules(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	ann := s.user()
	const basic, columns = catalog.BasicStatistics, `{"BASIC_STATS":"true","COLUMN_STATS":{"n":"true"}}`
	for _, c := range []struct{ flag, statement, want string }{
		{columns, "insert into t values (2)", basic + " 2"},
		{"TRUE", "insert into t values (2)", basic + " 2"},
		{`{}`, "insert into t values (2)", ""},
		{`{"COLUMN_STATS":{"n":"true"}}`, "insert into t values (2)", ""},
		{`{"BASIC_STATS":"false"}`, "insert into t values (2)", ""},
		{"false", "insert into t values (2)", ""},
		{`{}`, "insert overwrite table t values (2), (3)", basic + " 2"},
		{columns, "truncate table t", basic + " 0"},
		{columns, "insert overwrite table t values (2), (3); restore table t", basic + " 1"},
		{columns, "load data local inpath 'warehouse/t/000000_0' into table t", ""},
		{columns, "set hive.stats.autogather=false; insert into t values (2); reset", ""},
		{columns, "analyze table t compute statistics", columns + " 1"},
		{`{}`, "analyze table t compute statistics noscan", ""},
		{columns, "alter table t add columns (m int)", columns + " 1"},
		{columns, "alter table t replace columns (m int, n int)", basic + " 1"},
		{columns, "alter table t set tblproperties ('skip.header.line.count'='1')", ""},
		{columns, "alter table t set location '" + s.dir + "/disk'", ""},
	} {
		s.expect(ann, "drop table if exists t; dfs -rm -r -f warehouse/t;"+flat, "")
		s.Edit("t", "", func(p map[string]string) { p[catalog.StatisticsAreTrue] = c.flag })
		s.expect(ann, c.statement, "")
		p, got := s.Edit("t", "", func(map[string]string) {}), ""
		if flag := p[catalog.StatisticsAreTrue]; flag != "" && flag != `{}` {
			got = flag + " " + p[catalog.NumRows]
		}
		if got != c.want {
			t.Errorf("from %s, %s leaves %q, want %q", c.flag, c.statement, got, c.want)
		}
	}
}

func TestWritersWithNoLockShareAPartition(t *testing.T) {
	s := newShared(t, hmstest.Options{NoLocks: true})
	ann, bob := s.user(), s.user()
	s.expect(ann, "create table p (n int) partitioned by (k int)", "")
	s.Intercept(func(method string, call func()) error {
		if method == "add_partitions" { // another engine's comes first, with its own count
			s.Intercept(nil)
			call()
			s.Edit("p", "k=1", func(p map[string]string) { p[catalog.TotalSize] = "77" })
		}
		call()
		return nil
	})
	s.expect(ann, "insert into p partition (k=1) values (1)", "")
	s.expect(bob, "select * from p", "1|1")
	if got := s.Edit("p", "k=1", func(map[string]string) {}); catalog.RowsAreCounted(got) {
		t.Errorf("one writer's count stands for both: %v", got)
	}
}

func TestTablesThatHive4MakesExternal(t *testing.T) {
	s := newShared(t, hmstest.Options{Hive4: true})
	ann := s.user()
	s.expect(ann, flat+"drop table t; create table t (n int); select * from t", "")
	s.expect(ann, "insert into t values (1); truncate table t; insert into t values (2); select * from t", "2")
	s.expect(ann, parted+"alter table p drop partition (k=1); alter table p add partition (k=1); select * from p", "2|2")
	s.expect(ann, "alter table p partition (k=2) rename to partition (k=3); insert into p partition (k=2) values (4); select * from p", "2|3 4|2")
	s.expect(ann, "alter table p rename to q; create table p like q; insert into p partition (k=2) values (5); select * from q", "2|3 4|2")
	s.expect(ann, "create table far partitioned by (k) location 'far' as select 1 n, 2 k; alter table far rename to near; select * from near", "1|2")
	s.expect(ann, "drop table q; restore table q; truncate table q partition (k=2); select * from q", "2|3")
	s.expect(ann, "create table o stored as orc as select 1 n; insert into o values (2); alter table o concatenate; select * from o", "1 2")
	s.expect(ann, "alter table t set tblproperties ('EXTERNAL'='TRUE'); drop table t; create external table t (n int); select * from t", "2")
	s.expect(ann, "alter table t set tblproperties ('external.table.purge'='true'); drop table t; create table t (n int); select * from t", "")
}

// A service with a disk of its own records that a folder has moved, and moves none of ours.
func TestRenameThroughAServiceThatCannotSeeTheFiles(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	ann := s.user()
	s.expect(ann, parted, "")
	s.Intercept(func(method string, call func()) error {
		if call(); strings.HasPrefix(method, "alter_table") {
			return os.Rename(filepath.Join(s.root(), "q"), filepath.Join(s.root(), "p"))
		}
		return nil
	})
	s.expect(ann, "alter table p rename to q; select * from q", "1|1 2|2")
}

// adopt makes a transactional table of the service's out of the folder that a script gives to the table a elsewhere.
func (s shared) adopt(script, definition string) (folder string) {
	elsewhere := newSite(s.T)
	elsewhere.reset(script)
	folder = filepath.Join(elsewhere.root(), "a")
	_, err := s.run(s.user(), "create table a "+definition+" stored as orc location '"+folder+"'; msck repair table a")
	s.must(err)
	s.Edit("a", "", func(p map[string]string) { p[catalog.Transactional] = "true" })
	return folder
}

const fiveWrites = `create transactional table a (n int) stored as orc;
	insert into a values (1); insert into a values (2), (20); insert into a values (3); delete from a where n = 1; delete from a where n = 20;`

func TestTransactionalTableIsReadByItsValidWrites(t *testing.T) {
	type reading struct {
		transactions, writes hmstest.IDs
		want                 string
	}
	ids := func(last int64, open, aborted []int64) hmstest.IDs {
		return hmstest.IDs{Last: last, Open: open, Aborted: aborted}
	}
	all := ids(99, nil, nil)
	for name, c := range map[string]struct {
		script, rename string
		readings       []reading
	}{
		"a folder for each write": {"", "", []reading{
			{all, all, "2 3"}, {all, ids(2, nil, nil), "1 2 20"}, {all, ids(5, []int64{4}, []int64{2}), "1 3"},
		}},
		"one folder for several": {"alter table a compact 'minor'", "", []reading{
			{all, all, "2 3"}, {all, ids(2, nil, nil), "1 2 20"}, {all, ids(5, []int64{5}, []int64{2}), "1 3"},
		}},
		"an overwrite": {"insert into a values (6)", "delta_0000006_0000006_0000 base_0000006", []reading{
			{all, all, "6"}, {all, ids(6, nil, []int64{6}), "2 3"}, {all, ids(6, []int64{6}, nil), "2 3"},
		}},
		"a compaction in a transaction": {"insert into a values (6)", "delta_0000006_0000006_0000 base_0000005_v0000009", []reading{
			{all, ids(9, nil, []int64{5}), "6"}, {ids(9, []int64{9}, nil), all, "2 3"}, {ids(9, nil, []int64{9}), all, "2 3"}, {ids(8, nil, nil), all, "2 3"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShared(t, hmstest.Options{})
			folder, ann := s.adopt(fiveWrites+c.script, "(n int)"), s.user()
			if from, to, ok := strings.Cut(c.rename, " "); ok {
				s.must(os.Rename(filepath.Join(folder, from), filepath.Join(folder, to)))
			}
			for _, r := range c.readings {
				s.SetCommitted(r.transactions, r.writes)
				s.expect(ann, "select * from a", r.want)
				s.expect(ann, "select count(*) from a", fmt.Sprint(len(strings.Fields(r.want))))
				s.expect(ann, "set hivesh.plan.serialize=true; select * from a; set hivesh.plan.serialize=false", r.want)
			}
			s.checkNothingIsHeld()
		})
	}
}

func TestTransactionalTableIsLockedAndLeftToHive(t *testing.T) {
	s := newShared(t, hmstest.Options{})
	s.adopt("create transactional table a (n int) partitioned by (k int) stored as orc; insert into a values (1, 1), (2, 2)", "(n int) partitioned by (k int)")
	s.SetCommitted(hmstest.IDs{Last: 9}, hmstest.IDs{Last: 1})
	ann := s.user()
	s.watch(ann, "select * from a where k = 2", func() {
		if queue, transactions := s.Held(); len(queue) != 2 || queue[0].Table != "a" || queue[1].Partition != "k=2" || transactions != 1 {
			t.Errorf("the reader has %v and %d transactions", queue, transactions)
		}
	})
	for _, statement := range []string{
		"insert into a values (3, 3)", "delete from a", "truncate table a", "drop table a", "alter table a drop partition (k=1)",
		"alter table a rename to b", "alter table a partition (k=1) compact 'major'", "create transactional table b (n int) stored as orc",
	} {
		s.expectFailure(ann, statement, "changing them to Hive")
	}
	s.expectFailure(ann, "export table a to 'out'", "only the Hive metastore knows")
	s.expect(ann, "create table c as select * from a; select * from c", "1|1 2|2")
	s.checkNothingIsHeld()
}

func TestUnfinishedCompactionInACopiedTable(t *testing.T) {
	const setup = `create transactional table a (n int) clustered by (n) into 2 buckets stored as orc;
		insert into a values (1), (2), (3), (4); insert into a values (5), (6); delete from a where n = 2;`
	const rows = "1 3 4 5 6"
	for _, c := range []struct {
		name, compaction string
		spoil            func(made string) error
	}{
		{"finished", "major", func(string) error { return nil }},
		{"empty", "major", func(made string) error {
			return errors.Join(os.Remove(made+"/bucket_00000"), os.Remove(made+"/bucket_00001"))
		}},
		{"one bucket", "major", func(made string) error { return os.Remove(made + "/bucket_00001") }},
		{"no footer", "major", func(made string) error { return os.Truncate(made+"/bucket_00000", 40) }},
		{"no bytes", "major", func(made string) error { return os.Truncate(made+"/bucket_00000", 0) }},
		{"first write only", "major", func(made string) error {
			return errors.Join(os.RemoveAll(made), os.CopyFS(made, os.DirFS(filepath.Dir(made)+"/delta_0000001_0000001_0000")))
		}},
		{"finished", "minor", func(string) error { return nil }},
		{"one bucket", "minor", func(made string) error { return os.Remove(made + "/bucket_00001") }},
		{"no deletes", "minor", func(made string) error { return os.RemoveAll(strings.Replace(made, "/delta_", "/delete_delta_", 1)) }},
	} {
		t.Run(c.compaction+" "+c.name, func(t *testing.T) {
			t.Parallel()
			s, compacted := newSite(t), newSite(t)
			s.reset(setup)
			compacted.reset(setup + "alter table a compact '" + c.compaction + "'")
			folders, err := filepath.Glob(compacted.root() + "/a/[bd]*")
			s.must(err)
			var made string
			for _, folder := range folders {
				made = filepath.Join(s.root(), "a", filepath.Base(folder)+"_v0000042")
				s.must(os.Rename(folder, made))
			}
			s.must(c.spoil(made))
			in := s.session(&faulttest.Fault{})
			s.expect(in, "select * from a", rows)
			if read, _ := s.run(in, "select input__file__name from a"); strings.Contains(fmt.Sprint(read), "_v0000042") != (c.name == "finished") {
				t.Errorf("it reads %v", read)
			}
			s.expect(in, "alter table a compact 'minor'; alter table a compact 'major'; select * from a", rows)
		})
	}
}

func TestCopiedCompactionLeavesOutAnAbortedWrite(t *testing.T) {
	const setup = `create transactional table a (n int) stored as orc; insert into a values (1); insert into a values (2); insert into a values (3);`
	s, compacted := newSite(t), newSite(t)
	s.reset(setup)
	compacted.reset(setup + "dfs -rm -r warehouse/a/delta_0000002_0000002_0000; alter table a compact 'major'")
	s.must(os.Rename(compacted.root()+"/a/base_0000003", s.root()+"/a/base_0000003_v0000042"))
	s.expect(s.session(&faulttest.Fault{}), "select * from a", "1 3")
}
