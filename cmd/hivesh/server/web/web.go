// Package web is the page of hivesh serve, and the JSON calls that it makes. Those calls are no supported API.
//
// The page is plain HTML, CSS and JavaScript modules, embedded as they are written. Any other page in the user's
// browser can send requests here, so each is checked for its Host, against DNS rebinding, and for its origin.
// Data reaches the page only as text nodes, and the page's policy makes the browser refuse any other way.
package web

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/cmd/hivesh/server/access"
	"github.com/hivesh/hivesh/cmd/hivesh/server/service"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/settings"
)

//go:embed static
var static embed.FS

var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"X-Content-Type-Options":       "nosniff",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"Cache-Control":                "no-store",
}

// Config is what the operator chooses for the page.
type Config struct {
	Hosts []string // the names that it answers to, beside localhost and any IP address
	Jobs  string   // a folder of scripts whose lineage it draws, if any
}

// Server is an [http.Handler].
type Server struct {
	service *service.Service
	gate    *access.Gate
	config  Config
	routes  http.Handler

	rehearsing sync.Mutex

	mu   sync.Mutex
	tabs map[service.ID]*tab // by session
}

// New returns the page's server. The service must keep a history.
func New(sessions *service.Service, gate *access.Gate, config Config) *Server {
	config.Hosts = append([]string{"localhost"}, config.Hosts...)
	s := &Server{service: sessions, gate: gate, config: config, tabs: map[service.ID]*tab{}}
	mux := http.NewServeMux()
	files, _ := fs.Sub(static, "static") // fails only for a wrong name
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /api/about", answer(s.about))
	mux.Handle("GET /api/lineage", answer(s.lineage))
	mux.Handle("GET /api/databases", answer(s.databases))
	mux.Handle("GET /api/table", answer(s.table))
	mux.Handle("GET /api/history", answer(s.history))
	mux.Handle("GET /api/history/{id}", answer(s.text))
	mux.Handle("GET /api/queries", answer(s.underway))
	mux.Handle("GET /api/queries/{id}", answer(s.status))
	mux.Handle("POST /api/queries/{id}/cancel", answer(s.cancel))
	mux.Handle("GET /api/queries/{id}/rows", answer(s.rows))
	mux.Handle("GET /api/queries/{id}/cell", answer(s.wholeCell))
	mux.Handle("GET /api/queries/{id}/kept", answer(s.checkDownload))
	mux.Handle("POST /api/sessions", answer(s.openTab))
	mux.Handle("GET /api/sessions/{session}", answer(s.describeTab))
	mux.Handle("POST /api/sessions/{session}/attend", answer(s.attend))
	mux.Handle("POST /api/sessions/{session}/leave", answer(s.leave))
	mux.Handle("POST /api/sessions/{session}/queries", answer(s.start))
	mux.HandleFunc("GET /api/sessions/{session}/queries/{id}/csv", s.download)
	mux.Handle("POST /api/redact", answer(redact))
	s.routes = http.NewCrossOriginProtection().Handler(mux)
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range headers {
		w.Header().Set(name, value)
	}
	if !s.answersTo((&url.URL{Host: r.Host}).Hostname()) {
		http.Error(w, "this server does not go by that name: give it with --allow-host", http.StatusForbidden)
	} else if _, ok := s.gate.AdmitRequest(w, r); ok {
		s.routes.ServeHTTP(w, r)
	}
}

func (s *Server) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || slices.ContainsFunc(s.config.Hosts, func(own string) bool { return own != "" && strings.EqualFold(own, host) })
}

// user is who made a request that has been admitted.
func (s *Server) user(r *http.Request) string {
	if user, _, _ := r.BasicAuth(); s.gate.Passwords != nil {
		return user
	}
	return "anonymous"
}

type aboutView struct {
	User string `json:"user"`
	Jobs string `json:"jobs"`
}

func (s *Server) about(r *http.Request) (aboutView, error) {
	return aboutView{s.user(r), s.config.Jobs}, nil
}

// statusError is an error with an HTTP status.
type statusError struct {
	status int
	error
}

func readJSON[T any](r *http.Request) (request T, err error) {
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, script.MaxStatementBytes)).Decode(&request); err != nil {
		return request, statusError{http.StatusBadRequest, err}
	}
	return request, nil
}

// answer makes a handler of a call. Its error goes to the page as text.
func answer[T any](call func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := call(r)
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(value) // the client has gone
	}
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if known, ok := errors.AsType[statusError](err); ok {
		status = known.status
	} else if errors.Is(err, service.ErrStopping) {
		status = http.StatusServiceUnavailable
	}
	http.Error(w, settings.Redact(err.Error()), status)
}
