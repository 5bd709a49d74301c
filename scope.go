package bough

import (
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough/internal/board"
)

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

func (a Attr) constant() board.Value {
	switch {
	case a.goValue != nil:
		return board.Of(a.goValue)
	case a.Name == "":
		return board.Value{}
	}
	return board.Literal(a.Value)
}

// Entry says which blackboard entry a key means at this node: the SubTree node
// whose own entry it is, or nil for the root blackboard, and its name there.
func (n *NodeInfo) Entry(key string) (subtree *NodeInfo, name string) {
	owner, name := n.scope.resolve(key)
	return owner.call, strings.TrimPrefix(name, "@")
}

func (b *binder) slotOf(n *node, key string) int {
	owner, name := n.scope.resolve(key)
	index, ok := owner.slots[name]
	if !ok {
		if owner.slots == nil {
			owner.slots = map[string]int{}
		}
		index = len(b.slots)
		owner.slots[name] = index
		b.slots = append(b.slots, slot{owner: owner, name: name, initial: owner.literal(name)})
		b.slots[index].refresh()
		b.needsExtras = true
	}
	return index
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
