package bough_test

import (
	"strings"
	"testing"

	"github.com/bough/bough"
)

// startWith is start, with some entries set. They alternate names and values.
func startWith(tb testing.TB, root *bough.Node, entries ...any) (*world, *bough.Instance) {
	tb.Helper()
	w, m := start(tb, root)
	for i := 0; i < len(entries); i += 2 {
		put(tb, m, entries[i].(string), entries[i+1])
	}
	return w, m
}

func put(tb testing.TB, m *bough.Instance, name string, value any) {
	tb.Helper()
	check(tb, m.Blackboard().Set(name, value))
}

// expectHalt halts the tree between ticks, and compares what its leaves log.
func (w *world) expectHalt(tb testing.TB, m *bough.Instance, want string) {
	tb.Helper()
	check(tb, m.Halt())
	equal(tb, strings.Join(w.log, " "), want)
	w.log = nil
}

// expectError ticks once, and wants an error with that text.
func (w *world) expectError(tb testing.TB, m *bough.Instance, text string) {
	tb.Helper()
	_, err := m.Tick()
	mentions(tb, err, text)
	w.log = nil
}

func expectRefused(tb testing.TB, root *bough.Node, text string) {
	tb.Helper()
	_, err := bough.Compile[*world](root)
	mentions(tb, err, text)
}

// wantsTickAtOnce reports whether a host is asked to tick again without waiting.
func wantsTickAtOnce(m *bough.Instance) bool {
	wait, ok := m.NextTick()
	return ok && wait == 0
}
