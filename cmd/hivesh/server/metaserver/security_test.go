package metaserver_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	"pgregory.net/rapid"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/cmd/hivesh/server/access"
	"github.com/hivesh/hivesh/cmd/hivesh/server/metaserver"
	"github.com/hivesh/hivesh/cmd/hivesh/server/service/servicetest"
	"github.com/hivesh/hivesh/lang/settings"
)

func TestNoRecordNamesAFolderOutside(t *testing.T) {
	f := start(t, nil)
	outside := t.TempDir()
	f.shell.want(`create table t (n int) partitioned by (p int); alter table t add partition (p = 1); create table a (n int) stored as avro;
		create table ice (n int) stored by iceberg; create table far location '`+outside+`/far' as select 1 n`, "")
	if err := os.Symlink(outside, f.root+"/link"); err != nil {
		t.Fatal(err)
	}
	table, partition := f.table("t"), f.call("get_partition", "default", "t", []string{"1"}).Fields
	const reason = "--allow-path"
	for _, path := range []string{outside, "file://" + outside, f.root + "/../up", f.root + "/.hivesh/trash", f.root + "/link/x"} {
		f.refuses(reason, "create_database", fields("d", nil, path))
		f.refuses(reason, "alter_database", "default", fields("default", nil, path))
		f.refuses(reason, "create_table", placed(renamed(table, "u"), wire.TableStorage, path))
		f.refuses(reason, "alter_table", "default", "t", placed(table, wire.TableStorage, path))
		f.refuses(reason, "alter_partition", "default", "t", placed(partition, wire.PartitionStorage, path))
		f.refuses(reason, "add_partition", placed(fields([]string{"2"}, "default", "t"), wire.PartitionStorage, path))
		f.refuses(reason, "alter_table", "default", "a", withProperty(f.table("a"), "avro.schema.url", path))
		f.refuses(reason, "create_table", withProperty(renamed(f.table("ice"), "u"), catalog.PointerProperty, path))
	}
	f.refuses("not absolute", "create_table", placed(renamed(table, "u"), wire.TableStorage, "relative"))
	f.refuses(reason, "drop_table", "default", "far", true)
	f.refuses("--allow code", "create_function", fields("f", "default", "a.Class"))
	f.shell.want("select * from far", "1")
}

func TestSecretsAreMaskedAndSurviveTheMask(t *testing.T) {
	f := start(t, settings.Values{"my.password": "sesame", "fs.s3a.endpoint": "sesame"})
	f.shell.want(`create database d comment 'at http://ann:sesame@h' with dbproperties ('api.key'='sesame');
		create table t (n int comment 'at http://ann:sesame@h') partitioned by (password string comment 'at http://ann:sesame@h')
			row format serde 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
			with serdeproperties ('token'='sesame') tblproperties ('db.password'='sesame', 'url'='jdbc:mysql://h/d?password=sesame');
		insert into t values (1, 'open'); create view v as select 'https://ann:sesame@host/' u`, "")
	database, table, view := f.call("get_database", "d"), f.table("t"), f.table("v")
	partition := f.call("get_partitions", "default", "t").Items[0]
	said := fmt.Sprint(database, table, view, partition, f.call("get_config_value", "my.password", ""), f.call("getMetaConf", "fs.s3a.endpoint"))
	if strings.Contains(said, "sesame") || !strings.Contains(said, "/t/password=open") {
		t.Errorf("the server said %s", said)
	}
	f.call("alter_database", "d", database)
	f.call("alter_table", "default", "v", view)
	f.call("alter_partition", "default", "t", partition)
	f.call("alter_table", "default", "t", renamed(table, "u"))
	f.shell.want("select * from v; select * from u", "https://ann:sesame@host/, 1 open")
	stored := must(f.shell.Table(t.Context(), catalog.TableName{Database: "default", Table: "u"}))
	if got := fmt.Sprint(stored.Properties, stored.Format, stored.Columns, stored.PartitionKeys); strings.Count(got, "sesame") != 5 {
		t.Errorf("the table became %s", got)
	}
}

