package main

import (
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage"
)

// clusterSite and clusterJob name a server wherever one can be named. HOST stands for it, and OUT for a real folder.
const clusterSite = `<configuration>
<property><name>fs.defaultFS</name><value>hdfs://HOST</value></property>
<property><name>hive.metastore.uris</name><value>thrift://HOST</value></property>
<property><name>fs.s3a.endpoint</name><value>http://HOST</value></property>
<property><name>hive.execution.engine</name><value>spark</value></property>
<property><name>spark.master</name><value>spark://HOST</value></property>
<property><name>hive.exec.local.scratchdir</name><value>OUT/site-spills</value></property>
</configuration>`

const clusterJob = `
create table numbers as select posexplode(split(space(99999), ' ')) as (n, blank);
set hive.metastore.uris=;
set javax.jdo.option.ConnectionURL=jdbc:postgresql://HOST/hive;
set spark.master=spark://HOST;
set hive.exec.local.scratchdir=OUT/spills;
set hivesh.memory.limit=16m;
add jar hdfs://HOST/udfs/acme.jar;
add file OUT/real/rows;
create external table a (n int) location 's3a://bucket/a';
create external table b (n int) location 'webhdfs://HOST/b';
create external table c (n int) location 'abfs://files@HOST/c';
create external table d (n int) location 'file://OUT/real';
create external table e (n int) stored by 'org.apache.hive.storage.jdbc.JdbcStorageHandler'
  tblproperties ('hive.sql.jdbc.url' = 'jdbc:mysql://HOST/e');
select transform(n) using 'cat' as n from d;
from numbers insert overwrite table a select n insert overwrite table b select n insert overwrite table c select n
  insert overwrite table d select n insert overwrite table e select n;
insert overwrite local directory 'OUT/export' select * from a join b using (n) order by n desc;
insert overwrite directory 'gs://HOST/../../../export' select * from c;
export table d to 'file://OUT/dump';
dfs -rm -r file://OUT/real;
dfs -get /b OUT/copy;
!beeline -u jdbc:hive2://HOST/ --silent --outputformat=csv2 --showHeader=false -e 'select count(distinct n) from e';
`

func TestSandboxReachesNothingOutside(t *testing.T) {
	server, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	var connections atomic.Int64
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			connections.Add(1)
			_ = conn.Close()
		}
	}()
	outside := t.TempDir()
	fill := strings.NewReplacer("HOST", server.Addr().String(), "OUT", outside)
	for name, text := range map[string]string{"conf/hive-site.xml": clusterSite, "job.hql": clusterJob, "real/rows": "7\n", "tmp/.keep": ""} {
		if err := storage.WriteFile(storage.Local{}, filepath.Join(outside, name), []byte(fill.Replace(text))); err != nil {
			t.Fatal(err)
		}
	}
	before := survey(t, outside)
	var log strings.Builder
	cmd := process(t, outside, "-S", "--config", "conf", "--sandbox", t.TempDir(), "-f", "job.hql")
	cmd.Env, cmd.Stderr = append(cmd.Env, "TMPDIR="+filepath.Join(outside, "tmp")), &log
	if out, err := cmd.Output(); err != nil || string(out) != fill.Replace("7\nDeleted file://OUT/real\n100000\n") {
		t.Fatalf("the job printed %q (%v)\n%s", out, err, &log)
	}
	if n := connections.Load(); n > 0 {
		t.Errorf("the job made %d connections", n)
	}
	if after := survey(t, outside); !maps.Equal(before, after) {
		t.Errorf("the files outside the sandbox were\n%v\nand are\n%v", before, after)
	}
}

// survey describes all that is in a folder. A folder's time tells of a file that has come and gone.
func survey(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			found[path] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestBeelineIsAClientOfTheServer(t *testing.T) {
	s := startServer(t, ":temp:")
	for _, options := range []string{"", ";auth=noSasl"} {
		cmd := exec.CommandContext(t.Context(), "beeline", "-u", "jdbc:hive2://"+s.address+"/default"+options+"#a=1", "-n", "ann",
			"--hivevar", "b=2", "--outputformat=csv2", "-e", "select current_user() u, ${a} + ${b} n; select nope")
		cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
		if out, _ := cmd.Output(); string(out) != "u,n\nann,3\n" || cmd.ProcessState.ExitCode() != 1 {
			t.Errorf("with %q it printed %q and ended with %v", options, out, cmd.ProcessState)
		}
	}
}
