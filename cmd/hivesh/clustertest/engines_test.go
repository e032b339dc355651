//go:build cluster

package clustertest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/cmd/hivesh/project/sqltest"
)

var yarnEngines = map[string][]string{
	"spark-yarn": {"hive.execution.engine=spark", "spark.master=yarn"},
	"tez":        {"hive.execution.engine=tez", "hivesh.cluster=true"},
	"mr":         {"hivesh.cluster=true", "mapreduce.job.ubertask.enable=false"},
}

func onSpark(t *testing.T) shell {
	need(t, "spark")
	return newShell(t).with("hive.execution.engine=spark", "spark.master="+os.Getenv("CLUSTER_SPARK"),
		"spark.home="+os.Getenv("CLUSTER_DATA")+"/spark/home")
}

// onYARN is alice, with a client's site files. Her warehouse is on HDFS, where the nodes' own account does not count as her.
func onYARN(t *testing.T, engine string) shell {
	need(t, "yarn")
	variables, err := os.ReadFile(os.Getenv("CLUSTER_DATA") + "/yarn/env")
	must(t, err)
	s := newShell(t).with(yarnEngines[engine]...).with("hive.metastore.warehouse.dir=/user/alice/" + newName())
	s.env = append(strings.Fields(string(variables)), "HADOOP_USER_NAME=alice", "XDG_CACHE_HOME="+os.Getenv("CLUSTER_DATA")+"/cache")
	return s
}

func eachOnYARN(t *testing.T, test func(t *testing.T, s shell)) {
	if isUp("kdc") {
		t.Skip("it runs without Kerberos")
	}
	for engine := range yarnEngines {
		t.Run(engine, func(t *testing.T) { test(t, onYARN(t, engine)) })
	}
}

func eachEngine(t *testing.T, test func(t *testing.T, s shell)) {
	t.Run("spark-standalone", func(t *testing.T) { test(t, onSpark(t)) })
	if isUp("yarn") {
		eachOnYARN(t, test)
	}
}

func (s shell) locally() shell { return s.with("hive.execution.engine=mr", "hivesh.cluster=false") }

// passWithKills runs a command that checks its own answers.
func passWithKills(t *testing.T, command *exec.Cmd) {
	withKills(t, func() {
		if printed, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, printed)
		} else {
			t.Logf("%s", printed)
		}
	})
}

// passScripts gives each script a warehouse on the local disk, which the nodes share, since scripts look at their files.
// Unlike the other tests, it lets MapReduce run a small job in its application master.
func (s shell) passScripts(paths ...string) {
	s = s.without("hive.metastore.warehouse.dir", "hive.exec.dynamic.partition.mode", "mapreduce.job.ubertask.enable")
	command := s.command(append([]string{"test", "--no-sandbox", "-j", "3", "--timeout", "30m"}, paths...)...)
	command.Args = slices.DeleteFunc(command.Args, func(arg string) bool { return arg == "-S" })
	passWithKills(s.t, command)
}

func TestSparkPassesTheScripts(t *testing.T) {
	s := onSpark(t)
	root, err := filepath.Abs("../testdata/sql")
	must(t, err)
	all, err := sqltest.Find(root+"/query", root+"/udf", root+"/transactions")
	must(t, err)
	s.passScripts(slices.DeleteFunc(all, func(path string) bool {
		content, err := os.ReadFile(path)
		must(t, err)
		return bytes.Contains(content, []byte("-- variants: none")) || bytes.Contains(content, []byte("-- variants: not cluster"))
	})...)
}

func TestSparkAnswersTPCH(t *testing.T) {
	need(t, "spark")
	command := exec.Command("scripts/bench/run", "tpch", "--engines", "hivesh-cluster", "--repeat", "1")
	command.Dir = "../../.."
	passWithKills(t, command)
}

func TestEnginesPassTheCases(t *testing.T) {
	if os.Getenv("CASES") == "" {
		t.Skip("CASES names no folder")
	}
	eachEngine(t, func(_ *testing.T, s shell) {
		s.passScripts(filepath.Join(os.Getenv("CASES"), "tutorials"), filepath.Join(os.Getenv("CASES"), "work"))
	})
}

