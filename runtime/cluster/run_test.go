package cluster_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// twins returns a local shell, and one on a cluster that fails in every way that it may.
func twins(t *testing.T, engine, setUp string) (local, cluster *shell) {
	local, cluster = newShell(t, setUp), newShell(t, setUp+";"+engine)
	cluster.Unreliable = true
	return local, cluster
}

func TestRowsComeInTheSameOrder(t *testing.T) { eachEngine(t, rowsComeInTheSameOrder) }

func rowsComeInTheSameOrder(t *testing.T, engine string) {
	for _, setUp := range []string{"",
		"set hive.map.aggr=false; set hivesh.batch.rows=16; set hivesh.memory.limit=1", "set hive.groupby.skewindata=true"} {
		local, cluster := twins(t, engine, "set mapred.reduce.tasks=3;"+setUp)
		for _, query := range []string{
			"select n from t where k = 3",
			"select n from t limit 290, 20",
			"select n from (select n from t where k > 1 limit 200) first",
			"select n from t where n < 5 union all select k from d union all select n from t where n > 595",
			"select n from t order by k",
			"select n from t order by k desc limit 100",
			"select * from t distribute by s sort by k",
			"select * from t distribute by s",
			"select s, count(*), avg(n), percentile(n, 0.5) from t group by s",
			"select k, collect_list(n) from t group by k",
			"select k, collect_list(n) from (select * from t order by s) sorted group by k",
			"select k, count(distinct s), sum(n) from t group by k",
			"select count(distinct s) from t",
			"select k, s, count(*) from t where n < 0 group by k, s with rollup",
			"select k, s, count(*) from t group by k, s with rollup",
			"select count(*) from t group by if(k = 1, 0.0D, -0.0D), array(if(k = 2, 0.0D, -0.0D))",
			"select n, rand(7) from t where k = 0",
			"select n, rank() over (partition by k order by s) r from t order by n",
			"select name, count(n) from t full join d on t.k = d.k group by name",
			"set hive.ignore.mapjoin.hint=false; select /*+ mapjoin(d) */ name, count(n) from t right join d on t.k = d.k group by name",
			"select name, total from (select k, sum(n) total from t group by k) a join d on a.k = d.k order by name",
			"with a as (select k, sum(n) total from t group by k) select k from a where total = (select max(total) from a)",
		} {
			if got, want := cluster.run(query), local.run(query); got != want || len(cluster.Batches()) == 0 {
				t.Errorf("%s; %s\n got %q\nwant %q", setUp, query, got, want)
			}
		}
	}
}

func TestEachFileIsCommittedOnce(t *testing.T) { eachEngine(t, eachFileIsCommittedOnce) }

func eachFileIsCommittedOnce(t *testing.T, engine string) {
	const like = "create table o (n int, s string) "
	for _, statements := range []string{
		"create table o as select * from t",
		"set hive.merge.mapfiles=false; create table o as select * from t where n > 500",
		"set mapred.reduce.tasks=9; create table o as select k, count(*) c from t group by k",
		"create table o as select * from t where n < 0",
		like + "clustered by (s) sorted by (n) into 4 buckets; insert into o select n, s from t",
		like + "partitioned by (k int); insert into o partition (k) select n, s, k from t",
		like + "partitioned by (k int) clustered by (n) into 5 buckets; insert into o partition (k) select n, s, k from t where n < 12",
		like + "partitioned by (k int); from t insert into o partition (k = 1) select n, s insert into o partition (k = 2) select count(*), s group by s",
		"set mapred.reduce.tasks=2; insert overwrite local directory 'warehouse/o' select * from t cluster by n",
	} {
		local, cluster := twins(t, engine, "")
		local.run(statements)
		cluster.run(statements)
		if got, want := cluster.files("warehouse/o"), local.files("warehouse/o"); !maps.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", statements, got, want)
		}
		const counted = "show tblproperties o('numRows')"
		if got, err := cluster.try(counted); err == nil && got != local.run(counted) {
			t.Errorf("%s\ncounts %s rows", statements, got)
		}
	}
}

func TestSettingsDecideTheTasks(t *testing.T) {
	const join = "select count(*) from t join d on t.k = d.k"
	for statements, want := range map[string]string{
		"set mapred.reduce.tasks=5; select * from t cluster by k": "3 5",
		join: "1 3 1",
		"set hive.mapjoin.smalltable.filesize=1; set mapred.reduce.tasks=5;" + join:                                      "1 3 5 1",
		"set hive.groupby.skewindata=true; set mapred.reduce.tasks=5; select count(*) from (select distinct k from t) u": "3 5 5 1",
		"set hive.fetch.task.conversion=more; select * from t":                                                           "",
		"set hive.exec.mode.local.auto=true;" + join:                                                                     "",
		"set hive.exec.mode.local.auto=true; set hive.exec.mode.local.auto.inputbytes.max=100;" + join:                   "1 3 1",
	} {
		s := newShell(t, onSpark+"set mapred.max.split.size=1600")
		s.run(statements)
		var counts []string
		for _, stage := range s.Batches() {
			counts = append(counts, fmt.Sprint(len(stage.Vertices[0].Tasks)))
		}
		// Stages that need nothing of each other end in any order.
		slices.Sort(counts)
		if !slices.Equal(counts, slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("%s\nhas stages of %v tasks, not %s", statements, counts, want)
		}
	}
}

