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
