// Package btview shows a program's live instances in a browser: each tree by
// status, a timeline of its last ticks, its blackboard, and why each node did what it did.
//
//	viewer := btview.New()
//	http.Handle("/bough/", viewer)
//	viewer.Watch("robot", instance)
//
// The page is embedded and fetches nothing from the network. Ticks never wait for a browser.
package btview

import (
	"cmp"
	"fmt"
	"net/http"
	"sync"

	"github.com/bough/bough/internal/view/viewer"
)

// Viewer is the [http.Handler] of the page. Mount it under any prefix, stripped or not.
// Its methods may be called from any goroutine.
type Viewer struct {
	access  viewer.Access
	handler http.Handler

	mu     sync.Mutex
	byName map[string]*watch
	added  int
}

// Option sets up a [Viewer].
type Option func(*Viewer)

// AllowRemote opens the viewer to other machines, which reach it by the server's IP
// address or by one of the given host names. The viewer has no login: put it behind
// yours, or on a network that you trust.
func AllowRemote(hosts ...string) Option {
	return func(v *Viewer) {
		v.access.Remote, v.access.Hosts = true, append(v.access.Hosts, hosts...)
	}
}

// New makes a viewer. It answers only browsers on this machine, at localhost or a
// loopback address, whatever address the server listens on.
func New(options ...Option) *Viewer {
	v := &Viewer{byName: map[string]*watch{}}
	for _, option := range options {
		option(v)
	}
	v.handler = viewer.New(viewer.Source{
		Scene: v.scene,
		Commands: v.withOperatorCalls(map[string]func(viewer.Request) (any, error){
			"pause":  v.debug(func(d *debugger, _ viewer.Request) error { return d.command(d.pause) }),
			"resume": v.debug(func(d *debugger, _ viewer.Request) error { return d.command(d.resume) }),
			"step":   v.debug(func(d *debugger, _ viewer.Request) error { return d.command(d.step) }),
			"break":  v.debug(func(d *debugger, q viewer.Request) error { return d.breaks.set(q.Node, q.On) }),
		}),
	}, v.access)
	return v
}

// ServeHTTP serves the page.
func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) { v.handler.ServeHTTP(w, r) }

func (v *Viewer) scene(choice string) viewer.Scene {
	scene := viewer.Scene{Mode: viewer.Live}
	for _, w := range v.watches() {
		choice = cmp.Or(choice, w.name)
		scene.Choices = append(scene.Choices, w.name)
		if w.name == choice {
			scene.Runs, scene.Version = []viewer.Run{w.run()}, int(w.recorder.End())
		}
		if w.debugger != nil {
			w.debugger.addTo(&scene, w.name, w.name == choice)
		}
	}
	return scene
}

func (v *Viewer) debug(act func(*debugger, viewer.Request) error) func(viewer.Request) (any, error) {
	return func(q viewer.Request) (any, error) {
		w := v.find(q.Run)
		if w == nil || w.debugger == nil {
			return nil, fmt.Errorf("the program does not allow %q to be paused", q.Run)
		}
		return nil, act(w.debugger, q)
	}
}
