package session_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage/remote"
	"github.com/hivesh/hivesh/catalog/storage/s3/s3test"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

// inBucket opens a warehouse at s3a://b/warehouse, which repeats no request.
func inBucket(t *testing.T) (*s3test.Bucket, *site, *session.Session) {
	bucket, s := s3test.New(t), &site{T: t}
	t.Setenv("HOME", t.TempDir())
	values := settings.Values{settings.DefaultFS.Name: "s3a://b"}
	maps.Copy(values, bucket.Settings())
	values[settings.S3Retries.Name] = "0"
	engine, err := session.Open(session.Config{Warehouse: "s3a://b/warehouse", Settings: values})
	s.must(err)
	t.Cleanup(func() { s.must(engine.Close()) })
	return bucket, s, engine.NewSession(session.Options{})
}

// A cluster tries a task again only if its error still tells of the outage.
func TestOutageReachesTheStatementsError(t *testing.T) {
	const changed = "; update t set b = 'z' where a = 1"
	for kind, more := range map[string]string{
		"stored as textfile": "", "stored as sequencefile": "", "stored as rcfile": "", "stored as avro": "", "stored as parquet": "",
		"stored as orc tblproperties ('transactional'='true')":   changed,
		"stored by iceberg tblproperties ('format-version'='2')": changed,
	} {
		t.Run(kind, func(t *testing.T) {
			bucket, s, in := inBucket(t)
			_, err := s.run(in, "create table t (a int, b string) "+kind+"; insert into t values (1, 'x'), (2, 'y')"+more)
			s.must(err)
			for _, c := range []struct{ method, statement string }{
				{http.MethodGet, "select x.a, max(y.b) from t x join t y on x.a = y.a group by x.a order by 1"},
				{http.MethodPut, "insert into t select a + 2, b from t"},
			} {
				for nth := int32(1); ; nth++ {
					var seen atomic.Int32
					bucket.Intercept(func(r s3test.Request) int {
						isFile := r.Key != "" && !strings.HasSuffix(r.Key, "/") && !r.IsCopy()
						if r.Method == c.method && isFile && seen.Add(1) >= nth {
							return http.StatusServiceUnavailable
						}
						return 0
					})
					_, err := s.run(in, c.statement)
					if err == nil && nth > 1 {
						break
					}
					if !remote.Transient(err) {
						t.Fatalf("%s %d fails, and the error is: %v", c.method, nth, err)
					}
				}
			}
		})
	}
}

// Only one request fails, so a statement that passed over it would go on with a wrong belief about a file.
func TestOneFailedReadSaysNothingOfAFile(t *testing.T) {
	const root = "s3a://b/warehouse/"
	const writes = "create transactional table t (n int) stored as orc; insert into t values (1); insert into t values (2);"
	for name, c := range map[string]struct{ setup, query string }{
		"its format": {"create table t stored as parquet as select 7 n", "select n from '" + root + "t/000000_0'"},
		"whether its compaction finished": {
			writes + "dfs -cp " + root + "t/delta_0000001_0000001_0000 " + root + "t/base_0000002_v0000042",
			"select sum(n) from t",
		},
	} {
		t.Run(name, func(t *testing.T) {
			bucket, s, in := inBucket(t)
			_, err := s.run(in, c.setup)
			s.must(err)
			want, err := s.run(in, c.query)
			s.must(err)
			failEachRead(bucket, func(nth int32) {
				got, err := s.run(in, c.query)
				if err == nil && !slices.Equal(got, want) || err != nil && !strings.Contains(err.Error(), "S3 answers") {
					t.Errorf("request %d fails, and the query gives %v, %v; want %v", nth, got, err, want)
				}
			})
		})
	}
	t.Run("whether it has records to print", func(t *testing.T) {
		bucket, s, in := inBucket(t)
		_, err := s.run(in, "create table t stored as avro as select 7 n")
		s.must(err)
		failEachRead(bucket, func(nth int32) {
			var out strings.Builder
			err := in.DFS(t.Context(), []string{"-text", root + "t/000000_0"}, nil, &out)
			if err == nil && out.String() != `{"n":{"int":7}}`+"\n" {
				t.Errorf("request %d fails, and dfs -text prints %q", nth, out.String())
			}
		})
	})
	t.Run("whether it holds events", func(t *testing.T) {
		bucket, s, in := inBucket(t)
		_, err := s.run(in, writes+"create table plain (n int) stored as orc")
		s.must(err)
		failEachRead(bucket, func(nth int32) {
			if _, err := s.run(in, "load data inpath '"+root+"t/delta_0000001_0000001_0000' into table plain"); err == nil {
				t.Errorf("request %d fails, and a transactional table's file is loaded", nth)
			}
		})
	})
}

// failEachRead calls try with its first read failing, then its second, and so on until it meets no failure.
func failEachRead(bucket *s3test.Bucket, try func(nth int32)) {
	for nth, reached := int32(1), true; reached; nth++ {
		var seen atomic.Int32
		bucket.Intercept(func(r s3test.Request) int {
			if r.Method == http.MethodGet && seen.Add(1) == nth {
				return http.StatusServiceUnavailable
			}
			return 0
		})
		try(nth)
		reached = seen.Load() >= nth
	}
}
