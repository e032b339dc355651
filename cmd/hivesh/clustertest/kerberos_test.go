//go:build cluster

package clustertest

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func keytab(name string) string { return os.Getenv("CLUSTER_DATA") + "/kdc/" + name + ".keytab" }

// stranger has the cluster's site files and its krb5.conf, and no ticket.
func stranger(t *testing.T) shell {
	need(t, "kdc", "hadoop", "hadoop_hive")
	s, data := newShell(t), os.Getenv("CLUSTER_DATA")
	s.env = []string{
		"KRB5_CONFIG=" + data + "/kdc/krb5.conf", "KRB5CCNAME=" + s.home + "/tickets",
		"HADOOP_CONF_DIR=" + data + "/hadoop/conf", "HIVE_CONF_DIR=" + data + "/hadoop_hive/conf",
	}
	return s
}

// kinit is a stranger who has then run that program.
func kinit(t *testing.T, principal string) shell {
	return stranger(t).kinit(principal)
}

func (s shell) kinit(principal string) shell {
	name, _, _ := strings.Cut(principal, "@")
	runProgram(s.t, "sh", "-c", `. "$CLUSTER_DATA/kdc/env" && kinit "$@"`, "sh", "-c", s.home+"/tickets", "-kt", keytab(name), principal)
	return s
}

func (s shell) withoutSiteFiles() shell {
	s.env = slices.DeleteFunc(slices.Clone(s.env), func(variable string) bool { return strings.Contains(variable, "_CONF_DIR=") })
	return s
}

func runProgram(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = t.TempDir()
	rows, messages, err := output(command)
	if err != nil {
		t.Fatalf("%s %q: %v: %s", program, args, err, messages)
	}
	return rows
}

func hadoop(t *testing.T, args ...string) string {
	t.Helper()
	return runProgram(t, os.Getenv("CLUSTER_DATA")+"/hadoop/cli", args...)
}

func newName() string { return "n" + strings.ToLower(rand.Text()) }

// writeAndRead sends some blocks to the data nodes, and some partitions to the metastore, and fetches them back.
func (s shell) writeAndRead() {
	s.t.Helper()
	s.expect(fmt.Sprintf(`create table %[1]s (n int, s string) partitioned by (k int);
		insert into %[1]s partition (k) select n, space(500), n %% 2 from %[2]s;
		select count(*), sum(n), sum(length(s)) from %[1]s; drop table %[1]s purge`, newName(), numbers("10000")), "10000 49995000 5000000")
}

func TestKerberosHiveAndHiveshShareTables(t *testing.T) {
	alice, db := kinit(t, "alice"), newName()
	alice.expect("create database "+db+"; use "+db+`; create table t (n int) partitioned by (k int) stored as orc;
		insert into t partition (k) select n, n % 90 from `+numbers("1000")+"; select current_user(), sum(n) from t", "alice 499500")
	if listed := alice.run("dfs -ls /user/hive/warehouse/" + db + ".db/t/k=1"); !regexp.MustCompile(` alice .*000000_0`).MatchString(listed) {
		t.Errorf("the file is not alice's: %s", listed)
	}
	// Under Kerberos a shuffle would need Hadoop's native library, which the jars lack.
	got := runProgram(t, os.Getenv("CLUSTER_DATA")+"/hadoop_hive/cli", "-S", "-e", "use "+db+`;
		select n from t where k = 89 and n > 800; create table back as select n from t where k = 1 and n > 950`)
	if got != "809; 899; 989" {
		t.Errorf("Hive reads %s", got)
	}
	alice.expect("select * from "+db+".back", "991")

	bob := kinit(t, "bob@PEOPLE.TEST")
	bob.expect("select current_user(), count(*) from "+db+".t", "bob 1000")
	bob.expectFailure("insert into "+db+".t partition (k = 1) values (1)", "permission denied")
}

