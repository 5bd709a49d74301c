package viewer

import (
	"cmp"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/bough/bough/internal/view/render"
)

//go:embed page
var page embed.FS

// The system's own table may lack these, or be wrong.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
}

const maxRequest = 8 << 20

// queries are the calls about one run, whatever its source.
var queries = map[string]func(Run, Request) any{
	"tree":     func(r Run, q Request) any { return r.describe(r.treeAt(q.Tick)) },
	"picture":  Run.picture,
	"frame":    func(r Run, q Request) any { return r.frame(q.Tick) },
	"node":     func(r Run, q Request) any { return r.inspect(q.Tick, q.Node) },
	"timeline": func(r Run, q Request) any { return r.timeline(q) },
	"totals":   func(r Run, _ Request) any { return orEmpty(r.totals()) },
	"seek":     func(r Run, q Request) any { return r.seek(q) },
}

type server struct {
	source Source
	access Access
	boot   string
	began  time.Time
	keys   Keys // for runs that bring none
}

// New returns the handler of a source's page. It goes by the last part of a
// request's path alone, so it works under any prefix.
func New(source Source, access Access) http.Handler {
	return &server{source: source, access: access, boot: rand.Text(), began: time.Now()}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range securityHeaders {
		w.Header().Set(name, value)
	}
	if err := s.access.check(r); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	// The path as the browser has it, whatever was stripped on the way here.
	asked, _, _ := strings.Cut(r.RequestURI, "?")
	if asked == "" {
		asked = r.URL.EscapedPath()
	}
	switch _, name := path.Split(asked); {
	case name == "":
		serveFile(w, r, "index.html")
	case contentTypes[path.Ext(name)] != "":
		serveFile(w, r, name)
	case path.Ext(name) == ".api":
		s.serveCall(w, r, strings.TrimSuffix(name, ".api"))
	default:
		// The page's relative addresses need a slash after the prefix.
		w.Header().Set("Location", "./"+name+"/")
		w.WriteHeader(http.StatusTemporaryRedirect)
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	data, err := page.ReadFile("page/" + name)
	if name == "picture.css" {
		data, err = []byte(render.CSS), nil
	}
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	w.Write(data)
}

func (s *server) serveCall(w http.ResponseWriter, r *http.Request, name string) {
	// No form or link of another site can make such a request.
	if r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "a call is a POST of application/json", http.StatusMethodNotAllowed)
		return
	}
	answer, err := s.call(name, http.MaxBytesReader(w, r.Body, maxRequest))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(answer)
}

func (s *server) call(name string, body io.Reader) (any, error) {
	var request Request
	if err := json.NewDecoder(body).Decode(&request); err != nil {
		return nil, err
	}
	// A frozen program reads its requests when it thaws, long after the page gave up on them.
	now := time.Since(s.began).Milliseconds()
	if request.Until != 0 && now > request.Until {
		return nil, errors.New("the command came too late, and was not done")
	}
	if name == "clock" {
		return now, nil
	}
	if command := s.source.Commands[name]; command != nil {
		return command(request)
	}
	scene := s.source.Scene(request.Run)
	if name == "state" {
		return scene.state(s.boot), nil
	}
	query := queries[name]
	if query == nil {
		return nil, fmt.Errorf("there is no call %q", name)
	}
	for _, run := range scene.Runs {
		if run.Name == request.Run {
			run.Keys = cmp.Or(run.Keys, &s.keys)
			return query(run, request), nil
		}
	}
	return nil, fmt.Errorf("there is no run %q", request.Run)
}
