package randomsql

import (
	"cmp"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/cluster/standin"
	"github.com/hivesh/hivesh/runtime/session"
	_ "modernc.org/sqlite"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 2, "the number of seeds, each with its own tables")
)

const queriesPerSeed = 40

// weighed lets the rewrites that are meant for large inputs run on these.
const weighed = "hivesh.optimizer.min.input.size=0"

// These run a query's tasks as a cluster would.
const spark, master = "hive.execution.engine=spark", "spark.master=stand-in"

var configurations = [][]string{
	{},
	{weighed, "hive.new.job.grouping.set.cardinality=1"},
	{"hivesh.optimizer.enabled=false"},
	{"hive.optimize.ppd=false", "hive.map.aggr=false", "hivesh.plan.serialize=true", "hive.optimize.bucketmapjoin=true", weighed},
	{"hive.auto.convert.join=false", "hive.groupby.skewindata=true", "mapred.reduce.tasks=3", "hivesh.batch.rows=3"},
	{"hive.auto.convert.join=false", "hive.optimize.skewjoin=true", "hive.skewjoin.key=2", "hive.exec.parallel=true", weighed},
	{"hivesh.memory.limit=1", "hivesh.batch.rows=7", weighed},
	{spark, master, "mapred.reduce.tasks=3", "mapred.max.split.size=100", "hive.optimize.bucketmapjoin=true", weighed},
	{"hivesh.cluster=true", "mapred.reduce.tasks=2", "mapred.max.split.size=200", "hive.exec.parallel=true", weighed},
	{"hivesh.cluster=true", "hive.execution.engine=tez", "mapred.reduce.tasks=3", "mapred.max.split.size=200", weighed},
	{spark, master, "mapred.reduce.tasks=2", "hive.auto.convert.join=false",
		"hive.groupby.skewindata=true", "hive.optimize.skewjoin=true", "hive.skewjoin.key=2"},
}

func TestRandomQueries(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), tables: []string{"few", "some", "many", "parted"}}
			hive, oracle := createTables(t, g)
			for range queriesPerSeed {
				check(t, hive, oracle, g.statement())
			}
		})
	}
}

func check(t *testing.T, hive *session.Session, oracle *sql.DB, query string) {
	want, err := oracleRows(t, oracle, query)
	if strings.Contains(query, " with ") || strings.Contains(query, "lateral view") {
		// SQLite has no grouping sets or table functions, so the plainest plan is the reference.
		mustExecute(t, hive, "set hivesh.optimizer.enabled=false")
		mustExecute(t, hive, "set hive.groupby.skewindata=false")
		want, err = execute(t, hive, query)
	}
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	for _, configuration := range configurations {
		mustExecute(t, hive, "reset")
		mustExecute(t, hive, "set hivesh.plan.validate=true")
		for _, setting := range configuration {
			mustExecute(t, hive, "set "+setting)
		}
		got, err := execute(t, hive, query)
		if err != nil && strings.Contains(err.Error(), "not supported with skew in data") {
			continue // as in Hive
		}
		if err != nil || !slices.Equal(got, want) {
			const shown = 12
			t.Errorf("%s\nwith %v: %v\ngot %d: %q\nwant %d: %q", query, configuration, err,
				len(got), got[:min(len(got), shown)], len(want), want[:min(len(want), shown)])
			return
		}
	}
}

func newSession(t *testing.T) *session.Session {
	engine, err := session.Open(session.Config{Warehouse: t.TempDir(), Throwaway: true, Clusters: &standin.Cluster{}})
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	hive := engine.NewSession(session.Options{})
	t.Cleanup(func() { must(t, hive.Close()) })
	return hive
}

func createTables(t *testing.T, g *generator) (*session.Session, *sql.DB) {
	hive := newSession(t)
	oracle, err := sql.Open("sqlite", ":memory:")
	must(t, err)
	oracle.SetMaxOpenConns(1) // each connection would have its own database
	t.Cleanup(func() { must(t, oracle.Close()) })

	mustExecute(t, hive, "set hive.exec.dynamic.partition.mode=nonstrict")
	for i, rows := range []int{g.IntN(4), 7, 32, 12} {
		table := g.tables[i]
		create, partition := "create table "+table+" (a int, b int, s string, c int)", ""
		_, err := oracle.Exec(create)
		must(t, err)
		if table == "parted" {
			create, partition = "create table parted (a int, b int, s string) partitioned by (c int)", " partition (c)"
		}
		layout := g.pick("", "", " clustered by (a) sorted by (a) into 2 buckets") + g.pick("", " stored as orc", " stored as parquet")
		mustExecute(t, hive, create+layout)
		if rows == 0 {
			continue
		}
		values := " values " + g.rows(rows)
		t.Log(table, layout, values)
		mustExecute(t, hive, "insert into "+table+partition+values)
		_, err = oracle.Exec("insert into " + table + values)
		must(t, err)
	}
	return hive, oracle
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oracleRows(t *testing.T, oracle *sql.DB, query string) (lines []string, _ error) {
	rows, err := oracle.Query(strings.ReplaceAll(query, "<=>", "is"))
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		var values [4]sql.NullString
		must(t, rows.Scan(&values[0], &values[1], &values[2], &values[3]))
		line := ""
		for _, value := range values {
			line += cmp.Or(value.String, "NULL") + ","
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines, rows.Err()
}

func execute(t *testing.T, hive *session.Session, statement string) ([]string, error) {
	var c collector
	_, err := hive.Execute(t.Context(), script.Statement{Text: statement}, &c)
	slices.Sort(c.lines)
	return c.lines, err
}

func mustExecute(t *testing.T, hive *session.Session, statement string) {
	t.Helper()
	_, err := execute(t, hive, statement)
	must(t, err)
}

// collector is a client that keeps the rows.
type collector struct{ lines []string }

func (*collector) Begin(session.Result) error       { return nil }
func (*collector) Raw() io.Writer                   { return io.Discard }
func (*collector) Notify(session.Notice)            {}
func (*collector) Progress([]session.StageProgress) {}

func (c *collector) Rows(batch *vector.Batch) error {
	for row := range batch.Len {
		var line []byte
		for _, column := range batch.Columns {
			line = append(vector.AppendText(line, column, row), ',')
		}
		c.lines = append(c.lines, string(line))
	}
	return nil
}
