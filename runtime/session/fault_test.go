package session_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hivesh/hivesh/catalog/faulttest"
	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/warehouse"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

var thorough = flag.Bool("thorough", false, "also fail each read, fill the disk, and crash each recovery")

const (
	flat   = `create table t as select 1 as n;`
	parted = `create table p (n int) partitioned by (k int); insert into p partition (k) values (1, 1), (2, 2);`
	ledger = `create transactional table a (id int, n int) stored as orc; insert into a values (1, 1), (2, 2);`
	berg   = `create table i (id int, k int) partitioned by spec (k) stored by iceberg; insert into i values (1, 1), (2, 1), (3, 2);`
	counts = `select operation from default.i.snapshots; select content from default.i.files; select name from default.i.refs`
)

// writes lists each kind of statement that writes, what it needs, and what shows its effect besides the tables' rows.
var writes = []struct{ name, setup, statement, probe string }{
	{"insert", flat, `insert into t values (2)`, ``},
	{"overwrite from itself", flat, `insert overwrite table t select n + 1 from t`, ``},
	{"multi-insert", flat + parted, `from t insert into t select 5 insert overwrite table p partition (k=1) select 6`, ``},
	{"dynamic partitions", parted, `insert overwrite table p partition (k) values (7, 2), (8, 3)`, ``},
	{"new partition", parted, `insert into p partition (k=9) values (9)`, ``},
	{"another disk", `create table t (n int) location 'disk/t'; insert into t values (1);`, `insert overwrite table t values (2)`, ``},
	{"directory", parted + `create external table e (n int) location 'out'; insert into e values (0), (0); insert into e values (0);`,
		`set hivesh.overwrite.shared=true; insert overwrite directory 'out' select n from p`, ``},
	{"dfs -rm", `create external table e (n int) location 'in'; insert overwrite table e values (3); insert into e values (4);`,
		`dfs -rm in/000000_0`, ``},
	{"dfs -mv", `create external table e (n int) location 'in'; create external table f (n int) location 'out'; insert overwrite table e values (3);`,
		`dfs -mv in/000000_0 out`, ``},
	{"load", flat + `create external table e (n int) location 'in'; insert into e values (3); insert into e values (4);`,
		`load data inpath 'in' overwrite into table t`, ``},
	{"load local", flat + `create external table e (n int) location 'in'; insert into e values (3);`,
		`load data local inpath 'in' into table t`, ``},
	{"create", ``, `create table t (n int)`, ``},
	{"create as", parted, `create table c partitioned by (k) stored as parquet as select * from p`, ``},
	{"rename", parted, `alter table p rename to q`, ``},
	{"add columns", parted, `alter table p add columns (m int) cascade`, ``},
	{"add partitions", parted, `alter table p add partition (k=3) partition (k=4)`, ``},
	{"drop partitions", parted, `alter table p drop partition (k>0)`, ``},
	{"rename partition", parted, `alter table p partition (k=1) rename to partition (k=3)`, ``},
	{"exchange", parted + `create table q like p;`, `alter table q exchange partition (k=1) with table p`, ``},
	{"concatenate", `create table t stored as orc as select 1 as n; insert into t values (2);`,
		`alter table t concatenate`, `select input__file__name from t`},
	{"truncate", parted, `truncate table p`, ``},
	{"drop", parted, `drop table p`, ``},
	{"drop and purge", parted, `drop table p purge`, ``},
	{"drop database", `create database d; create table d.t as select 1; create table d.u as select 2;`,
		`drop database d cascade`, `select * from d.t; select * from d.u`},
	{"restore", parted + `insert overwrite table p partition (k) values (5, 1), (6, 2);`, `restore table p`, ``},
	{"export", parted, `export table p to 'out'`, `import table c from 'out'; select * from c; drop table c purge`},
	{"import", parted + `export table p to 'out';`, `import table c from 'out'`, ``},
	{"rebuild index",
		flat + `create index i on table t (n) as 'COMPACT' with deferred rebuild; alter index i on t rebuild; insert into t values (2);`,
		`alter index i on t rebuild`, `select * from t where n = 2`},
	{"transactional insert", ledger, `insert into a values (3, 3)`, ``},
	{"update", ledger, `update a set n = 9 where id = 1`, ``},
	{"delete", ledger, `delete from a where id = 1`, ``},
	{"merge", ledger, `merge into a using (select explode(array(1, 3)) as id) s on a.id = s.id
		when matched then update set n = 0 when not matched then insert values (s.id, 0)`, ``},
	{"iceberg create", ``, `create table i (n int) stored by iceberg`, ``},
	{"iceberg create as", flat, `create table i stored by iceberg as select * from t`, ``},
	{"iceberg insert", berg, `insert into i values (4, 2), (5, 3)`, ``},
	{"iceberg overwrite", berg, `insert overwrite table i values (4, 1)`, ``},
	{"iceberg update", berg, `update i set k = 9 where id = 1`, ``},
	{"iceberg copy-on-write", berg + `alter table i set tblproperties ('write.delete.mode'='copy-on-write');`, `delete from i where id = 1`, ``},
	{"iceberg truncate", berg, `truncate table i partition (k = 1)`, ``},
	{"iceberg evolution", berg, `alter table i add columns (m int)`, ``},
	{"iceberg branch", berg, `alter table i create branch b`, counts},
	{"iceberg compaction", berg + `delete from i where id = 1;`, `alter table i compact 'major'`, counts},
	{"iceberg expiry", berg + `truncate table i;`, `alter table i execute expire_snapshots retain last 1`, counts},
	{"iceberg merge", berg, `merge into i using (select explode(array(1, 4)) as id) s on i.id = s.id
		when matched then delete when not matched then insert values (s.id, 0)`, ``},
	{"iceberg load", berg + `create external table e stored as parquet location 'in' as select 4 id, 4 k;`,
		`load data local inpath 'in' overwrite into table i`, ``},
	{"iceberg version 1", `create table i stored by iceberg tblproperties ('format-version'='1') as select 1 n union all select 2;`,
		`update i set n = 3 where n = 1`, ``},
	{"iceberg in no catalog", `create external table i (n int) stored by iceberg location 'lake'
		tblproperties ('iceberg.catalog'='location_based_table'); insert into i values (1);`, `insert into i values (2)`, ``},
	{"iceberg partition spec", berg, `alter table i set partition spec (bucket(2, id))`, `describe i`},
	{"iceberg write to a branch", berg + `alter table i create branch b;`, `delete from default.i.branch_b where id = 1`,
		`select * from default.i.branch_b`},
	{"iceberg rollback", berg + `alter table i create tag old; truncate table i;`, `alter table i execute set_current_snapshot('old')`, ``},
	{"iceberg orphans", berg + `dfs -touchz warehouse/i/data/orphan;`, `alter table i execute delete orphan-files older than ('2999-01-01 00:00:00')`,
		`dfs -test -e warehouse/i/data/orphan`},
	{"iceberg restore", berg + `truncate table i; alter table i execute expire_snapshots retain last 1;`, `restore table i`, counts},
	{"iceberg drop", berg, `drop table i`, ``},
	{"iceberg conversion", `create table i partitioned by (k) stored as orc as select 1 n, 2 k;`, `alter table i convert to iceberg`, `show partitions i`},
	{"minor compaction", ledger + `update a set n = 9 where id = 1;`, `alter table a compact 'minor'`, `select input__file__name from a`},
	{"major compaction", ledger + `update a set n = 9 where id = 1;`, `alter table a compact 'major'`, `select input__file__name from a`},
}

