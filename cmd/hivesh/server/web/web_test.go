package web

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hivesh/hivesh/cmd/hivesh/server/service"
	"github.com/hivesh/hivesh/cmd/hivesh/server/service/servicetest"
)

// browser makes the page's calls as one user.
type browser struct {
	*testing.T
	server  *Server
	user    string
	session string // its path
}

func newBrowser(t *testing.T) *browser {
	sessions, gate := servicetest.New(t, nil)
	return &browser{T: t, server: New(sessions, gate, Config{Hosts: []string{"hive.example"}})}
}

func (b *browser) send(method, url, body string, header ...string) *httptest.ResponseRecorder {
	if strings.HasPrefix(url, "/") {
		url = "http://localhost:10002" + url
	}
	request, response := httptest.NewRequest(method, url, strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	if b.user != "" {
		request.SetBasicAuth(b.user, b.user+"-password")
	}
	b.server.ServeHTTP(response, request)
	return response
}

func (b *browser) want(method, url string, status int, text string) {
	b.Helper()
	if got := b.send(method, url, ""); got.Code != status || !strings.Contains(got.Body.String(), text) {
		b.Errorf("%s %s gave %d %s\nwant %d %s", method, url, got.Code, got.Body, status, text)
	}
}

func decode[T any](b *browser, response *httptest.ResponseRecorder) (value T) {
	b.Helper()
	if err := json.Unmarshal(response.Body.Bytes(), &value); err != nil {
		b.Fatalf("%d %s", response.Code, response.Body)
	}
	return value
}

// open starts a session.
func (b *browser) open(database string) {
	b.Helper()
	b.session = "/api/sessions/" + decode[tabView](b, b.send("POST", "/api/sessions", `{"database":"`+database+`"}`)).ID
}

// press is the request of a page that is up to date.
func (b *browser) press(mode mode, sql string) startRequest {
	b.Helper()
	if b.session == "" {
		b.open("")
	}
	seen := decode[tabView](b, b.send("GET", b.session, ""))
	return startRequest{Key: rand.Text(), After: seen.Key, Database: seen.Database, SQL: sql, Mode: mode}
}

func (b *browser) post(request startRequest) *httptest.ResponseRecorder {
	body, _ := json.Marshal(request)
	return b.send("POST", b.session+"/queries", string(body))
}

// start returns the query's path.
func (b *browser) start(mode mode, sql string) string {
	b.Helper()
	return "/api/queries/" + decode[started](b, b.post(b.press(mode, sql))).ID
}

func (b *browser) csv(query string) string {
	return b.session + strings.TrimPrefix(query, "/api") + "/csv"
}

func (b *browser) await(query string, want service.State) statusView {
	b.Helper()
	for {
		status := decode[statusView](b, b.send("GET", query, ""))
		if status.State == want {
			return status
		} else if status.State != service.Queued && status.State != service.Running {
			b.Fatalf("the query is %s: %s", status.State, status.Error)
		}
	}
}

func TestRunBrowseAndDownload(t *testing.T) {
	b := newBrowser(t)
	b.await(b.start("run", `create database d; use d; create table t (n bigint, s string) partitioned by (day string);
		insert into t partition (day='a') values (9007199254740993, '=1+1'), (-1, '<b>"a",'), (null, '')`), service.Finished)
	query := b.start("run", "select 'dropped'; select n, s from t")
	if status := b.await(query, service.Finished); *status.Rows != 3 {
		t.Errorf("the status is %+v", status)
	}
	b.want("GET", query+"/rows", http.StatusOK, `"rows":[["9007199254740993","=1+1"],["-1","\u003cb\u003e\"a\","],[null,""]]`)
	b.want("GET", b.csv(query), http.StatusOK, "n,s\n9007199254740993,'=1+1\n-1,\"<b>\"\"a\"\",\"\n,\"\"\n")
	b.want("GET", "/api/databases", http.StatusOK, `[{"name":"d","tables":["t"]},{"name":"default","tables":[]}]`)
	b.want("GET", "/api/table?database=d&table=t", http.StatusOK, `{"name":"day","type":"string","partition":true}],"partitions":["day=a"]`)
	b.want("GET", "/api/table?database=d&table=u", http.StatusNotFound, "no table d.u")
	b.await(b.start("run", "set fs.s3a.secret.key=sesame"), service.Failed)
	b.want("GET", "/api/history", http.StatusOK, `"opening":"set fs.s3a.secret.key=***"`)
	if got := decode[string](b, b.send("POST", "/api/redact", `{"text":"set hivevar:API_KEY=sesame; select 1"}`)); got != "set hivevar:API_KEY=***; select 1" {
		t.Errorf("the page would store %s", got)
	}
	b.want("GET", b.csv(query), http.StatusNotFound, "closed")
	b.want("GET", "/api/history", http.StatusOK, `select n, s from t","state":"finished"`)
}

func TestAnErrorShowsNoSecret(t *testing.T) {
	response := httptest.NewRecorder()
	fail(response, errors.New("cannot reach jdbc:mysql://db/hive?password=sesame"))
	if got := response.Body.String(); !strings.Contains(got, "password=***") {
		t.Errorf("the page gets %s", got)
	}
}

func TestPlans(t *testing.T) {
	b := newBrowser(t)
	b.await(b.start("run", "create table t as select 1 n"), service.Finished)
	b.want("GET", b.start("analyze", "set a=1; insert into t select n from t group by n")+"/rows", http.StatusOK, "Heaviest keys")
	b.want("GET", b.start("run", "select count(*) from t")+"/rows", http.StatusOK, `[["1"]]`)
	for _, mode := range []mode{"run", "explain"} {
		if status := b.await(b.start(mode, "use default; select nothing"), service.Failed); !strings.Contains(status.Error, "Line 1:20 ") {
			t.Errorf("%s gave %s", mode, status.Error)
		}
	}
	for _, body := range []string{`{"key":"k","mode":"explain","sql":"drop table t; select 1"}`,
		`{"key":"k","mode":"run","sql":"-- nothing"}`, `{"key":"k","sql":"select 1"}`, `{"mode":"run","sql":"select 1"}`, `[`} {
		if got := b.send("POST", b.session+"/queries", body); got.Code != http.StatusBadRequest {
			t.Errorf("%s gave %d", body, got.Code)
		}
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	b := newBrowser(t)
	for host, status := range map[string]int{
		"localhost": http.StatusOK, "127.0.0.1:1": http.StatusOK, "[::1]:1": http.StatusOK, "HIVE.example:443": http.StatusOK,
		"other.example": http.StatusForbidden, "localhost.other.example": http.StatusForbidden,
		"127.0.0.1.other.example": http.StatusForbidden,
	} {
		b.want("GET", "http://"+host+"/", status, "")
	}
	for _, header := range [][]string{{"Origin", "http://other.example"},
		{"Origin", "http://localhost:1"}, {"Origin", "null"}, {"Sec-Fetch-Site", "same-site"}} {
		if got := b.send("POST", "/api/sessions", "{}", header...); got.Code != http.StatusForbidden {
			t.Errorf("%s gave %d", header, got.Code)
		}
	}
	got := b.send("POST", "/api/sessions", "{}", "Origin", "http://localhost:10002")
	if got.Code != http.StatusOK || !strings.Contains(got.Header().Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("the page's own call gave %d %v", got.Code, got.Header())
	}
}

func TestUsersSeeOnlyTheirOwnQueries(t *testing.T) {
	stranger := newBrowser(t)
	stranger.run("select 'before there were passwords'")
	stranger.server.gate.Passwords, stranger.server.service.Authenticated = servicetest.Passwords(t, "ann", "bob"), true
	ann, bob := &browser{T: t, server: stranger.server, user: "ann"}, &browser{T: t, server: stranger.server, user: "bob"}
	stranger.want("GET", "/", http.StatusUnauthorized, "")
	query := ann.start("run", servicetest.Endless)
	bob.want("GET", "/api/queries", http.StatusOK, "[]")
	ann.want("GET", "/api/queries", http.StatusOK, `"user":"ann"`)
	bob.want("GET", query+"/rows", http.StatusNotFound, "")
	bob.want("POST", query+"/cancel", http.StatusNotFound, "")
	bob.want("GET", ann.session, http.StatusGone, "")
	bob.want("GET", bob.start("run", "select current_user()")+"/rows", http.StatusOK, `[["bob"]]`)
	ann.want("POST", query+"/cancel", http.StatusOK, "")
	ann.await(query, service.Cancelled)
	for _, b := range []*browser{ann, bob} {
		if entries := b.history(""); len(entries) != 1 || entries[0].User != b.user {
			t.Errorf("%s sees %+v", b.user, entries)
		}
	}
	bob.want("GET", "/api/history/"+ann.history("")[0].ID, http.StatusNotFound, "")
}