// logIn speaks SASL PLAIN.
func (f fixture) logIn(user, password string) (client, bool) {
	conn, response := f.dial(), "\x00"+user+"\x00"+password
	must(conn.Write(append(binary.BigEndian.AppendUint32([]byte("\x01\x00\x00\x00\x05PLAIN\x02"), uint32(len(response))), response...)))
	header := make([]byte, 5)
	must(io.ReadFull(conn, header))
	return newClient(f.T, thrift.NewTFramedTransportConf(thrift.NewStreamTransportRW(conn), nil)), header[0] == 5
}

func TestWithPasswordsEachClientLogsIn(t *testing.T) {
	f := start(t, nil, func(gate *access.Gate) { gate.Passwords = servicetest.Passwords(t, "ann", "bob") })
	f.refuses("must log in", "set_ugi", "ann")
	f.connect().refuses("must log in", "create_database", fields("d"))
	if _, admitted := f.logIn("ann", "bob-password"); admitted {
		t.Error("a wrong password was taken")
	}
	ann, _ := f.logIn("ann", "ann-password")
	bob, _ := f.logIn("bob", "bob-password")
	ann.call("set_ugi", "root")
	ann.call("create_database", fields("d"))
	if owner := bob.call("get_database", "d").Fields[wire.DatabaseOwner].Text; owner != "ann" {
		t.Errorf("the owner is %s", owner)
	}
	bob.refuses("No such lock", "unlock", ann.hold(exclusive, "t"))
}

func TestARequestPastALimitEndsOnlyItsConnection(t *testing.T) {
	f := start(t, settings.Values{settings.ServerMetastoreMessageSize.Name: "3m"})
	const call = "\x80\x01\x00\x01\x00\x00\x00\x0dget_databases\x00\x00\x00\x01"
	for _, rest := range []string{
		"\x0b\x00\x01\x00\x40\x00\x00" + strings.Repeat("x", 4<<20) + "\x00",        // a string
		"\x0f\x00\x01\x02\x00\x20\x00\x00" + strings.Repeat("\x01", 2<<20) + "\x00", // booleans
		"\x0f\x00\x01\x0c\x7f\xff\xff\xff",                                          // a list that only says it is long
		strings.Repeat("\x0c\x00\x01", 100_000) + strings.Repeat("\x00", 100_001),   // depth
	} {
		conn := f.dial()
		_, _ = conn.Write([]byte(call + rest)) // the server may hang up first
		if n, err := conn.Read(make([]byte, 1)); n > 0 || err == nil {
			t.Errorf("%.12q was answered", rest)
		}
	}
	f.call("get_all_databases")
}

func TestNoCallIsAnInternalError(t *testing.T) {
	f := start(t, settings.Values{settings.LockTimeout.Name: "0", settings.TransactionTimeout.Name: "1ms"})
	const tables = `create table if not exists t (n int) partitioned by (p int); alter table t add if not exists partition (p = 1);
		create view if not exists v as select 1 n`
	f.shell.want(tables, "")
	known := []any{
		nil, "default", "default", "t", "t", "v", "", "p=1", "p > 0", "(", true, -1, 1, []string{"1"}, []string{}, []string{"p=1", "="}, map[string]string{"p": "1"},
		f.table("t"), f.table("v"), f.call("get_partition", "default", "t", []string{"1"}), wire.Record{}, []wire.Record{{}},
	}
	some := rapid.SliceOfN(rapid.SampledFrom(known), 0, 6)
	for _, method := range metaserver.MethodNames() {
		for seed := range 12 {
			args := some.Example(seed + 12*len(method))
			switch seed % 4 {
			case 0:
				args = append([]any{"default", "t"}, args...)
			case 1:
				args = []any{fields(append([]any{"default", "t"}, args...)...)}
			case 2:
				args = []any{fields(append([]any{"hive", "default", "t"}, args...)...)}
			}
			if _, err := f.try(method, args...); err != nil && (strings.Contains(err.Error(), "internal error") || strings.Contains(err.Error(), "EOF")) {
				t.Fatalf("%s%v: %v", method, args, err)
			}
		}
		_, _ = f.shell.run(tables) // they may have been changed in any way
	}
}
