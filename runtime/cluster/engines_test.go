package cluster_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

const (
	grouped = "select k, count(*) from t group by k"
	report  = "select name, count(*) c from t join d on t.k = d.k group by name order by c"
)

// shapes has, for each batch, the tasks of its vertices.
func (s *shell) shapes() string {
	var shapes []string
	for _, batch := range s.Batches() {
		var counts []string
		for _, v := range batch.Vertices {
			counts = append(counts, fmt.Sprint(len(v.Tasks)))
		}
		shape := strings.Join(counts, "+")
		if batch.Local {
			shape = "local " + shape
		}
		shapes = append(shapes, shape)
	}
	return strings.Join(shapes, ", ")
}

func TestWhatIsSubmitted(t *testing.T) {
	const site, auto = "set mapreduce.framework.name=yarn; ", "set hive.exec.mode.local.auto=true; "
	for statements, want := range map[string]string{
		site + report: "",
		site + "set hive.execution.engine=tez;" + report:             "",
		onMapReduce + "set mapreduce.framework.name=local;" + report: "",
		onMapReduce + site + report:                                  "local 1, 3+1, 1",
		onMapReduce + "set hive.auto.convert.join=false;" + report:   "3+1+1, 1, 1",
		onMapReduce + "set mapred.reduce.tasks=2;" + grouped:         "3+2, local 1",
		onMapReduce + auto + report:                                  "",
		onMapReduce + auto + "set mapred.reduce.tasks=2;" + report:   "local 1, 3+2, local 1+1",
		onMapReduce + "select k from t union all select k from d":    "3, 1",
		onTez + report: "1+3+1+1",
		onTez + "set mapred.reduce.tasks=2;" + grouped: "3+2+2",
		onTez + auto + report:                          "",
	} {
		s := newShell(t, "set mapred.max.split.size=1600")
		s.run(statements)
		got := s.shapes()
		if sorted := func(text string) []string { return slices.Sorted(strings.SplitSeq(text, ", ")) }; !slices.Equal(sorted(got), sorted(want)) {
			t.Errorf("%s\nsubmits %q, not %q", statements, got, want)
		}
	}
}

// On Tez the groups cannot be counted first. Past 100,000 for a reducer, they stay where they are.
func TestManyGroupsAreAllThere(t *testing.T) {
	s := newShell(t, onTez+"set mapred.reduce.tasks=2")
	rows := strings.Fields(s.run("select n from (select if(a.n < 5, a.n * 2 + 1, (a.n * 600 + b.n) * 2) n from t a, t b where a.n < 300) p group by n"))
	if slices.Sort(rows); len(rows) != 5+295*600 || len(slices.Compact(rows)) != len(rows) {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestTheLogHasHivesLines(t *testing.T) {
	for statements, want := range map[string]string{
		onMapReduce + report: `Total jobs = 2
Launching Job 1 out of 2
Number of reduce tasks not specified.*
Starting Job = job_2, Tracking URL = http://stand-in/job_2
Kill Command = kill job_2
Hadoop job information for Stage-2: number of mappers: 3; number of reducers: 1
.* Stage-2 map = 0%,  reduce = 0%
.*map = 100%,  reduce = 100%
MapReduce Total cumulative CPU time: 0 msec
Ended Job = job_2
Launching Job 2 out of 2
.*Ended Job = job_3
MapReduce Jobs Launched: 
Stage-Stage-2: Map: 3  Reduce: 1   Cumulative CPU: 0.00 sec   HDFS Read: [1-9]\d+ HDFS Write: 0 SUCCESS
`,
		onMapReduce + "create table o as select 'abc' from d": `Stage-Stage-1: Map: 1   Cumulative CPU: .* HDFS Read: \d+ HDFS Write: 12 SUCCESS`,
		onMapReduce + "set hive.exec.mode.local.auto=true; set mapred.reduce.tasks=2;" + report: `Cannot run job locally: Number of reducers \(= 2\) is more than 1
Starting Job = .*
Job running in-process \(local Hadoop\)
.*Ended Job = job_local\d+_0002`,
		onTez + report: `Total jobs = 1
Launching Job 1 out of 1
Status: Running \(Executing on YARN cluster with App id job_1\)
Tracking URL = http://stand-in/job_1
Kill Command = kill job_1
Map 2: 0/1\tMap 1: 0/3\tReducer 3: 0/1\tReducer 4: 0/1
.*Map 1: 3/3\tReducer 3: 1/1\tReducer 4: 1/1
Status: DAG finished successfully in`,
		onSpark + report: `Running with Spark application stand-in`,
	} {
		s := newShell(t, "set mapred.max.split.size=1600")
		s.run(statements)
		if log := strings.Join(s.notices, "\n"); !regexp.MustCompile("(?s)" + want).MatchString(log) {
			t.Errorf("%s\nlogs:\n%s", statements, log)
		}
	}
}

func TestTheLogTellsOfAJobThatRunsAgain(t *testing.T) {
	s := newShell(t, onMapReduce+"set mapred.max.split.size=1600")
	s.Unreliable = true
	s.run(report)
	const want = `(?s)Launching Job 1 out of 2
.*Ended Job = job_2_failed with errors, so it runs again
Launching Job 2 out of 3
.*Ended Job = job_2
Launching Job 3 out of 3
.*Launching Job 4 out of 4
.*Stage-Stage-2: Map: 3  Reduce: 1 +FAIL
Stage-Stage-2: [^\n]* SUCCESS`
	if log := strings.Join(s.notices, "\n"); !regexp.MustCompile(want).MatchString(log) {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestAnEngineSeesNoSecret(t *testing.T) { eachEngine(t, anEngineSeesNoSecret) }

func anEngineSeesNoSecret(t *testing.T, engine string) {
	s := newShell(t, engine+"set fs.s3a.secret.key=hush-one; set my.password=hush-two")
	s.run("select 'password=hush-three', count(*) from t")
	batches := s.Batches()
	for _, batch := range batches {
		seen := []byte(batch.Name)
		for _, v := range batch.Vertices {
			seen = slices.Concat(seen, v.Shared, v.Tasks[0].Input)
		}
		if bytes.Contains(seen, []byte("hush-")) {
			t.Errorf("%s has a secret", batch.Name)
		}
	}
	if len(batches) == 0 {
		t.Error("nothing was submitted")
	}
}

func TestARemoteSessionChoosesNoProgram(t *testing.T) {
	s := newShell(t, "")
	engine, err := session.Open(session.Config{
		Settings: settings.Values{"hivesh.cluster": "true", "mapreduce.map.java.opts": "-Dsite"}, Warehouse: t.TempDir(), Clusters: s.Cluster,
	})
	must(t, err)
	defer func() { must(t, engine.Close()) }()
	remote := &shell{Cluster: s.Cluster, t: t, session: engine.NewSession(session.Options{Restrictions: &session.Restrictions{}})}
	remote.run(`set mapreduce.map.java.opts=-javaagent:mine.jar; set mapreduce.map.env=LD_PRELOAD=mine.so; set mapred.job.queue.name=night;
		select n from (select explode(array(2, 1)) n) e order by n`)
	must(t, remote.session.Close())
	got := s.Batches()[0].Settings
	if got["mapreduce.map.java.opts"] != "-Dsite" || got["mapreduce.map.env"] != "" || got["mapreduce.job.queuename"] != "night" {
		t.Errorf("the job has %v", got)
	}
}
