package bough_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
)

// Actions that take real time, or have hooks, for tests of the handover and of hosts.

const braking = 200 * time.Millisecond

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func drain(items chan string) string {
	var all []string
	for len(items) > 0 {
		all = append(all, <-items)
	}
	return strings.Join(all, " ")
}

// journal makes goroutine actions that note when they begin and end.
type journal struct {
	began time.Time
	notes chan string
}

func newJournal() *journal { return &journal{time.Now(), make(chan string, 100)} }

func (j *journal) note(what string) {
	j.notes <- fmt.Sprint(what, "@", time.Since(j.began).Milliseconds())
}

func (j *journal) action(name string, length, brake time.Duration) *bough.Node {
	return bough.Go(name, func(_ *world, ctx context.Context) error {
		j.note("+" + name)
		defer j.note("-" + name)
		if sleep(ctx, length) != nil {
			time.Sleep(brake)
		}
		return nil
	})
}

func alarmed(then, otherwise *bough.Node) *bough.Node {
	return bough.ReactiveFallback(bough.ReactiveSequence(bough.ScriptCondition("isSet(alarm)"), then), otherwise)
}

// runWithAlarm runs a tree, and sets the entry "alarm" after a second.
func runWithAlarm(t *testing.T, root *bough.Node, options ...bough.Option) (bough.Status, error) {
	runner := bough.NewRunner(compile(t, root).New(nil, options...))
	time.AfterFunc(time.Second, func() { runner.Set("alarm", true) })
	return runner.Run(t.Context())
}

// walk is a polled action with every hook.
type walk struct{ steps bough.State[int] }

func (walk) Start(_ bough.Tick, w *world)  { w.log = append(w.log, "start") }
func (walk) Halt(_ bough.Tick, w *world)   { w.log = append(w.log, "halt") }
func (walk) Pause(_ bough.Tick, w *world)  { w.log = append(w.log, "pause") }
func (walk) Resume(_ bough.Tick, w *world) { w.log = append(w.log, "resume") }

func (a walk) Tick(t bough.Tick, w *world) bough.Status {
	*a.steps.Of(t)++
	w.log = append(w.log, fmt.Sprint("step ", *a.steps.Of(t)))
	return bough.Running
}

// move commands a motor as it starts, and stops it when it is halted.
type move struct{ to string }

func (m move) Tick(t bough.Tick, w *world) bough.Status {
	if t.Starting() {
		w.log = append(w.log, "go:"+m.to)
	}
	return bough.Running
}

func (move) Halt(_ bough.Tick, w *world) { w.log = append(w.log, "stop") }

// instant is an action with no halt hook.
func instant(name, script string) *bough.Node {
	return bough.Do(name, func(w *world) error {
		if w.play(name, script) != bough.Success {
			return errors.New("no luck")
		}
		return nil
	})
}

func (j *journal) instant(name string) *bough.Node {
	return bough.Do(name, func(*world) error { j.note(name); return nil })
}

func guarded(action, cleanup *bough.Node) *bough.Node {
	return bough.TryCatch(action, cleanup).With("catch_on_halt", true)
}
