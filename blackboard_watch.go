package bough

import (
	"reflect"

	"github.com/bough/bough/internal/board"
)

// Watcher tells which entries of a blackboard have changed. Use it where the
// blackboard may be read, such as in a [Listener], and from one goroutine at a time.
type Watcher struct {
	blackboard *Blackboard
	seen       []board.Value
	changes    []Change
}

// Change is the new value of an entry.
type Change struct {
	Name  string
	Index int // the entry's number, from 0, in the order that entries were made

	value board.Value
}

// Watch returns a watcher that has seen none of the blackboard's entries yet.
func (b *Blackboard) Watch() *Watcher { return &Watcher{blackboard: b} }

// Changes returns, by Index, the entries that are new, hold another value or were unset
// since the last call. A value that is no number, bool or string counts each time
// it is written, and not when it is altered in place. The slice is reused.
func (w *Watcher) Changes() []Change {
	w.changes = w.changes[:0]
	for i, e := range w.blackboard.list() {
		switch value := e.entry.Load(); {
		case i == len(w.seen):
			w.seen = append(w.seen, value)
		case value != w.seen[i]:
			w.seen[i] = value
		default:
			continue
		}
		w.changes = append(w.changes, Change{Name: e.name, Index: i, value: w.seen[i]})
	}
	return w.changes
}

// Value returns the entry's value, or nil if it is unset.
func (c *Change) Value() any { return c.value.Any() }

// Scalar returns a number, bool or string without allocating; for the rest, typ is nil.
// The bits are those of an int64, a uint64 or a float64, or 1 for true.
func (c *Change) Scalar() (typ reflect.Type, bits uint64, text string) { return c.value.Scalar() }
