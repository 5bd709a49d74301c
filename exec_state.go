package bough

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough/internal/snapshot"

	"github.com/bough/bough/internal/board"
)

// When the engine clears a piece of a node's state.
const oneRun, untilReleased, untilReset = snapshot.OneRun, snapshot.UntilReleased, snapshot.UntilReset

// variable is a named piece of a node's state, as snapshots and steppers see it.
type variable struct {
	name   string
	kind   variableKind
	at     int32 // its first word, or its cell
	count  int   // how many words
	life   snapshot.Life
	slot   int // the entry that a stamp watches
	counts snapshot.Counts
}

type variableKind uint8

const (
	plainWords variableKind = iota
	timerWord               // a deadline, which travels as time left
	stampWord               // a count of writes, which travels as whether it is current
	stateCell
)

// cell is state of any Go type.
type cell interface {
	reset()
	value() reflect.Value
}

func (p *Program) newCells() []cell {
	cells := make([]cell, len(p.cells))
	for i, newCell := range p.cells {
		cells[i] = newCell()
	}
	return cells
}

type cellOf[T any] struct{ held T }

func (c *cellOf[T]) reset()               { *c = cellOf[T]{} }
func (c *cellOf[T]) value() reflect.Value { return reflect.ValueOf(&c.held).Elem() }

// portableStamp is 1 if the node has seen the last write to the entry that it watches.
func (m *Instance) portableStamp(v variable) int64 {
	if entry := m.slots[v.slot]; entry.IsSet() && m.words[v.at] == entry.Writes() {
		return 1
	}
	return 0
}

func (m *Instance) restoreStamp(v variable, seen int64) {
	m.words[v.at] = seen * m.slots[v.slot].Writes()
}

// scope is the blackboard of the root, or of one call of a subtree.
type scope struct {
	parent *scope
	call   *node // the SubTree node; nil at the root
	slots  map[string]int

	remaps                  map[string]Attr // the call's ports, if there are too many to search
	autoremap, sharePrivate bool
}

func newScope(parent *scope, call *node) *scope {
	s := &scope{parent: parent, call: call, autoremap: flag(call.Node, autoremap), sharePrivate: flag(call.Node, sharePrivate)}
	if attrs := call.Node.Attrs; len(attrs) > 32 {
		s.remaps = make(map[string]Attr, len(attrs))
		for _, attr := range slices.Backward(attrs) {
			s.remaps[attr.Name] = attr
		}
	}
	return s
}

// remap returns the attribute by which the call connects or sets one of the subtree's entries.
func (s *scope) remap(name string) (attr Attr, ok bool) {
	switch {
	case s.call == nil || !isPortName(name):
	case s.remaps != nil:
		attr, ok = s.remaps[name]
	default:
		attr, ok = s.call.Node.attr(name)
	}
	return attr, ok
}

// slot is a blackboard entry that the tree names.
type slot struct {
	owner   *scope
	name    string // at the root, "@name" has a slot apart from "name"
	ported  bool   // a port refers to it, so a script may assign it with a plain "="
	typ     reflect.Type
	initial board.Value
	fresh   board.Entry // as an instance of its own begins with it
}

// refresh makes fresh agree with the other fields.
func (s *slot) refresh() {
	s.fresh = board.Entry{}
	if s.ported {
		_ = s.fresh.Declare(s.typ) // an empty entry takes any type
	}
	s.fresh.Reset(s.initial)
}

func (s *slot) atRoot() bool { return s.owner.parent == nil }

func (s *slot) isGlobal() bool { return s.atRoot() && strings.HasPrefix(s.name, "@") }

// resolve follows remaps to the scope that holds key, and its name there.
func (s *scope) resolve(key string) (*scope, string) {
	for ; s.parent != nil; s = s.parent {
		if strings.HasPrefix(key, "@") {
			continue
		}
		if attr, ok := s.remap(key); ok {
			outer, remapped := board.ParseKey(key, attr.Value)
			if !remapped {
				break
			}
			key = outer
		} else if !s.autoremap || !isPortName(key) && !s.sharePrivate {
			break
		}
	}
	return s, key
}

// literal returns the constant that a SubTree node gives one of its own entries.
func (s *scope) literal(name string) board.Value {
	attr, _ := s.remap(name)
	return attr.constant()
}

