package btview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
	"github.com/bough/bough/internal/view/viewer"
)

const defaultKeep = 10_000

// WatchOption sets up the watching of one instance.
type WatchOption func(*watch)

// Keep sets how many of the instance's last ticks can be looked at. The default is 10,000.
func Keep(ticks int) WatchOption {
	return func(w *watch) { w.recorder = btrecord.NewRecorder(ticks) }
}

type watch struct {
	name     string
	serial   int             // its place in the list
	twins    int             // how many others asked for its name
	instance *bough.Instance // only to ask whether it is paused
	program  *bough.Program  // the one that the instance began with
	recorder *btrecord.Recorder
	debugger *debugger // nil unless the program allows it
	controls Controls
	stopped  atomic.Bool
	keys     viewer.Keys
	pulse    pulse
}

// Watch shows an instance under a name, which gets a number if it is taken. Like
// [bough.Instance.Listen], call it before the instance runs or between its ticks.
//
// The viewer keeps the instance's ticks, also after it finishes, until stop is
// called. Any goroutine may call stop.
func (v *Viewer) Watch(name string, m *bough.Instance, options ...WatchOption) (stop func()) {
	w := &watch{instance: m, program: m.Program(), recorder: btrecord.NewRecorder(defaultKeep)}
	for _, option := range options {
		option(w)
	}
	var unlisten func()
	unlisten = m.Listen(func(trace *bough.Trace) {
		if w.stopped.Load() {
			unlisten()
			return
		}
		w.recorder.Record(trace)
		if w.debugger != nil {
			w.debugger.observe(trace)
		}
	})
	v.add(cmp.Or(plain.Text(name), "instance"), w)
	return func() { v.remove(w) }
}

func (v *Viewer) add(name string, w *watch) {
	v.mu.Lock()
	defer v.mu.Unlock()
	w.name = name
	for v.byName[w.name] != nil {
		v.byName[name].twins++
		w.name = fmt.Sprintf("%s (%d)", name, v.byName[name].twins+1)
	}
	v.added++
	v.byName[w.name], w.serial = w, v.added
}

func (v *Viewer) remove(w *watch) {
	if w.stopped.Swap(true) {
		return
	}
	v.mu.Lock()
	delete(v.byName, w.name)
	v.mu.Unlock()
	if w.debugger != nil {
		w.debugger.release()
	}
}

// find takes no name for that of the only instance.
func (v *Viewer) find(name string) *watch {
	v.mu.Lock()
	defer v.mu.Unlock()
	if name == "" && len(v.byName) == 1 {
		return slices.Collect(maps.Values(v.byName))[0]
	}
	return v.byName[name]
}

// watches lists the instances in the order that they came.
func (v *Viewer) watches() []*watch {
	v.mu.Lock()
	watches := slices.Collect(maps.Values(v.byName))
	v.mu.Unlock()
	slices.SortFunc(watches, func(a, b *watch) int { return a.serial - b.serial })
	return watches
}

func (w *watch) run() viewer.Run {
	run := viewer.Run{Name: w.name, Recording: w.recorder.Recording(), Tree: render.OfProgram(w.program), Keys: &w.keys, Paused: w.instance.IsPaused()}
	run.Health, run.Controls = w.health(run), w.controls.allowed()
	if w.debugger != nil {
		run.Debugger = &viewer.Debugger{Breaks: w.debugger.breaks.keys(), Off: w.debugger.refusal() != nil}
	}
	return run
}