func TestAWrongQueryIsNotRetried(t *testing.T) { eachEngine(t, aWrongQueryIsNotRetried) }

func aWrongQueryIsNotRetried(t *testing.T, engine string) {
	s := newShell(t, "create table o (n int); insert into o values (1);"+engine)
	before := s.files("warehouse/o")
	_, err := s.try("insert overwrite table o select n from t where assert_true(n < 0) is null")
	if err == nil || !strings.Contains(err.Error(), "assertion failed") {
		t.Errorf("got %v", err)
	}
	if stages := s.Batches(); len(stages) != 1 || stages[0].Attempts != 1 {
		t.Errorf("ran %v", stages)
	}
	if after := s.files("warehouse/o"); !maps.Equal(before, after) {
		t.Errorf("the table holds %q", after)
	}
}

func TestDynamicPartitionsAreLimitedAcrossTasks(t *testing.T) {
	s := newShell(t,
		"create table o (n int) partitioned by (p int); set hive.merge.mapfiles=false; set hive.exec.max.dynamic.partitions=5;"+onSpark)
	_, err := s.try("insert into o partition (p) select n, n div 100 from t")
	if err == nil || !strings.Contains(err.Error(), "hive.exec.max.dynamic.partitions is 5") || s.run("show partitions o") != "" {
		t.Errorf("got %v", err)
	}
}

func TestCountersAddUpOnce(t *testing.T) { eachEngine(t, countersAddUpOnce) }

func countersAddUpOnce(t *testing.T, engine string) {
	local, cluster := twins(t, engine, "set mapred.reduce.tasks=3")
	counters := regexp.MustCompile(`Actual: rows: \d+|Read: files: \d+ bytes: \d+|Rows per reducer:(\n.*){3}`)
	const query = "explain analyze select s, count(*) from t left join d on t.k = d.k where n > 10 group by s order by s"
	got, want := counters.FindAllString(cluster.run(query), -1), counters.FindAllString(local.run(query), -1)
	if !slices.Equal(got, want) || len(want) < 10 {
		t.Errorf(" got %q\nwant %q", got, want)
	}
	log, failed := strings.Join(cluster.notices, "\n"), 0
	if engine == onMapReduce {
		failed = 2 // the stand-in submits each job twice
	}
	if strings.Count(log, "with errors") != failed || engine != onTez && strings.Count(log, "Ended Job") != 2+failed {
		t.Errorf("the log is\n%s", log)
	}
}

func TestAJoinByBucketsNoticesAMisfiledRow(t *testing.T) {
	eachEngine(t, aJoinByBucketsNoticesAMisfiledRow)
}

func aJoinByBucketsNoticesAMisfiledRow(t *testing.T, engine string) {
	s := newShell(t, `create table a (k int) clustered by (k) into 2 buckets tblproperties ('bucketing_version'='1');
		create table b like a; insert into a values (1), (3); insert into b values (1), (2);
		set hive.optimize.bucketmapjoin=true;`+engine)
	const join = "select a.k from a join b on a.k = b.k order by a.k"
	if got := s.run(join); got != "1" || strings.Contains(s.run("explain analyze "+join), "ran as a map join") {
		t.Errorf("got %q by buckets", got)
	}
	must(t, os.WriteFile(filepath.Join(s.home, "warehouse/b/000000_0"), []byte("2\n3\n"), 0o666))
	if got := s.run(join); got != "1\n3" || !strings.Contains(s.run("explain analyze "+join), "ran as a map join") {
		t.Errorf("got %q with a row in the wrong file", got)
	}
}

func TestAnAddedFileIsShippedAgainWhenItChanges(t *testing.T) {
	eachEngine(t, anAddedFileIsShippedAgainWhenItChanges)
}

func anAddedFileIsShippedAgainWhenItChanges(t *testing.T, engine string) {
	s := newShell(t, engine)
	for _, word := range []string{"first", "the second"} {
		must(t, os.WriteFile(filepath.Join(s.home, "say.sh"), []byte("#!/bin/sh\ncat >/dev/null; echo "+word), 0o666))
		if got := s.run("add file say.sh; select transform(k) using 'say.sh' as said from d"); got != word {
			t.Errorf("got %q, not %q", got, word)
		}
	}
	if left, err := os.ReadDir(s.Dir); err != nil || len(left) != 2 {
		t.Errorf("the executor has %v: %v", left, err)
	}
}

func TestNoMasterIsToldOnce(t *testing.T) {
	s := newShell(t, "set hive.execution.engine=spark")
	got := s.run("select count(*) from t; select count(*) from d")
	if told := strings.Count(strings.Join(s.notices, "\n"), "spark.master is not set"); got != "600\n3" || told != 1 || len(s.Batches()) > 0 {
		t.Errorf("got %q, and was told %d times", got, told)
	}
}
