package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/hivesh/hivesh/cmd/hivesh/server/hiveserver/hivetest"
)

// served is a real process of hivesh serve.
type served struct {
	testing.TB
	cmd     *exec.Cmd
	address string
	log     *bufio.Reader
}

func (s served) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func startServer(t testing.TB, warehouse string) served {
	s := served{TB: t, cmd: process(t, t.TempDir(), "serve", "--warehouse", warehouse,
		"--hiveconf", "hive.server2.thrift.port=0", "--hiveconf", "hive.server2.webui.port=0")}
	log, err := s.cmd.StderrPipe()
	s.check(err)
	s.check(s.cmd.Start())
	t.Cleanup(s.kill)
	s.log = bufio.NewReader(log)
	line, _ := s.log.ReadString('\n')
	s.address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line)
	if s.address == "" {
		t.Fatal(line)
	}
	return s
}

func (s served) kill() {
	_ = s.cmd.Process.Kill() // it may have ended
	_ = s.cmd.Wait()
}

func (s served) connect() *hivetest.Client {
	conn, err := net.Dial("tcp", s.address)
	s.check(err)
	s.Cleanup(func() { _ = conn.Close() })
	c, err := hivetest.SASL(conn, "ann", "")
	s.check(err)
	s.check(c.Open(s.Context(), hs2.TOpenSessionReq{}))
	return c
}

func (s served) want(c *hivetest.Client, sql, rows string) {
	s.Helper()
	if got, err := c.Query(s.Context(), sql); err != nil || got != rows {
		s.Errorf("%s\ngave %q (%v), want %q", sql, got, err, rows)
	}
}