func TestKerberosProtectsCallsAtEachLevel(t *testing.T) {
	for _, level := range []string{"authentication", "integrity", "privacy"} {
		t.Run(level, func(t *testing.T) {
			s := stranger(t).with("hivesh.kerberos.keytab="+keytab("alice"), "hadoop.rpc.protection="+level)
			s.writeAndRead()
			nameNode, metastore := newProxy(t, os.Getenv("CLUSTER_HADOOP")), newProxy(t, os.Getenv("CLUSTER_HADOOP_HIVE"))
			for p, script := range map[*proxy]string{
				nameNode:  "dfs -mkdir -p " + nameNode.url + "/tmp/takeover",
				metastore: "set hive.metastore.uris=" + metastore.url + "; drop table if exists takeover",
			} {
				seen := make(chan bool, 1)
				p.before("takeover", 1, func() { seen <- true })
				s.run(script)
				if hidden := len(seen) == 0; hidden != (level == "privacy") {
					t.Errorf("%s: the call is hidden: %t", script, hidden)
				}
			}
		})
	}
}

func TestKerberosKeytabOutlivesItsTickets(t *testing.T) {
	// Each new time-out needs a new connection.
	table := newName()
	script := fmt.Sprintf(`create table %[1]s as select 1 as n; !sleep 4; insert into %[1]s values (2);
		set dfs.client.socket-timeout=61s; set hive.metastore.client.socket.timeout=61s; select sum(n) from %[1]s`, table)
	s := stranger(t)
	s.env = append(s.env, "KRB5_CLIENT_KTNAME=FILE:"+keytab("brief"))
	s.expect(script, "3")
	kinit(t, "brief").expectFailure("!sleep 4; select * from "+table, "ticket of brief@HIVESH.TEST expired at")
}

func TestKerberosServerLogsInWithHiveServersKeytab(t *testing.T) {
	s := stranger(t).with("hive.server2.thrift.port=10500", "hive.server2.webui.port=0")
	server := s.command("serve")
	server.Args = slices.DeleteFunc(server.Args, func(arg string) bool { return arg == "-S" })
	log, err := server.StderrPipe()
	must(t, errors.Join(err, server.Start()))
	defer func() { must(t, errors.Join(server.Process.Signal(os.Interrupt), server.Wait())) }()
	for lines := bufio.NewScanner(log); lines.Scan() && !strings.Contains(lines.Text(), "10500"); {
		t.Log(lines.Text())
	}
	table := newName()
	client := newShell(t).command()
	client.Args = []string{"beeline", "-u", "jdbc:hive2://127.0.0.1:10500", "--silent=true", "--outputformat=tsv2", "--showHeader=false",
		"-e", "create table " + table + " as select 7 as n; select * from " + table}
	if rows, messages, err := output(client); rows != "7" {
		t.Errorf("got %s, %v: %s", rows, err, messages)
	}
}

func TestKerberosSessionFollowsTheActiveNameNode(t *testing.T) {
	s, table := kinit(t, "alice"), newName()
	failOver := func(from, to string) string {
		return fmt.Sprintf("!%[1]s -transitionToStandby %[2]s && %[1]s -transitionToActive %[3]s;", os.Getenv("CLUSTER_DATA")+"/hadoop/cli haadmin", from, to)
	}
	s.env = append(s.env, "HIVESH_PEERS="+cmp.Or(os.Getenv("HIVESH_PEERS"), os.Getenv("HOME")+"/.cache/hivesh-peers")) // it has another home
	s.expect(fmt.Sprintf("create table %[1]s as select 1 as n; %[2]s insert into %[1]s values (2); %[3]s select sum(n) from %[1]s",
		table, failOver("one", "two"), failOver("two", "one")), "3")
}

