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
	mu      sync.Mutex // guards the two below, not the entries
	entries map[string]*board.Entry
	order   []namedEntry // only ever appended to
}

type namedEntry struct {
	name  string
	entry *board.Entry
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
	b.mu.Lock()
	entry := b.entries[name]
	b.mu.Unlock()
	if entry == nil {
		return nil, false
	}
	value := entry.Load()
	return value.Any(), value.IsSet()
}

// Set writes an entry, converting the value if Go code has given the entry a
// type. A nil value unsets it. An [Entry] handle is faster.
func (b *Blackboard) Set(name string, value any) error {
	if value == nil {
		b.entry(name).Reset(board.Value{})
		return nil
	}
	if err := b.entry(name).Store(board.Of(value)); err != nil {
		return fmt.Errorf("entry %q: %w", name, err)
	}
	return nil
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

func (b *Blackboard) entry(name string) *board.Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	entry := b.entries[name]
	if entry == nil {
		entry = new(board.Entry)
		if b.shared {
			entry.Share()
		}
		b.add(name, entry)
	}
	return entry
}

func (b *Blackboard) add(name string, entry *board.Entry) {
	if b.entries == nil {
		b.entries = map[string]*board.Entry{}
	}
	b.entries[name] = entry
	b.order = append(b.order, namedEntry{name, entry})
}

// Entry is a typed handle on a blackboard entry. Reading or writing a number,
// bool or string through it allocates nothing.
type Entry[T any] struct {
	entry  *board.Entry
	encode func(T) board.Value
	decode func(board.Value) (T, error)
}

// EntryOf returns a handle on an entry, and fixes the entry's type as T. It fails
// if a port or another handle has given it a different one.
func EntryOf[T any](b *Blackboard, name string) (Entry[T], error) {
	entry := b.entry(name)
	if err := entry.Declare(reflect.TypeFor[T]()); err != nil {
		return Entry[T]{}, fmt.Errorf("entry %q: %w", name, err)
	}
	return Entry[T]{entry, board.Encoder[T](), board.Decoder[T]()}, nil
}

// Get returns the entry's value, or false if it holds no T.
func (e Entry[T]) Get() (value T, ok bool) {
	stored := e.entry.Load()
	if !stored.IsSet() {
		return value, false
	}
	value, err := e.decode(stored)
	return value, err == nil
}

// Set writes the entry. It can fail only if T is an interface type.
func (e Entry[T]) Set(value T) error { return e.entry.Store(e.encode(value)) }