// site is a folder with a warehouse, on which each session stands for a new process.
type site struct {
	*testing.T
	dir    string
	store  metastore.Journal
	engine *session.Engine
	// These put its records in a service, and empty that.
	adapt func(*warehouse.Config)
	clear func()
}

func newSite(t *testing.T) *site {
	s := &site{T: t, dir: t.TempDir(), adapt: func(*warehouse.Config) {}, clear: func() {}}
	var err error
	s.engine, err = session.Open(session.Config{Warehouse: s.root(), WorkDir: s.dir, Settings: settings.Values{
		settings.DynamicPartitionMode.Name: "nonstrict", settings.LockTimeout.Name: "0",
	}})
	s.must(err)
	t.Cleanup(func() { s.must(s.store.Close()) })
	return s
}

func (s *site) must(err error) {
	if err != nil {
		s.Helper()
		s.Fatal(err)
	}
}

func (s *site) root() string { return filepath.Join(s.dir, "warehouse") }

// reset starts again from an empty folder.
func (s *site) reset(setup string) {
	if s.store != nil {
		s.must(errors.Join(s.store.Close(), os.RemoveAll(s.dir), os.Mkdir(s.dir, 0o777)))
	}
	s.clear()
	s.store = metastore.NewSQL(metastore.SQLite(filepath.Join(s.root(), ".hivesh", "metastore.db"), false), s.root())
	s.must(os.MkdirAll(filepath.Join(s.dir, "disk"), 0o777))
	_, err := s.run(s.session(&faulttest.Fault{}), setup)
	s.must(err)
}

func (s *site) session(fault *faulttest.Fault) *session.Session {
	config := warehouse.Config{
		Root: s.root(), WorkDir: s.dir, Files: faulttest.Files{Fault: fault}, Store: faulttest.Store{Journal: s.store, Fault: fault},
	}
	s.adapt(&config)
	return s.engine.With(warehouse.Open(config)).NewSession(session.Options{})
}