// Entry says which blackboard entry a key means at this node: the SubTree node
// whose own entry it is, or nil for the root blackboard, and its name there.
func (n *NodeInfo) Entry(key string) (subtree *NodeInfo, name string) {
	owner, name := n.scope.resolve(key)
	return owner.call, strings.TrimPrefix(name, "@")
}

// entryNamed finds an entry whose name is known only as the tree runs.
func (t Tick) entryNamed(key string) *board.Entry {
	owner, name := t.n.scope.resolve(key)
	if index, ok := owner.slots[name]; ok {
		return t.m.slots[index]
	}
	if owner.parent == nil {
		return t.m.rootEntry(name)
	}
	return new(board.Entry) // no node names it, so none can read it
}

// storeNamed writes or unsets such an entry, and leaves the blackboard free to drop it.
func (t Tick) storeNamed(key string, value board.Value) error {
	owner, name := t.n.scope.resolve(key)
	if index, ok := owner.slots[name]; ok {
		return t.m.slots[index].Store(value)
	}
	if owner.parent != nil {
		return nil // no node names it, so none can read it
	}
	blackboard, name := t.m.rootPlace(name)
	return blackboard.store(name, value)
}

// Blackboard returns the instance's root blackboard.
func (m *Instance) Blackboard() *Blackboard {
	m.equip()
	if m.blackboard == nil {
		// Made on demand: a crowd's agents need only their slots. If an option asks,
		// there are none yet, and bindSlots takes them from here.
		m.blackboard = new(Blackboard)
		for i, entry := range m.slots {
			if s := m.code.slots[i]; s.atRoot() && !s.isGlobal() {
				m.blackboard.add(namedEntry{name: s.name, entry: entry, held: true})
			}
		}
	}
	return m.blackboard
}

// rootPlace returns the blackboard and the name that a key such as "goal" or "@goal" means at the root.
func (m *Instance) rootPlace(key string) (*Blackboard, string) {
	name, global := strings.CutPrefix(key, "@")
	if global && m.globals != nil {
		return m.globals, name
	}
	return m.Blackboard(), name
}

func (m *Instance) rootEntry(key string) *board.Entry {
	blackboard, name := m.rootPlace(key)
	return blackboard.entry(name)
}

// bindSlots points each of the program's slots at an entry.
func (m *Instance) bindSlots() error {
	slots := m.code.slots
	given := m.blackboard != nil
	isOwn := func(s *slot) bool { return !s.atRoot() || !given && !s.isGlobal() }
	count := 0
	for i := range slots {
		if isOwn(&slots[i]) {
			count++
		}
	}
	own := make([]board.Entry, 0, count)
	m.slots, m.subtrees = make([]*board.Entry, len(slots)), nil
	for i := range slots {
		if isOwn(&slots[i]) {
			own = append(own, slots[i].fresh)
			m.slots[i] = &own[len(own)-1]
		}
	}
	// The others come second, since rootEntry may put the own ones on a new blackboard.
	var err error
	for i := range slots {
		if !isOwn(&slots[i]) {
			err = cmp.Or(err, m.bindRootSlot(i))
		}
	}
	return err
}

func (m *Instance) bindRootSlot(i int) error {
	s := &m.code.slots[i]
	m.slots[i] = m.rootEntry(s.name)
	if !s.ported {
		return nil
	}
	if err := m.slots[i].Declare(s.typ); err != nil {
		return fmt.Errorf("entry %q: %w", s.name, err)
	}
	return nil
}

func (m *Instance) resetSubtreeEntries() {
	for i, s := range m.code.slots {
		if !s.atRoot() {
			m.slots[i].Reset(s.initial)
		}
	}
}

// sharesEntries reports whether others may write the instance's entries without its knowing.
func (m *Instance) sharesEntries() bool {
	return m.globals != nil || m.blackboard != nil && m.blackboard.shared
}

// failureWrite is the write by which a failed action left something in an entry, such as an error code.
type failureWrite struct {
	writes int64
	action string // its ID
}

func (m *Instance) markFailure(entry *board.Entry, action string) {
	if m.failures == nil {
		m.failures = map[*board.Entry]failureWrite{}
	}
	m.failures[entry] = failureWrite{entry.Writes(), action}
}

// leftByFailure returns the ID of the action whose failure was the last to write an entry, or "".
func (m *Instance) leftByFailure(entry *board.Entry) string {
	if write, ok := m.failures[entry]; ok && write.writes == entry.Writes() {
		return write.action
	}
	return ""
}
