package bough

import (
	"slices"

	"github.com/bough/bough/internal/board"
)

// Watcher tells which entries have changed. Use it where they may be read, such as in
// a [Listener], and from one goroutine at a time.
type Watcher struct {
	instance *Instance // nil if it watches one blackboard
	boards   []watchedBoard
	count    int // how many entries it has ever seen
	changes  []Change
	shrank   bool // entries were freed, so changes may hold far more room than it needs
}

// watchedBoard is what a watcher has seen of one blackboard.
type watchedBoard struct {
	*Blackboard
	global bool
	heard  int64     // the count of the blackboard's journal, when it was last looked at
	seen   []watched // in the blackboard's order
}

// watched is an entry, and the last that was told of it.
type watched struct {
	entry *board.Entry
	Change
}

// Change is the new value of an entry.
type Change struct {
	Name string
	// SubTree is the node whose own entry it is; nil for the root blackboard and the globals.
	SubTree *NodeInfo
	// Global says that the entry is on the blackboard that was given to [WithGlobals].
	Global bool
	// Index is the entry's number, from 0, in the order that the watcher met them. An
	// entry that was unset may be freed, and has a new number if it is set again.
	Index int

	changedTo
}

// changedTo lets a recorder read the value without allocating.
type changedTo struct{ board.Box }

// Value returns the entry's value, or nil if it is unset.
func (c *Change) Value() any { return board.Unbox(c).Any() }

// Watch returns a watcher that has seen none of the blackboard's entries yet.
func (b *Blackboard) Watch() *Watcher { return &Watcher{boards: []watchedBoard{b.watched()}} }

// Watch returns a watcher of all the instance's entries: those of its root blackboard, its
// globals, and its subtrees' own. After a [Instance.Swap], the old subtrees' are unset.
func (m *Instance) Watch() *Watcher {
	w := m.Blackboard().Watch()
	if m.globals != nil && m.globals != m.blackboard {
		globals := m.globals.watched()
		globals.global = true
		w.boards = append(w.boards, globals)
	}
	w.instance, w.boards = m, append(w.boards, m.subtreeEntries().watched())
	return w
}

// subtreeEntries lists the subtrees' own entries as one blackboard, which is only watched.
func (m *Instance) subtreeEntries() *Blackboard {
	if m.subtrees != nil {
		return m.subtrees
	}
	m.subtrees = new(Blackboard)
	for i, entry := range m.slots {
		if s := m.code.slots[i]; !s.atRoot() && s.owner.call.Node.Kind == KindSubTree {
			m.subtrees.order = append(m.subtrees.order, namedEntry{name: s.name, entry: entry, subtree: s.owner.call})
		}
	}
	return m.subtrees
}

// watched gives the blackboard a journal, which its writers do without until then.
func (b *Blackboard) watched() watchedBoard {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.journal == nil {
		b.journal = board.NewJournal(b.shared)
		for place, e := range b.order {
			b.journal.Follow(e.entry, place)
		}
	}
	return watchedBoard{Blackboard: b}
}

// Changes returns, by Index, the entries that are new, hold another value or were unset
// since the last call. A value that is no number, bool or string counts each time
// it is written, and not when it is altered in place. The slice is reused.
func (w *Watcher) Changes() []Change {
	if w.isUpToDate() {
		return nil
	}
	w.changes, w.shrank = w.changes[:0], false
	if w.hasSwapped() {
		subtrees := &w.boards[len(w.boards)-1]
		w.forgetFreed(subtrees, nil)
		*subtrees = w.instance.subtreeEntries().watched()
	}
	for i := range w.boards {
		if b := &w.boards[i]; b.hasNews() {
			w.lookAt(b)
		}
	}
	changes := w.changes
	if w.shrank {
		w.changes = nil
	}
	sortByIndex(changes)
	return changes
}

func (w *Watcher) isUpToDate() bool {
	for i := range w.boards {
		if w.boards[i].hasNews() {
			return false
		}
	}
	return !w.hasSwapped()
}

func (b *watchedBoard) hasNews() bool { return b.journal.Count() != b.heard }

// hasSwapped reports whether the last of the boards is the subtrees of an earlier tree.
func (w *Watcher) hasSwapped() bool {
	return w.instance != nil && w.instance.subtrees != w.boards[len(w.boards)-1].Blackboard
}

// sortByIndex is quick with changes that are in order already, as most are.
func sortByIndex(changes []Change) {
	for i := 1; i < len(changes); i++ {
		if changes[i].Index < changes[i-1].Index {
			slices.SortFunc(changes, func(a, b Change) int { return a.Index - b.Index })
			return
		}
	}
}

// lookAt finds the changes to one blackboard: among the entries that were written, if
// its journal knows which they are, and else among all.
func (w *Watcher) lookAt(b *watchedBoard) {
	from := b.heard
	b.heard = b.journal.Count() // before the entries are read, since others may write meanwhile
	entries := b.list()
	moved := w.forgetFreed(b, entries)
	if moved || !b.journal.Remembers(from) {
		for place := range b.seen {
			w.compare(&b.seen[place])
		}
	} else {
		for change := from; change < b.heard; change++ {
			if place := b.journal.Place(change); place < len(b.seen) {
				w.compare(&b.seen[place])
			}
		}
	}
	for _, e := range entries[len(b.seen):] {
		change := Change{Name: e.name, SubTree: e.subtree, Global: b.global, Index: w.count}
		change.Box = board.BoxOf(e.entry.Load())
		b.seen, w.changes = append(b.seen, watched{e.entry, change}), append(w.changes, change)
		w.count++
	}
}

func (w *Watcher) compare(seen *watched) {
	if now := board.BoxOf(seen.entry.Load()); now != seen.Box {
		w.changes = append(w.changes, seen.Change)
		w.changes[len(w.changes)-1].Box, seen.Box = now, now
	}
}

// forgetFreed drops the entries that the blackboard has freed, and reports them as unset.
// The others keep their order, so if the last one is in its place then all are.
func (w *Watcher) forgetFreed(b *watchedBoard, entries []namedEntry) (moved bool) {
	last := len(b.seen) - 1
	if last < 0 || last < len(entries) && entries[last].entry == b.seen[last].entry {
		return false
	}
	var kept []watched
	for _, old := range b.seen {
		if len(kept) < len(entries) && entries[len(kept)].entry == old.entry {
			kept = append(kept, old)
		} else if unset := (board.Box{}); old.Box != unset {
			old.Box = unset
			w.changes = append(w.changes, old.Change)
		}
	}
	b.seen, w.shrank = kept, true
	return true
}
