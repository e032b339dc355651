//go:build cluster

package clustertest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// eachRelease runs a test on the metastores of Hive 2.3, without and with its tables for locks, 3.1 and 4.0.
func eachRelease(t *testing.T, test func(t *testing.T, server string, s shell)) {
	for _, server := range []string{"hive", "hive2", "hive3", "hive4"} {
		t.Run(server, func(t *testing.T) { test(t, server, userOf(t, server)) })
	}
}

// withTransactions gives the settings with which Hive takes the metastore's locks, if it has any.
func withTransactions(server string) []string {
	if server == "hive" {
		return nil
	}
	return []string{"hive.support.concurrency=true", "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"}
}

// turn ends a part of a script of [inTurns].
const turn = "\n-- hivesh's turn\n"

// inTurns runs a script in one Hive, whose start takes longer than the rest. At each turn Hive waits for the next step.
func inTurns(t *testing.T, server, script string, settings []string, steps ...func()) string {
	t.Helper()
	dir := t.TempDir()
	wait := filepath.Join(dir, "wait")
	must(t, os.WriteFile(wait, []byte("#!/bin/sh\ntouch \"$1\"\nwhile [ -e \"$1\" ]; do sleep 0.1; done\n"), 0o777))
	signal := filepath.Join(dir, "signal")
	var rows string
	var ended atomic.Bool
	var hive sync.WaitGroup
	hive.Go(func() {
		defer ended.Store(true)
		rows = hiveOn(t, server, strings.ReplaceAll(script, turn, "\n!"+wait+" "+signal+";\n"), settings...)
	})
	finish := func() {
		for ; !ended.Load(); time.Sleep(50 * time.Millisecond) {
			_ = os.Remove(signal)
		}
		hive.Wait()
	}
	defer finish() // even if a step fails the test
	for _, step := range steps {
		for _, err := os.Stat(signal); err != nil; _, err = os.Stat(signal) {
			if time.Sleep(50 * time.Millisecond); ended.Load() {
				t.FailNow()
			}
		}
		step()
		must(t, os.Remove(signal))
	}
	finish()
	return rows
}

func expectFromHive(t *testing.T, got, want string) {
	t.Helper()
	sorted := func(rows string) []string { return slices.Sorted(strings.SplitSeq(rows, "; ")) }
	if !slices.Equal(sorted(got), sorted(want)) {
		t.Errorf("Hive reads %s\nwant, in any order, %s", got, want)
	}
}

func TestEachSideUsesWhatTheOtherMade(t *testing.T) {
	eachRelease(t, func(t *testing.T, server string, s shell) {
		got := inTurns(t, server, `create database both_ways; use both_ways;
			create table h (n int) partitioned by (k int); insert into h partition (k = 1) values (1);
			create table h_gone stored as orc as select 2 as n;`+turn+`
			select 'h', * from h_renamed; select 'm', * from m; select 'o', * from m_gone;
			insert into m partition (k = 1) values (6); alter table m rename to m_renamed;
			drop table m_gone; create table m_gone (n int); select 'back', * from m_gone; show tables like 'h'; show tables like 'h_gone';`, nil,
			func() {
				s.expect(`use both_ways; select * from h; select * from h_gone;
					insert into h partition (k) values (3, 1), (4, 2); alter table h rename to h_renamed; create table h like h_renamed;
					select * from h; drop table h; drop table h_gone; create table h_gone (n int); select * from h_gone; drop table h_gone;
					create table m (n int) partitioned by (k int); insert into m partition (k) values (5, 1), (0, 2); alter table m drop partition (k = 2);
					alter table m add partition (k = 2);
					create table m_gone stored as parquet as select 0 as n; truncate table m_gone; insert into m_gone values (7)`, "1 1; 2")
			})
		expectFromHive(t, got, "h 1 1; h 3 1; h 4 2; m 5 1; o 7")
		s.expect("use both_ways; select * from m_renamed order by n; drop database both_ways cascade; show databases like 'both_ways'", "5 1; 6 1")
	})
}

func TestHiveAndTwoUsersInsertAtOnce(t *testing.T) {
	eachRelease(t, func(t *testing.T, server string, s shell) {
		const byHive = 4
		var users sync.WaitGroup
		var enough atomic.Bool
		var inserted atomic.Int64
		stop := func() {
			enough.Store(true)
			users.Wait()
		}
		defer stop()
		got := inTurns(t, server, "create table crowded (n int);"+turn+strings.Repeat("insert into crowded values (1);", byHive)+turn+
			"select 'sum', sum(n) from crowded;", withTransactions(server), func() {
			for _, user := range []shell{s, userOf(t, server)} {
				users.Go(func() {
					for n := 0; n < 5 || !enough.Load(); n++ {
						if _, messages, err := output(user.command("-e", "insert into crowded values (1)")); err != nil {
							t.Errorf("%v: %s", err, messages)
							return
						}
						inserted.Add(1)
						time.Sleep(200 * time.Millisecond)
					}
				})
			}
		}, stop)
		want := fmt.Sprint(inserted.Load() + byHive)
		t.Log("rows:", want)
		expectFromHive(t, got, "sum "+want)
		s.expect("select count(*) from crowded", want)
	})
}

