package bough

import (
	"reflect"
	"slices"

	"github.com/bough/bough/internal/board"
)

// Watcher tells which entries of a blackboard have changed. Use it where the
// blackboard may be read, such as in a [Listener], and from one goroutine at a time.
type Watcher struct {
	blackboard *Blackboard
	seen       []watched // in the blackboard's order
	count      int       // how many entries it has ever seen
	changes    []Change
}

// watched is an entry, and the last that was told of it.
type watched struct {
	entry *board.Entry
	Change
}

// Change is the new value of an entry.
type Change struct {
	Name string
	// Index is the entry's number, from 0, in the order that the watcher met them. An
	// entry that was unset may be freed, and has a new number if it is set again.
	Index int

	value board.Value
}

// Watch returns a watcher that has seen none of the blackboard's entries yet.
func (b *Blackboard) Watch() *Watcher { return &Watcher{blackboard: b} }

// Changes returns, by Index, the entries that are new, hold another value or were unset
// since the last call. A value that is no number, bool or string counts each time
// it is written, and not when it is altered in place. The slice is reused.
func (w *Watcher) Changes() []Change {
	w.changes = w.changes[:0]
	if cap(w.changes) > 4*len(w.seen)+idleAllowance {
		w.changes = nil // left over from a larger blackboard
	}
	entries := w.blackboard.list()
	forgot := w.forgetFreed(entries)
	for i, e := range entries {
		switch value := e.entry.Load(); {
		case i == len(w.seen):
			w.seen = append(w.seen, watched{e.entry, Change{Name: e.name, Index: w.count, value: value}})
			w.count++
		case value != w.seen[i].value:
			w.seen[i].value = value
		default:
			continue
		}
		w.changes = append(w.changes, w.seen[i].Change)
	}
	if forgot {
		slices.SortFunc(w.changes, func(a, b Change) int { return a.Index - b.Index })
	}
	return w.changes
}

// forgetFreed drops the entries that the blackboard has freed, and reports them as unset.
// The others keep their order, so if the last one is in its place then all are.
func (w *Watcher) forgetFreed(entries []namedEntry) (forgot bool) {
	last := len(w.seen) - 1
	if last < 0 || last < len(entries) && entries[last].entry == w.seen[last].entry {
		return false
	}
	var kept []watched
	for _, old := range w.seen {
		if len(kept) < len(entries) && entries[len(kept)].entry == old.entry {
			kept = append(kept, old)
		} else if old.value.IsSet() {
			w.changes = append(w.changes, Change{Name: old.Name, Index: old.Index})
		}
	}
	w.seen = kept
	return true
}

// Value returns the entry's value, or nil if it is unset.
func (c *Change) Value() any { return c.value.Any() }

// Scalar returns a number, bool or string without allocating; for the rest, typ is nil.
// The bits are those of an int64, a uint64 or a float64, or 1 for true.
func (c *Change) Scalar() (typ reflect.Type, bits uint64, text string) { return c.value.Scalar() }
