package iceberg_test

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
	"github.com/hivesh/hivesh/runtime/table/iceberg/manifest"
	"github.com/hivesh/hivesh/runtime/table/iceberg/metadata"
)

// shell is a session on a warehouse of its own. It shares no lock with another, as if that were another engine.
type shell struct {
	testing.TB
	session *session.Session
	rows    []string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newShell(t testing.TB) *shell {
	engine := must(session.Open(session.Config{Warehouse: t.TempDir(), Throwaway: true}))
	t.Cleanup(func() { _ = engine.Close() })
	return &shell{TB: t, session: engine.NewSession(session.Options{})}
}

func (*shell) Begin(session.Result) error       { return nil }
func (*shell) Raw() io.Writer                   { return io.Discard }
func (*shell) Notify(session.Notice)            {}
func (*shell) Progress([]session.StageProgress) {}

func (s *shell) Rows(batch *vector.Batch) error {
	for row := range batch.Len {
		s.rows = append(s.rows, strings.Join(lists.Map(batch.Columns, func(v *vector.Vector) string { return v.Value(row).String() }), ","))
	}
	return nil
}

// try gives a script's rows in sorted order.
func (s *shell) try(format string, args ...any) (string, error) {
	s.rows = nil
	for statement, err := range script.Read(strings.NewReader(fmt.Sprintf(format, args...))) {
		if _, err = s.session.Execute(s.Context(), must(statement, err), s); err != nil {
			return "", err
		}
	}
	slices.Sort(s.rows)
	return strings.Join(s.rows, " "), nil
}

func (s *shell) want(rows, format string, args ...any) {
	s.Helper()
	if got, err := s.try(format, args...); err != nil || got != rows {
		s.Fatalf("%s: got %q and %v, want %q", fmt.Sprintf(format, args...), got, err, rows)
	}
}

func (s *shell) refuses(message, format string, args ...any) {
	s.Helper()
	if _, err := s.try(format, args...); err == nil || !strings.Contains(err.Error(), message) {
		s.Fatalf("%s: got %v, want %q", fmt.Sprintf(format, args...), err, message)
	}
}

// create makes a table that is in no catalog, and returns its folder.
func (s *shell) create(name, columns string) string {
	dir := s.TempDir()
	s.want("", "create external table %s %s stored by iceberg location '%s' tblproperties ('iceberg.catalog'='location_based_table')", name, columns, dir)
	return dir
}

// edit writes a table's next metadata file, as another engine would.
func edit(dir string, change func(*metadata.Table)) {
	file := must(metadata.Latest(storage.Local{}, dir))
	meta := must(metadata.Parse(must(os.ReadFile(file))))
	change(meta)
	must(0, os.WriteFile(fmt.Sprintf("%s/metadata/v%d.metadata.json", dir, metadata.VersionOf(file)+1), must(meta.Encode()), 0o666))
}

func TestEqualityDeletesApplyToOlderRows(t *testing.T) {
	s := newShell(t)
	dir, keys := s.create("t", "(id int, word string)"), s.create("keys", "(id int)")
	s.want("", "insert into t values (1, 'a'), (2, 'b'), (null, 'c'), (4, 'd'); insert into keys values (2), (null)")
	file := must(os.Stat(must(filepath.Glob(keys + "/data/*"))[0]))
	edit(dir, func(meta *metadata.Table) {
		head := meta.Head(metadata.Main)
		meta.LastSequence++
		next := &metadata.Snapshot{ID: 7, Sequence: meta.LastSequence, Parent: &head.ID, Time: head.Time, ManifestList: dir + "/metadata/list.avro"}
		m, data, err := manifest.Encode(meta, next, meta.CurrentSpec().Bind(), []*manifest.Entry{{Status: manifest.Added, File: manifest.File{
			Content: manifest.EqualityDeletes, Path: keys + "/data/" + file.Name(), Format: "PARQUET", Size: file.Size(), Records: 2, EqualityIDs: []int64{1},
		}}})
		m.Path = dir + "/metadata/deletes.avro"
		all := append(must(manifest.ReadList(storage.Local{}, strings.TrimPrefix(head.ManifestList, "file://"))), m)
		must(0, cmp.Or(err, os.WriteFile(m.Path, data, 0o666), os.WriteFile(next.ManifestList, must(manifest.EncodeList(2, next, all)), 0o666)))
		meta.Snapshots = append(meta.Snapshots, next)
		meta.Move(metadata.Main, next, next.Time)
	})
	s.want("1,a 2,again 4,d", "insert into t values (2, 'again'); select * from t")
	s.want("4", "select id from '%s' where word > 'b'", dir)
	s.want("a again", "alter table t replace columns (word string); delete from t where word = 'd'; select * from t")
	s.want("0 a again", "alter table t compact 'major'; select * from t; select count(*) from default.t.delete_files")
}

func TestTablesOfIcebergsOwnLibrary(t *testing.T) {
	s, archive, dir := newShell(t), must(zip.OpenReader("testdata/java.zip")), t.TempDir()
	must(0, cmp.Or(os.CopyFS(dir, archive), archive.Close()))
	s.want("1,2,new 1,4,d 1,NULL,c 2,2,b 2,4,d 3,2,b 3,NULL,c", "select k, id, word from '%s/equality'", dir)
	s.want("7", "select count(*) from '%s/equality'", dir)
	s.want("2,b,1,none 4,d,1,none", "select * from '%s/vectors'", dir)
}

func TestVersion3IsReadButNotWritten(t *testing.T) {
	s := newShell(t)
	dir := s.create("t", "(id int, s struct<a:int>)")
	s.want("", "insert into t values (1, named_struct('a', 1)); alter table t change s s struct<a:int,b:int>; alter table t add columns (d date, v int);"+
		"insert into t (id) values (2)")
	edit(dir, func(meta *metadata.Table) {
		fields := meta.CurrentSchema().Fields
		meta.Version, fields[1].Type.Fields[1].Initial, fields[2].Initial, fields[3].Type.Name = 3, []byte("5"), []byte(`"2020-02-02"`), "variant"
	})
	s.want(`1,{"a":1,"b":5},2020-02-02 2,NULL,NULL`, "select id, s, d from t")
	s.want("1", "select id from t where d = date '2020-02-02'")
	s.refuses("Iceberg type variant", "select * from t")
	s.refuses("can be read but not written", "delete from t")
	edit(dir, func(meta *metadata.Table) { meta.Version = 4 })
	s.refuses("version 4", "select id from t")
}

func TestSkippingHidesNoRow(t *testing.T) {
	s, random := newShell(t), rand.New(rand.NewPCG(1, 2))
	pick := func(all ...string) string { return all[random.IntN(len(all))] }
	values := map[string][]string{
		"n": {"-2147483648", "-11", "0", "9", "2147483647"}, "x": {"cast('NaN' as double)", "-0.0D", "0.0D", "-1.5D", "7.0D"},
		"s":  {"''", "'a'", "'abcdefghijklmnopqrs'", "'abcdefghijklmnopz'", "'é'"},
		"ts": {"timestamp '1969-12-31 23:00:00.5'", "timestamp '1970-01-01 00:00:00'", "timestamp '2024-02-29 23:59:59.999999'"},
	}
	value := func(column string) string { return pick(append(values[column], "null")...) }
	s.want("", "create table t (n int, x double, s string, ts timestamp) stored by iceberg")
	for _, spec := range []string{"", "x, truncate(10, n)", "bucket(3, s), hour(ts)", "truncate(2, s), month(ts), bucket(2, n)", "n, s, ts"} {
		s.want("", "alter table t set partition spec (%s)", spec)
		for range 3 {
			row := func() string { return fmt.Sprintf("(%s, %s, %s, %s)", value("n"), value("x"), value("s"), value("ts")) }
			s.want("", "insert into t values %s, %s", row(), row())
		}
	}
	for range 150 {
		column := pick("n", "x", "s", "ts")
		term := column + pick(" is null", " is not null", " = "+value(column), " < "+value(column), " >= "+value(column), " <> "+value(column),
			" <= "+value(column), " in ("+value(column)+", "+value(column)+")")
		s.want(must(s.try("select count(if(%s, 1, null)) from t", term)), "select count(*) from t where %s", term)
	}
}

func TestTwoEnginesLoseNoCommit(t *testing.T) {
	shells := []*shell{newShell(t), newShell(t)}
	dir := shells[0].create("t", "(id int, n int)")
	shells[0].want("", "insert into t values (0, 0)")
	shells[1].want("", "create external table t stored by iceberg location '%s'", dir)
	const rounds = 10
	var updates [2]int
	var group sync.WaitGroup
	for i, s := range shells {
		group.Go(func() {
			for range rounds {
				_, insertErr := s.try("insert into t values (1, 1)")
				_, err := s.try("update t set n = n + 1 where id = 0")
				if insertErr != nil || err != nil && !strings.Contains(err.Error(), "another statement") {
					t.Error(insertErr, err)
				} else if err == nil {
					updates[i]++
				}
			}
		})
	}
	group.Wait()
	shells[0].want(fmt.Sprintf("0,1,%d 1,%d,%[2]d", updates[0]+updates[1], 2*rounds), "select id, count(*), sum(n) from t group by id")
}

const numbers = "(select pos from (select 1) one lateral view posexplode(split(space(%d - 1), ' ')) p as pos, s)"

// BenchmarkScan reads ten million rows from one set of Parquet files.
func BenchmarkScan(b *testing.B) {
	s := newShell(b)
	const columns = "(id bigint, kind string, amount double)"
	dir := s.create("berg", columns)
	s.want("", "insert into berg select a.pos * 1000L + b.pos, concat('kind ', b.pos), a.pos / 8 from "+numbers+" a cross join "+numbers+" b", 10_000, 1000)
	s.want("", "create external table plain %s stored as parquet location '%s/data'", columns, dir)
	scan := func(name, table string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(s.try("select count(*), sum(id), max(kind), sum(amount) from %s", table))
			}
		})
	}
	scan("plain", "plain")
	scan("iceberg", "berg")
	s.want("", "delete from berg where id %% 100 = 7")
	scan("after deletes", "berg")
}

// BenchmarkPlan finds one of 10,000 files, by its partition and by its bounds.
func BenchmarkPlan(b *testing.B) {
	s := newShell(b)
	s.want("", "create table t partitioned by spec (k) stored by iceberg as select pos k, pos id, 'text' word from "+numbers+" n", 10_000)
	for _, column := range []string{"k", "id"} {
		b.Run(column, func(b *testing.B) {
			for b.Loop() {
				s.want("text", "select word from t where %s = 4321", column)
			}
		})
	}
}