func TestUsersOverwriteInTurn(t *testing.T) {
	eachRelease(t, func(t *testing.T, server string, s shell) {
		s.run("create table counter as select 0 as n")
		var users sync.WaitGroup
		for _, user := range []shell{s, userOf(t, server)} {
			users.Go(func() {
				if _, messages, err := output(user.command("-e", strings.Repeat("insert overwrite table counter select n + 1 from counter;", 6))); err != nil {
					t.Errorf("%v: %s", err, messages)
				}
			})
		}
		users.Wait()
		s.expect("select * from counter", "12")
	})
}

func TestHiveAnswersFromNoStaleStatistics(t *testing.T) {
	eachRelease(t, func(t *testing.T, server string, s shell) {
		file := filepath.Join(t.TempDir(), "rows")
		must(t, os.WriteFile(file, []byte(strings.Repeat("1\n", 1000)), 0o666))
		got := inTurns(t, server, `create table loaded (n int); load data local inpath '`+file+`' into table loaded;
			alter table loaded set tblproperties ('COLUMN_STATS_ACCURATE' = '{}');
			create table measured (n int); insert into measured values (1);
			alter table measured update statistics for column n set ('numDVs' = '1', 'numNulls' = '0', 'lowValue' = '1', 'highValue' = '1');`+turn+
			"select 'loaded', count(*) from loaded; select count(*) from loaded; select count(*) from measured; select max(n) from measured;", nil,
			func() { s.run("insert into loaded values (1); insert into measured values (9)") })
		expectFromHive(t, got, "loaded 1001; 1001; 2; 9")
	})
}

// Under hive.in.test, this setting has Hive write a statement's files and then abort its transaction.
func aborted(statement string) string {
	return "set hive.test.rollbacktxn=true;" + statement + "; set hive.test.rollbacktxn=false;"
}

func TestHivesTransactionalTableReadsTheSame(t *testing.T) {
	eachRelease(t, func(t *testing.T, server string, s shell) {
		if server == "hive" {
			t.Skip("it has no transactions")
		}
		script := `create table ledger (id int, n int) partitioned by (k int) clustered by (id) into 2 buckets stored as orc
			tblproperties ('transactional' = 'true'); insert into ledger partition (k = 1) values (1, 1), (2, 2), (3, 3);` +
			aborted("insert into ledger partition (k = 1) values (4, 4)")
		query, want, folders := "select * from ledger;", "1 1 1; 2 2 1; 3 3 1", 2
		if server != "hive2" { // whose updates need a major compaction before they can be read
			script += "update ledger set n = 20 where id = 2;" + aborted("delete from ledger where id = 3") +
				`create table log (n int) tblproperties ('transactional' = 'true', 'transactional_properties' = 'insert_only');
				insert into log values (7);` + aborted("insert into log values (8)")
			query, want, folders = query+"select * from log;", "1 1 1; 2 20 1; 3 3 1; 7", 5
		}
		expectFromHive(t, hiveOn(t, server, script+query, append(withTransactions(server), "hive.in.test=true")...), want)
		if found, _ := filepath.Glob(os.Getenv("CLUSTER_DATA") + "/" + server + "/warehouse/ledger/k=1/*delta_*"); len(found) != folders {
			t.Errorf("the aborted writes must leave their folders, and there are %v", found)
		}
		s.expect(strings.Replace(query, ";", " order by id;", 1)+"show locks", want)
		s.expectFailure("delete from ledger", "changing them to Hive")
	})
}

func TestShellKilledAmongTheServicesCalls(t *testing.T) {
	eachRelease(t, func(t *testing.T, server string, s shell) {
		p, other := newProxy(t, serviceOf(server)), s
		s = newShell(t, "hive.metastore.uris="+p.url) // a journal belongs to one address
		kill := func(method string, nth int64, statement string) {
			command, started := s.command("-e", "use killed;"+statement), make(chan struct{})
			p.before(method, nth, func() {
				<-started
				_ = command.Process.Kill() // the call still arrives
			})
			must(t, command.Start())
			close(started)
			if command.Wait() == nil {
				t.Errorf("%s has no such call as %s", statement, method)
			}
		}
		s.run(`create database killed; use killed; create table a (n int) partitioned by (k int) stored as orc; create table b like a;
			insert into a partition (k = 1) values (1)`)
		kill("add_partitions", 1, "from (select 2 as n) two insert into a partition (k = 2) select n insert into b partition (k = 2) select n")
		s.expect("use killed; select * from a order by n; select * from b", "1 1; 2 2; 2 2")
		kill("alter_table", 1, "alter table a rename to c")
		eventually(t, "the service has renamed the table", func() bool { return other.run("show tables in killed like 'c'") == "c" })
		other.expect("select * from killed.c order by n", "1 1; 2 2")
		kill("add_partitions", 1, "alter table c partition (k = 1) rename to partition (k = 3)")
		other.expectFailure("select * from killed.c", "a write to it was interrupted")
		s.expect("use killed; select * from c order by n; show partitions c", "1 3; 2 2; k=2; k=3")
		other.expect("select * from killed.c order by n", "1 3; 2 2")
		if server != "hive" {
			kill("drop_table", 1, "alter table b convert to iceberg")
			s.expect("use killed; select * from b; select count(*) from killed.b.snapshots", "2 2; 1")
		}
		s.run("drop database killed cascade")
	})
}
