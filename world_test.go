package bough_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
)

// world is an agent whose leaves follow scripts, such as "RRS", by tick, and log what they do.
type world struct {
	tick int
	log  []string
}

const period = 100 * time.Millisecond

var statusOf = map[byte]bough.Status{'S': bough.Success, 'F': bough.Failure, 'R': bough.Running, 'K': bough.Skipped}

func (w *world) now() time.Time { return time.Time{}.Add(time.Duration(w.tick) * period) }

func (w *world) play(name, script string) bough.Status {
	letter := script[min(w.tick, len(script)-1)]
	w.log = append(w.log, name+":"+string(letter))
	if letter == 'P' {
		panic("boom")
	}
	return statusOf[letter]
}

func is(name, script string) *bough.Node {
	return bough.If(name, func(w *world) bool { return w.play(name, script) == bough.Success })
}

func act(name, script string) *bough.Node {
	return bough.Poll(name,
		func(w *world) bough.Status { return w.play(name, script) },
		func(w *world) { w.log = append(w.log, name+":halt") })
}

func (w *world) start(tree *bough.Tree[*world], options ...bough.Option) *bough.Instance {
	return tree.New(w, append(options, bough.WithClock(w.now))...)
}

// step ticks once, and returns a line such as "A:S B:R -> RUNNING".
func (w *world) step(m *bough.Instance) string {
	status, err := m.Tick()
	outcome := status.String()
	if err != nil {
		outcome = err.Error()
	}
	line := strings.TrimSpace(strings.Join(w.log, " ") + " -> " + outcome)
	w.log, w.tick = nil, w.tick+1
	return line
}

func compile(tb testing.TB, root *bough.Node, options ...bough.CompileOption) *bough.Tree[*world] {
	tb.Helper()
	tree, err := bough.Compile[*world](root, options...)
	check(tb, err)
	return tree
}

func start(tb testing.TB, root *bough.Node, options ...bough.Option) (*world, *bough.Instance) {
	tb.Helper()
	w := new(world)
	return w, w.start(compile(tb, root), options...)
}

func (w *world) expect(tb testing.TB, m *bough.Instance, lines ...string) {
	tb.Helper()
	for _, want := range lines {
		if got := w.step(m); got != want {
			tb.Fatalf("tick %d:\n got %s\nwant %s", w.tick, got, want)
		}
	}
}

func expect(tb testing.TB, root *bough.Node, lines ...string) *bough.Instance {
	tb.Helper()
	w, m := start(tb, root)
	w.expect(tb, m, lines...)
	return m
}

func entry(m *bough.Instance, name string) string {
	value, _ := m.Blackboard().Get(name)
	return fmt.Sprint(value)
}

func equal[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("got %v, want %v", got, want)
	}
}

func mentions(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Fatalf("the error does not mention %q:\n%v", part, err)
		}
	}
}