// run returns a script's rows in sorted order, up to its first error.
func (s *site) run(in *session.Session, text string) (rows []string, err error) {
	defer func() { slices.Sort(rows) }()
	for statement, err := range script.Read(strings.NewReader(text)) {
		s.must(err)
		_, err = in.Execute(s.Context(), statement, rowsTo(func(batch *vector.Batch) error {
			for row := range batch.Len {
				var cells []string
				for _, column := range batch.Columns {
					cells = append(cells, column.Value(row).String())
				}
				rows = append(rows, strings.Join(cells, "|"))
			}
			return nil
		}))
		if err != nil {
			return rows, err
		}
	}
	return rows, nil
}

// state is all that a new session sees.
func (s *site) state(fault *faulttest.Fault, probe string) string {
	return s.stateOf(s.session(fault), probe)
}

func (s *site) stateOf(in *session.Session, probe string) string {
	tables, _ := s.run(in, "show tables")
	scripts := []string{"show databases"}
	for _, table := range tables {
		scripts = append(scripts, "select * from "+table+"; show partitions "+table)
	}
	var state strings.Builder
	for _, text := range append(scripts, probe) {
		rows, err := s.run(in, text)
		fmt.Fprintf(&state, "\n%s: %q, failed: %t", text, rows, err != nil)
	}
	return state.String()
}

// checkTidy has the doctor sweep, and then looks for anything left over.
func (s *site) checkTidy(step string) {
	checkup, err := s.session(&faulttest.Fault{}).Examine(s.Context(), func(string) {})
	s.must(err)
	if len(checkup.Findings) > 0 {
		s.Errorf("after %s: %v", step, checkup.Findings)
	}
	files, err := storage.AllFiles(storage.Local{}, s.dir)
	s.must(err)
	for _, file := range files {
		if strings.Contains(file.Path, "staging") {
			s.Errorf("after %s: %s is left", step, file.Path)
		}
	}
}

// kindOfFault is one way for a step to go wrong.
type kindOfFault struct {
	name        string
	crash, fine bool
	cause       error
}

func TestEveryFaultLeavesTheOldOrTheNewState(t *testing.T) {
	kinds := []kindOfFault{{"error", false, *thorough, syscall.EIO}, {"crash", true, false, syscall.EIO}}
	if *thorough {
		kinds = append(kinds, kindOfFault{"full disk", false, false, syscall.ENOSPC})
	}
	for _, write := range writes {
		t.Run(write.name, func(t *testing.T) {
			t.Parallel()
			trial := &trial{site: newSite(t), setup: write.setup, statement: write.statement, probe: write.probe}
			trial.calibrate()
			for _, kind := range kinds {
				trial.failEachStep(kind)
			}
		})
	}
}

// trial is one statement with the states before and after it.
type trial struct {
	*site
	setup, statement, probe string
	before, after           string
}

// calibrate runs the statement with no fault, and checks that a loss of power would then take nothing away.
func (t *trial) calibrate() {
	t.reset(t.setup)
	t.before = t.state(&faulttest.Fault{}, t.probe)
	none := &faulttest.Fault{}
	_, err := t.run(t.session(none), t.statement)
	t.must(err)
	for _, path := range none.Unsynced() {
		if !strings.Contains(path, "staging") && !strings.Contains(path, "compactions") && storage.Base(path) != ".hivesh" {
			t.Errorf("%s was not synced", path)
		}
	}
	t.after = t.state(&faulttest.Fault{}, t.probe)
	if t.after == t.before {
		t.Fatal("the statement changes nothing:", t.before)
	}
}

func (t *trial) failEachStep(kind kindOfFault) {
	for at, state := 1, t.after; !t.Failed(); at++ {
		if state != t.before {
			t.reset(t.setup)
		}
		fault := &faulttest.Fault{At: at, Crash: kind.crash, Fine: kind.fine, Cause: kind.cause}
		_, err := t.run(t.session(fault), t.statement)
		if fault.Met() == "" {
			t.must(err)
			t.Logf("%s: %d steps", kind.name, at-1)
			return
		}
		if kind.crash && *thorough {
			t.crashEachRecovery()
		}
		step := fmt.Sprintf("%s at step %d (%s) with the error %v", kind.name, at, fault.Met(), err)
		// Only if the process or the metastore's answer is lost may a statement happen without saying so.
		unknown := kind.crash || fault.Met() == faulttest.LostAnswer
		state = t.state(&faulttest.Fault{}, t.probe)
		if truthful := state == t.before && err != nil || state == t.after && (err == nil || unknown); !truthful {
			t.Errorf("after %s:%s\nbefore:%s\nafter:%s", step, state, t.before, t.after)
		}
		t.checkTidy(step)
		if errors.Is(kind.cause, syscall.ENOSPC) {
			state = "" // the trash may have been emptied
		}
	}
}

// crashEachRecovery lets each of a row of sessions get one step further in undoing a crash.
func (t *trial) crashEachRecovery() {
	for at := 1; ; at++ {
		fault := &faulttest.Fault{At: at, Crash: true, Cause: syscall.EIO}
		t.state(fault, "")
		if fault.Met() == "" {
			return
		}
	}
}
