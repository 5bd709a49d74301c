package bough

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/bough/bough/internal/board"
)

// Blackboard holds the named entries that ports and scripts use.
//
// An instance's own blackboard belongs to the goroutine that ticks it. One from
// [NewBlackboard] may be used from any.
type Blackboard struct {
	shared  bool
	mu      sync.Mutex            // guards the fields below, and the entries that are not held
	entries map[string]namedEntry // nil while order is short enough to search
	order   []namedEntry          // if shared, appended to or replaced, never changed in place
	idle    int                   // how many entries are neither set nor held
	journal *board.Journal        // of changes, by place in order; nil until it is watched
}

type namedEntry struct {
	name  string
	entry *board.Entry
	held  bool // a slot or a handle refers to it, so it stays for good; once there is a map, kept up only there

	subtree *node // whose own entry it is, if any
}

// NewBlackboard makes a blackboard that several instances and goroutines can
// share. Each read, write and script assignment such as "n += 1" is atomic.
func NewBlackboard() *Blackboard { return &Blackboard{shared: true} }

// WithBlackboard makes b the instance's root blackboard.
func WithBlackboard(b *Blackboard) Option {
	return func(m *Instance) { m.blackboard = b }
}

// WithGlobals makes keys such as "@alarm" refer to b, while other keys stay the
// instance's own. Without it they refer to the root blackboard.
func WithGlobals(b *Blackboard) Option {
	return func(m *Instance) { m.globals = b }
}

// Get returns an entry's value, or false if it is not set.
func (b *Blackboard) Get(name string) (any, bool) {
	value := b.load(name)
	return value.Any(), value.IsSet()
}

// Set writes an entry, converting the value if Go code has given the entry a
// type. A nil value unsets it. An [Entry] handle is faster.
func (b *Blackboard) Set(name string, value any) error {
	if err := b.store(name, board.Of(value)); err != nil {
		return fmt.Errorf("entry %q: %w", name, err)
	}
	return nil
}

func (b *Blackboard) load(name string) board.Value {
	b.mu.Lock()
	entry := b.find(name).entry
	b.mu.Unlock()
	if entry == nil {
		return board.Value{}
	}
	return entry.Load()
}

// store writes or unsets an entry by its name, without holding it.
func (b *Blackboard) store(name string, value board.Value) error {
	b.mu.Lock()
	e := b.find(name)
	if e.held {
		b.mu.Unlock() // converting the value may run the user's code
		return e.entry.Store(value)
	}
	defer b.mu.Unlock()
	switch {
	case value.IsSet():
		b.claim(name).Reset(value)
	case e.entry != nil && !e.isIdle():
		e.entry.Reset(value)
		b.idle++
		b.freeIdle()
	}
	return nil
}

// entry returns an entry that the caller may keep.
func (b *Blackboard) entry(name string) *board.Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.find(name); e.held {
		return e.entry
	}
	entry := b.claim(name)
	if b.entries != nil {
		b.entries[name] = namedEntry{name: name, entry: entry, held: true}
	} else {
		b.order[b.placeOf(name)].held = true
	}
	return entry
}

// find returns the zero namedEntry if there is none of that name.
func (b *Blackboard) find(name string) (found namedEntry) {
	if b.entries != nil {
		return b.entries[name]
	}
	if place := b.placeOf(name); place >= 0 {
		found = b.order[place]
	}
	return found
}

func (b *Blackboard) placeOf(name string) int {
	return slices.IndexFunc(b.order, func(e namedEntry) bool { return e.name == name })
}

// heldEntry returns an entry if a slot or a handle refers to it, and else nil.
func (b *Blackboard) heldEntry(name string) *board.Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.find(name); e.held {
		return e.entry
	}
	return nil
}

// claim finds or makes an entry that is about to be set or held.
func (b *Blackboard) claim(name string) *board.Entry {
	e := b.find(name)
	if e.entry == nil {
		e = namedEntry{name: name, entry: new(board.Entry)}
		if b.shared {
			e.entry.Share()
		}
		b.add(e)
	} else if e.isIdle() {
		b.idle--
	}
	return e.entry
}

// mostWithoutMap spares each agent of a crowd a map, which would be a third of its size.
const mostWithoutMap = 8

func (b *Blackboard) add(e namedEntry) {
	b.order = append(b.order, e)
	switch {
	case b.entries != nil:
		b.entries[e.name] = e
	case b.shared || len(b.order) > mostWithoutMap:
		b.entries = map[string]namedEntry{}
		for _, e := range b.order {
			b.entries[e.name] = e
		}
	}
	if b.journal != nil {
		b.journal.Follow(e.entry, len(b.order)-1)
	}
}

func (e namedEntry) isIdle() bool { return !e.held && !e.entry.IsSet() }

// idleAllowance lets a few names be set and unset in turn without allocating.
const idleAllowance = 64

// freeIdle drops the idle entries once they are the greater part. It makes a new map, since maps never shrink.
func (b *Blackboard) freeIdle() {
	if b.idle <= idleAllowance || b.idle <= len(b.order)/2 {
		return
	}
	entries, order := b.entries, b.order
	b.entries, b.order, b.idle = nil, nil, 0
	for _, old := range order {
		if e := entries[old.name]; !e.isIdle() {
			b.add(e)
		}
	}
}

// All yields the entries that are set, by name.
func (b *Blackboard) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, e := range b.sorted() {
			if value := e.entry.Load(); value.IsSet() && !yield(e.name, value.Any()) {
				return
			}
		}
	}
}

func (b *Blackboard) sorted() []namedEntry {
	return slices.SortedFunc(slices.Values(b.list()), func(x, y namedEntry) int { return strings.Compare(x.name, y.name) })
}

func (b *Blackboard) list() []namedEntry {
	if b.shared {
		b.mu.Lock()
		defer b.mu.Unlock()
	}
	return b.order
}

// Entry is a typed handle on a blackboard entry. Reading or writing through it allocates nothing.
type Entry[T any] struct {
	entry *board.Entry
	codec *board.Codec[T]
}

// EntryOf returns a handle on an entry, and fixes the entry's type as T. It fails
// if a port or another handle has given it a different one. The entry stays as long as
// the blackboard does, so use Get and Set for names that come and go.
func EntryOf[T any](b *Blackboard, name string) (Entry[T], error) {
	entry := b.entry(name)
	if err := entry.Declare(reflect.TypeFor[T]()); err != nil {
		return Entry[T]{}, fmt.Errorf("entry %q: %w", name, err)
	}
	return Entry[T]{entry, board.CodecOf[T]()}, nil
}

// Get returns the entry's value, or false if it holds no T.
func (e Entry[T]) Get() (value T, ok bool) {
	value, ok, err := e.codec.Read(e.entry)
	return value, ok && err == nil
}

// Set writes the entry. It can fail only if T is an interface type.
func (e Entry[T]) Set(value T) error {
	if e.codec.Replace(e.entry, value) {
		return nil
	}
	return e.entry.Store(e.codec.Encode(value))
}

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
