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
	mu      sync.Mutex // guards the fields below, and the entries that are not held
	entries map[string]namedEntry
	order   []namedEntry   // appended to or replaced, never changed in place
	idle    int            // how many entries are neither set nor held
	journal *board.Journal // of changes, by place in order; nil until it is watched
}

type namedEntry struct {
	name  string
	entry *board.Entry
	held  bool // a slot or a handle refers to it, so it stays for good; kept up in the map only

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
	entry := b.entries[name].entry
	b.mu.Unlock()
	if entry == nil {
		return board.Value{}
	}
	return entry.Load()
}

// store writes or unsets an entry by its name, without holding it.
func (b *Blackboard) store(name string, value board.Value) error {
	b.mu.Lock()
	e := b.entries[name]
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
	if e := b.entries[name]; e.held {
		return e.entry
	}
	entry := b.claim(name)
	b.entries[name] = namedEntry{name: name, entry: entry, held: true}
	return entry
}

// heldEntry returns an entry if a slot or a handle refers to it, and else nil.
func (b *Blackboard) heldEntry(name string) *board.Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.entries[name]; e.held {
		return e.entry
	}
	return nil
}

// claim finds or makes an entry that is about to be set or held.
func (b *Blackboard) claim(name string) *board.Entry {
	e, found := b.entries[name]
	if !found {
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

func (b *Blackboard) add(e namedEntry) {
	if b.entries == nil {
		b.entries = map[string]namedEntry{}
	}
	b.entries[e.name] = e
	b.order = append(b.order, e)
	if b.journal != nil {
		b.journal.Follow(e.entry, len(b.order)-1)
	}
}

func (e namedEntry) isIdle() bool { return !e.held && !e.entry.Load().IsSet() }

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

// Entry is a typed handle on a blackboard entry. Reading or writing a number,
// bool or string through it allocates nothing.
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