func TestKerberosRefusalsNameTheirCause(t *testing.T) {
	const onHDFS, onMetastore = "dfs -ls /", "show databases"
	nobody, alice := stranger(t), kinit(t, "alice")
	nobody.expectFailure(onMetastore, "there is no Kerberos ticket: run kinit")
	nobody.with("hive.metastore.uris=").expectFailure(onHDFS, "there is no Kerberos ticket: run kinit")
	nobody.with("hivesh.kerberos.keytab="+keytab("alice"), "hivesh.kerberos.principal=eve").expectFailure(onMetastore, "no key for eve, only for alice@")

	bare := alice.withoutSiteFiles()
	bare.with("fs.defaultFS="+os.Getenv("CLUSTER_HADOOP")).expectFailure(onHDFS, "HDFS demands Kerberos")
	bare.with("hive.metastore.uris="+os.Getenv("CLUSTER_HADOOP_HIVE")).expectFailure(onMetastore, "metastore demands Kerberos")

	alice.with("hive.metastore.kerberos.principal=absent/_HOST@HIVESH.TEST").expectFailure(onMetastore, "no Kerberos ticket for absent/localhost@HIVESH.TEST")
	alice.with("hive.metastore.kerberos.principal=yarn/_HOST").expectFailure(onMetastore, "does not let alice@HIVESH.TEST in")
	alice.with("dfs.namenode.kerberos.principal=yarn/_HOST").expectFailure(onHDFS, "HDFS answers: GSS initiate failed")

	keys, err := os.ReadFile(keytab("alice"))
	must(t, err)
	must(t, os.WriteFile(nobody.home+"/cut.keytab", keys[:len(keys)-9], 0o600))
	nobody.with("hivesh.kerberos.keytab=cut.keytab").expectFailure(onMetastore, "is not a keytab")
	for rest := keys; bytes.Contains(rest, []byte("alice")); { // a byte within each key
		_, rest, _ = bytes.Cut(rest, []byte("alice"))
		rest[20]++
	}
	must(t, os.WriteFile(nobody.home+"/stale.keytab", keys, 0o600))
	nobody.with("hivesh.kerberos.keytab=stale.keytab").expectFailure(onMetastore, "cannot log in as alice@HIVESH.TEST with the keytab")

	if slices.Contains(strings.Fields(os.Getenv("CLUSTER_SERVERS")), "hdfs") {
		alice.expectFailure("dfs -ls "+os.Getenv("CLUSTER_HDFS")+"/", "does not use Kerberos")
	}
}

func TestErasureCodedFilesAreRefusedAndNotWritten(t *testing.T) {
	s, table := kinit(t, "hive"), newName()
	dir := "/tmp/" + table
	must(t, os.WriteFile(s.home+"/rows", bytes.Repeat([]byte("1234567\n"), 400_000), 0o666))
	s.run(fmt.Sprintf("create external table %s (n int) location '%s'", table, dir))
	hadoop(t, "ec", "-setPolicy", "-path", dir)
	s.expect("dfs -put rows "+dir+"/ours; select count(*), sum(n) from "+table, "400000 493826800000")
	if got := hadoop(t, "fs", "-tail", dir+"/ours"); !strings.HasSuffix(got, "; 1234567") {
		t.Errorf("Hadoop reads %s", got)
	}
	hadoop(t, "fs", "-put", s.home+"/rows", dir)
	s.expectFailure("select count(*), sum(n) from "+table, "rows: the file is erasure-coded")
	s.expectFailure("dfs -cat "+dir+"/rows", "erasure-coded")
}

// This comes last of those on the server hadoop, which it leaves with other settings.
func TestKerberosProtectsBlocksInEachWay(t *testing.T) {
	s := kinit(t, "alice")
	for _, site := range []string{
		"dfs.data.transfer.protection=integrity",
		"dfs.data.transfer.protection= dfs.encrypt.data.transfer=true dfs.encrypt.data.transfer.cipher.suites=",
	} {
		t.Setenv("CLUSTER_HADOOP_SITE", site)
		cluster(t, "stop", "hadoop")
		cluster(t, "start", "hadoop")
		s.with(strings.Fields(site)...).writeAndRead()
		if !strings.Contains(site, "encrypt") {
			s.with("dfs.data.transfer.protection=privacy", "ipc.client.connect.max.retries=0").expectFailure(
				"insert overwrite directory '/tmp/"+newName()+"' select 1", "invalid qop")
		}
	}
}