// spreadInsert takes two shuffles, the second of rows that an earlier job has kept.
func spreadInsert(location string) string {
	return `create table t (n int) partitioned by (k int) stored as orc ` + location + `; set mapred.reduce.tasks=3;
		insert into t partition (k) select n, n % 2 from (select distinct n from ` + numbers("1000") + `) d distribute by n;
		set mapred.reduce.tasks=-1; select k, count(*), sum(n), count(distinct input__file__name) from t group by k`
}

const spreadRows = "0 500 249500 3; 1 500 250000 3"

func TestSparkWritesToHDFSAsTheSubmitter(t *testing.T) {
	need(t, "hdfs")
	s, folder := onSpark(t), newFolder("hdfs")
	s.run("dfs -mkdir " + folder + "; dfs -chown alice " + folder)
	s.env = append(s.env, "HADOOP_USER_NAME=alice")
	s.expect(spreadInsert("location '"+folder+"/t'"), spreadRows)
	if listing := s.run("dfs -ls " + folder + "/t/k=0"); strings.Count(listing, " alice ") != 3 {
		t.Errorf("the files are %s", listing)
	}
}

// The nodes have none of these variables.
func TestEnginesReachS3WithTheShellsVariables(t *testing.T) {
	need(t, "s3")
	eachEngine(t, func(_ *testing.T, s shell) {
		s = s.without("fs.s3a.")
		s.env = append(s.env, "AWS_ENDPOINT_URL="+os.Getenv("CLUSTER_S3_ENDPOINT"), "AWS_REGION=us-east-1",
			"AWS_ACCESS_KEY_ID="+os.Getenv("CLUSTER_S3_ACCESS_KEY"), "AWS_SECRET_ACCESS_KEY="+os.Getenv("CLUSTER_S3_SECRET_KEY"))
		s.expect(spreadInsert("location '"+newFolder("s3")+"'"), spreadRows)
	})
}

// expectAlicesFiles writes a table, and asks HDFS whose it is.
func (s shell) expectAlicesFiles() {
	folder := "/user/alice/" + newName()
	s.expect(spreadInsert("location '"+folder+"'"), spreadRows)
	if listing := hadoop(s.t, "fs", "-stat", "%u", folder+"/*/*"); listing != strings.Repeat("alice; ", 5)+"alice" {
		s.t.Errorf("the files belong to %s", listing)
	}
}

func TestEnginesWriteAsTheSubmitter(t *testing.T) {
	eachOnYARN(t, func(_ *testing.T, s shell) { s.expectAlicesFiles() })
}

func TestEnginesUnderKerberos(t *testing.T) {
	need(t, "kdc", "yarn")
	for engine := range yarnEngines {
		t.Run(engine, func(t *testing.T) {
			s := onYARN(t, engine)
			s.env = append(slices.DeleteFunc(s.env, func(variable string) bool { return strings.HasPrefix(variable, "HADOOP_USER_NAME") }),
				"KRB5_CONFIG="+os.Getenv("CLUSTER_DATA")+"/kdc/krb5.conf", "KRB5CCNAME="+s.home+"/tickets")
			s.expectFailure("select count(*) from "+numbers("9"), "kinit")
			if engine == "tez" {
				s.env = append(s.env, "KRB5_CLIENT_KTNAME="+keytab("alice"))
			} else {
				s.kinit("alice")
			}
			s.expectAlicesFiles()
		})
	}
}

