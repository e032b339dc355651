package session_test

import (
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hivesh/hivesh/catalog/storage/remote"
	"github.com/hivesh/hivesh/catalog/storage/s3/s3test"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

// A cluster tries a task again only if its error still tells of the outage.
func TestOutageReachesTheStatementsError(t *testing.T) {
	const changed = "; update t set b = 'z' where a = 1"
	for kind, more := range map[string]string{
		"stored as textfile": "", "stored as sequencefile": "", "stored as rcfile": "", "stored as avro": "", "stored as parquet": "",
		"stored as orc tblproperties ('transactional'='true')":   changed,
		"stored by iceberg tblproperties ('format-version'='2')": changed,
	} {
		t.Run(kind, func(t *testing.T) {
			bucket, s := s3test.New(t), &site{T: t}
			t.Setenv("HOME", t.TempDir())
			values := settings.Values{settings.DefaultFS.Name: "s3a://b"}
			maps.Copy(values, bucket.Settings())
			values[settings.S3Retries.Name] = "0"
			engine, err := session.Open(session.Config{Warehouse: "s3a://b/warehouse", Settings: values})
			s.must(err)
			t.Cleanup(func() { s.must(engine.Close()) })
			in := engine.NewSession(session.Options{})
			_, err = s.run(in, "create table t (a int, b string) "+kind+"; insert into t values (1, 'x'), (2, 'y')"+more)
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
