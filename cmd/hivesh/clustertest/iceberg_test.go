//go:build cluster

package clustertest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivesh/hivesh/catalog/hms/wire"
)

// changeIceberg takes a new table through each kind of write, and leaves it with rows 0 to 999 less the multiples of 10.
func changeIceberg(s shell, location string) {
	s.t.Helper()
	s.expect(`create table berg (n int, word string) partitioned by spec (bucket(3, n)) stored by iceberg location '`+location+`';
		insert into berg select n, 'old' from `+numbers("900")+`; alter table berg create tag loaded;
		delete from berg where n % 10 = 0;
		alter table berg set tblproperties ('write.update.mode' = 'copy-on-write', 'write.format.default' = 'orc');
		update berg set word = 'a b/c' where n < 100;
		alter table berg set partition spec (word);
		merge into berg using (select n from `+numbers("1000")+` where n >= 800 and n % 10 > 0) fresh on berg.n = fresh.n
		when matched then update set word = 'new' when not matched then insert values (fresh.n, 'new');
		select word, count(*) from berg group by word order by word; select count(*) from default.berg.tag_loaded`,
		"a b/c 90; new 180; old 630; 900")
}

func TestIcebergOnRemoteFiles(t *testing.T) {
	eachFileServer(t, func(t *testing.T, server string) {
		root := newFolder(server)
		s := newShell(t, "hive.metastore.warehouse.dir="+root+"/warehouse")
		changeIceberg(s, root+"/berg")
		s.expect(`alter table berg compact 'major'; alter table berg drop tag loaded; alter table berg execute expire_snapshots retain last 1;
			select count(*) from default.berg.all_files; restore table berg; select count(*) from default.berg.snapshots`, "3; 5")
		newShell(t).expect("select count(*), sum(n) from '"+root+"/berg'", "900 450000")
		s.expect(`create table plain partitioned by (k) stored as parquet as select 1 as n, 2 as k;
			alter table plain convert to iceberg; insert into plain values (3, 4); select * from plain order by n`, "1 2; 3 4")
		doctor := s.command("doctor")
		doctor.Args = slices.DeleteFunc(doctor.Args, func(arg string) bool { return arg == "-S" })
		if _, messages, err := output(doctor); err != nil {
			t.Errorf("doctor: %v: %s", err, messages)
		}
		s.run("drop table berg")
		s.expectFailure("dfs -ls "+root+"/berg", "No such file")
		s.expect("restore table berg; select count(*) from berg", "900")
	})
}

func TestIcebergOnSpark(t *testing.T) {
	eachFileServer(t, func(t *testing.T, server string) { changeIceberg(onSpark(t), newFolder(server)) })
}

// hive3User has a metastore that can lock a table, which that of hiveUser cannot.
func hive3User(t *testing.T) shell { return userOf(t, "hive3") }

func TestIcebergNeedsTheServicesLocks(t *testing.T) {
	hiveUser(t).expectFailure("create table unlocked (n int) stored by iceberg", "the tables for transactions")
}

func TestIcebergThroughTheService(t *testing.T) {
	s := hive3User(t)
	changeIceberg(s, t.TempDir())
	s.expect("alter table berg rename to floe; select count(*) from floe; drop table floe; show tables like 'floe'", "900")
}

// The other user commits when this one has read the table and is about to lock it for its commit.
func TestIcebergCommitFollowsAnotherUsers(t *testing.T) {
	for i, c := range []struct{ statement, want string }{
		{"insert into %s values (2, 0)", "1 10; 2 0"},
		{"update %s set n = n + 1", "1 11"},
		{"delete from %s where n = 0", "1 10"},
	} {
		t.Run(strings.Fields(c.statement)[0], func(t *testing.T) {
			s, other, name := hive3User(t), hive3User(t), fmt.Sprint("raced", i)
			p := newProxy(t, os.Getenv("CLUSTER_HIVE3"))
			s.run("create table " + name + " stored by iceberg as select 1 as id, 0 as n")
			p.before("\x04lock", 2, func() { other.run("update " + name + " set n = 10") })
			s.with("hive.metastore.uris=" + p.url).run(fmt.Sprintf(c.statement, name))
			other.expect("select * from "+name+" order by id", c.want)
		})
	}
}

// dropUnlocked drops a table's record as an engine does that takes no lock.
func dropUnlocked(t *testing.T, server, table string) {
	socket := thrift.NewTSocketConf(strings.TrimPrefix(serviceOf(server), "thrift://"), nil)
	protocol := thrift.NewTBinaryProtocolConf(socket, nil)
	err := socket.Open()
	if err == nil {
		arguments := wire.Record{1: wire.Text("default"), 2: wire.Text(table), 3: wire.Boolean(false)}
		_, err = thrift.NewTStandardClient(protocol, protocol).Call(t.Context(), "drop_table", arguments, wire.Record{})
	}
	if err = errors.Join(err, socket.Close()); err != nil {
		t.Error(err)
	}
}

func TestRefusedIcebergCommitTakesTheEarlierOneBack(t *testing.T) {
	eachRelease(t, func(t *testing.T, server string, s shell) {
		if server == "hive" {
			t.Skip("it has no locks")
		}
		p := newProxy(t, serviceOf(server))
		s.run("create table earlier stored by iceberg as select 1 as n; create table later (n int) stored by iceberg")
		p.before("alter_table", 2, func() { dropUnlocked(t, server, "later") })
		s.with("hive.metastore.uris="+p.url).expectFailure(
			"from (select 2 as n) two insert into earlier select n insert into later select n", "the Hive metastore answers")
		s.expect("insert into earlier values (3); select * from earlier order by n; select count(*) from default.earlier.snapshots", "1; 3; 2")
	})
}