// inShell runs statements in another process, and returns what they print.
func (s served) inShell(warehouse, statements string) string {
	out, err := process(s.TB, s.TempDir(), "-S", "--warehouse", warehouse, "-e", statements).CombinedOutput()
	if err != nil {
		s.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

// megabytes reads a figure of the process's memory, as Linux has it.
func (s served) megabytes(name string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		s.Skip("memory is measured only on Linux")
	}
	kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	s.check(err)
	return kilobytes / 1000
}

func TestServeSharesItsWarehouseAndDrains(t *testing.T) {
	warehouse := t.TempDir()
	s := startServer(t, warehouse)
	writer, reader := s.connect(), s.connect()
	s.inShell(warehouse, "create table t as select 1 n")
	s.want(reader, "lock table t shared", "")
	insert, err := writer.Start(t.Context(), "insert into t select n + 1 from t")
	s.check(err)

	s.check(s.cmd.Process.Signal(syscall.SIGTERM))
	for err == nil {
		_, err = reader.Query(t.Context(), "select 1")
	}
	if !strings.Contains(err.Error(), "the server is stopping") {
		t.Error(err)
	}
	s.check(reader.Close()) // which lets go of the lock
	_, err = writer.Text(t.Context(), insert)
	s.check(err)
	_, _ = io.Copy(io.Discard, s.log)
	s.check(s.cmd.Wait())
	if got := s.inShell(warehouse, "select sum(n) from t"); got != "3" {
		t.Errorf("the sum is %s", got)
	}
}

func TestServeSharesAnIcebergTable(t *testing.T) {
	warehouse := t.TempDir()
	s := startServer(t, warehouse)
	c := s.connect()
	s.want(c, "create table t partitioned by spec (n) stored by iceberg as select 1 n, 'a' word", "")
	s.inShell(warehouse, "alter table t create tag first; insert into t values (2, 'b')")
	s.want(c, "update t set word = 'c' where n = 2", "")
	s.want(c, "select count(*) from default.t.tag_first", "1")
	s.want(c, "select max(word) from t", "c")
	s.want(c, "select count(*) from default.t.snapshots", "3")
}

// numbers is a query for the numbers n from 0 up to a thousand times thousands.
func numbers(thousands int) string {
	return fmt.Sprintf(`(select 1000 * a + b n from (select posexplode(split(space(%d), ' ')) as (a, x)) t
		lateral view posexplode(split(space(999), ' ')) v as b, y) numbers`, thousands-1)
}

// BenchmarkServeStart runs from the start of the process until a session is open.
func BenchmarkServeStart(b *testing.B) {
	warehouse := b.TempDir()
	for b.Loop() {
		s := startServer(b, warehouse)
		s.connect()
		b.StopTimer()
		s.kill()
		b.StartTimer()
	}
}

// BenchmarkServeStream fetches ten million rows, and reports the server's peak memory and CPU time.
func BenchmarkServeStream(b *testing.B) {
	const thousands = 10_000
	warehouse := b.TempDir()
	s := startServer(b, warehouse)
	s.inShell(warehouse,
		"create table t as select n, n / 7 ratio, concat('customer number ', n) name, date_add('2000-01-01', n % 9000) day from "+
			numbers(thousands))
	c := s.connect()
	for b.Loop() {
		op, err := c.Start(b.Context(), "select * from t")
		s.check(err)
		rows := 0
		s.check(c.Pages(b.Context(), op, func(page [][]string) {
			if page[2][0] != fmt.Sprint("customer number ", rows) {
				b.Fatalf("row %d is %s", rows, page[2][0])
			}
			rows += len(page[0])
		}))
		if rows != 1000*thousands {
			b.Fatalf("%d rows came", rows)
		}
	}
	b.ReportMetric(s.megabytes("VmHWM"), "peak-MB")
	s.kill()
	b.ReportMetric((s.cmd.ProcessState.UserTime()+s.cmd.ProcessState.SystemTime()).Seconds()/float64(b.N), "server-cpu-s/op")
}

// BenchmarkServeSessions keeps 50 sessions busy for a minute and checks every answer.
// It reports the server's mean memory in each quarter of that time.
func BenchmarkServeSessions(b *testing.B) {
	const sessions, quarter = 50, 15
	s := startServer(b, b.TempDir())
	s.want(s.connect(), "create table facts stored as orc as select n, n % 100 k from "+numbers(100), "")
	for b.Loop() {
		ctx, stop := context.WithCancel(b.Context())
		var all sync.WaitGroup
		var rounds atomic.Int64
		for i := range sessions {
			c := s.connect()
			all.Go(func() {
				for round := 0; ctx.Err() == nil && !b.Failed(); round++ {
					s.mixedRound(c, i, round%100)
					rounds.Add(1)
				}
			})
		}
		for q := range 4 {
			mean := 0.0
			for range quarter {
				time.Sleep(time.Second)
				mean += s.megabytes("VmRSS") / quarter
			}
			b.ReportMetric(mean, fmt.Sprintf("MB-quarter-%d", q+1))
		}
		stop()
		all.Wait()
		b.ReportMetric(float64(rounds.Load()), "rounds")
	}
}

// mixedRound runs ten statements whose answers depend on a key from 0 to 99, in a new session.
func (s served) mixedRound(c *hivetest.Client, user, key int) {
	own := fmt.Sprint("own", user)
	s.want(c, fmt.Sprint("set hivevar:k=", key), "")
	s.want(c, "select count(*), sum(n) from facts where k = ${k}", fmt.Sprint("1000|", 49_950_000+1000*key))
	s.want(c, "select k, max(n) m from facts group by k order by m limit ${k}, 1", fmt.Sprint(key, "|", 99_900+key))
	s.want(c, "create temporary table picked as select n from facts where k = ${k}", "")
	s.want(c, "select min(f.n), count(*) from facts f join picked p on f.n = p.n", fmt.Sprint(key, "|1000"))
	s.want(c, "create table "+own+" (n int, place int) stored as parquet", "")
	s.want(c, "insert into "+own+" select n, row_number() over (order by n desc) from picked", "")
	s.want(c, "select n from "+own+" where place = 1", fmt.Sprint(99_900+key))
	s.want(c, "drop table "+own+" purge", "")
	if _, err := c.Query(s.Context(), "select * from "+own); err == nil {
		s.Errorf("%s is still there", own)
	}
	_, err := hivetest.Check(c.CloseSession(s.Context(), &hs2.TCloseSessionReq{SessionHandle: c.Session}))
	if err == nil {
		err = c.Open(s.Context(), hs2.TOpenSessionReq{})
	}
	if err != nil {
		s.Error(err)
	}
}