// The zone is a file with no name, as /etc/localtime is in many images.
func TestEnginesGiveATaskTheShellsZoneAndItsContainersRoom(t *testing.T) {
	eachEngine(t, func(t *testing.T, s shell) {
		rules, err := os.ReadFile("/usr/share/zoneinfo/Asia/Tokyo")
		must(t, err)
		must(t, os.WriteFile(s.home+"/zone", rules, 0o666))
		must(t, os.WriteFile(s.home+"/where.sh", []byte("#!/bin/sh\ncat; date +%z; ulimit -v; dirname $TMPDIR"), 0o666))
		s.env = append(s.env, "TZ="+s.home+"/zone")
		got := s.with("hive.exec.local.scratchdir=" + s.home).run(`add file where.sh;
			select transform(cast(cast(concat('1970-01-02 00:00:0', n, ' UTC') as timestamp with local time zone) as string)) using 'where.sh' as line
			from (select n from ` + numbers("1") + ` distribute by n) one`)
		if !strings.HasPrefix(got, "1970-01-02 09:00:00.0 +09:00; +0900; unlimited; "+os.Getenv("CLUSTER_DATA")) {
			t.Errorf("got %s", got)
		}
	})
}

// Of two reducers, one waits and the other fails. The first must end while the shell goes on.
func TestEnginesStopAFailedStatement(t *testing.T) {
	eachEngine(t, func(t *testing.T, s shell) {
		s = s.with("hive.cli.errors.ignore=true", "mapred.reduce.tasks=2")
		for name, script := range map[string]string{
			"fail.sh":  "if mkdir waiting; then echo $$ >id; exec sleep 1000; fi\necho try >>tries; echo no such model >&2; exit 3",
			"await.sh": "timeout 200 sh -c 'while kill -0 $(cat id); do sleep 0.1; done' && cat tries",
		} {
			must(t, os.WriteFile(filepath.Join(s.home, name), []byte("#!/bin/sh\ncd "+s.home+"\n"+script), 0o666))
		}
		rows, messages, _ := output(s.command("-e", `add file fail.sh;
			select transform(n) using 'fail.sh' from (select n from `+numbers("9")+` distribute by n) spread;
			!sh await.sh;
			select count(*) from `+numbers("9")))
		if rows != "try; 9" || !strings.Contains(messages, "no such model") {
			t.Errorf("got %s: %s", rows, messages)
		}
	})
}

// logOf runs all of a script, whose last statement must succeed, with the job log.
func (s shell) logOf(script string) string {
	command := s.with("hive.cli.errors.ignore=true").command("-e", script)
	command.Args = slices.DeleteFunc(command.Args, func(arg string) bool { return arg == "-S" })
	rows, log, err := output(command)
	if rows == "" {
		s.t.Fatalf("%v: %s", err, log)
	}
	return log
}

func TestEnginesTakeTheQueueAndKeepASession(t *testing.T) {
	eachOnYARN(t, func(t *testing.T, s shell) {
		count := "select count(*) from " + numbers("9") + ";"
		s = s.with("mapred.job.queue.name=night", "spark.yarn.queue=night")
		log := s.logOf(count + "select assert_true(count(*) < 0) from " + numbers("9") + ";" + count)
		applications := slices.Compact(regexp.MustCompile(`application_\d+_\d+`).FindAllString(log, -1))
		if want := 1 + 2*strings.Count(t.Name(), "/mr"); len(applications) != want {
			t.Fatalf("not %d applications: %s", want, log)
		}
		status := runProgram(t, os.Getenv("CLUSTER_DATA")+"/yarn/cli", "yarn", "application", "-status", applications[0])
		if !strings.Contains(status, "Queue : night") || !strings.Contains(status, "User : alice") {
			t.Errorf("%s", status)
		}
		s.with("mapred.job.queue.name=absent", "spark.yarn.queue=absent").expectFailure(count, "unknown queue: absent")
	})
}

func TestEnginesGetNothingUnasked(t *testing.T) {
	need(t, "yarn")
	if isUp("kdc") {
		t.Skip("it runs without Kerberos")
	}
	for _, engine := range []string{"mr", "tez"} {
		s, count := onYARN(t, engine), "select count(*) from "+numbers("9")
		for _, setting := range []string{"hivesh.cluster=false", "hive.exec.mode.local.auto=true"} {
			if log := s.with(setting).logOf(count); !strings.Contains(log, "Ended Job = job_local") || strings.Contains(log, "application_") {
				t.Errorf("%s with %s: %s", engine, setting, log)
			}
		}
	}
}
