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
}

// slot is a blackboard entry that the tree names.
type slot struct {
	owner   *scope
	name    string // at the root, "@name" has a slot apart from "name"
	ported  bool   // a port refers to it, so a script may assign it with a plain "="
	typ     reflect.Type
	initial board.Value
}

func (s slot) atRoot() bool { return s.owner.parent == nil }

func (s slot) isGlobal() bool { return s.atRoot() && strings.HasPrefix(s.name, "@") }

// resolve follows remaps to the scope that holds key, and its name there.
func (s *scope) resolve(key string) (*scope, string) {
	for ; s.parent != nil; s = s.parent {
		if strings.HasPrefix(key, "@") {
			continue
		}
		if value, ok := s.call.Node.Attr(key); ok && isPortName(key) {
			outer, remapped := ParseKey(key, value)
			if !remapped {
				break
			}
			key = outer
		} else if !flag(s.call.Node, autoremap) || !isPortName(key) && !flag(s.call.Node, sharePrivate) {
			break
		}
	}
	return s, key
}

// literal returns the constant that a SubTree node gives one of its own entries.
func (s *scope) literal(name string) board.Value {
	if s.call == nil || !isPortName(name) {
		return board.Value{}
	}
	attr, _ := s.call.Node.attr(name)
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

// portUse is a typed port that is bound to an entry.
type portUse struct {
	node *node
	port Port
}

// bindEntry binds a port to an entry, and reports a type that clashes with
// another port's or with the entry's literal.
func (b *binder) bindEntry(n *node, port Port, key string) int {
	index := b.slotOf(n, key)
	b.slots[index].ported = true
	if port.Type == nil || port.Type.Kind() == reflect.Interface {
		return index
	}
	if !slices.Contains(b.entryTypes, port.Type) {
		b.entryTypes = append(b.entryTypes, port.Type)
	}
	if port.Direction&Output != 0 && b.slots[index].typ == nil {
		b.slots[index].typ = port.Type
	}
	if literal := b.slots[index].initial; literal.IsSet() {
		if _, err := board.Convert(literal, port.Type); err != nil {
			b.fail(n, "port %s: %s gives it a literal that does not fit: %v", port.Name, placeOf(b.slots[index].owner.call), err)
		}
	}
	// "@key" is "key" unless an instance is given globals of its own.
	same := index
	if name, global := strings.CutPrefix(b.slots[index].name, "@"); global {
		same = b.slotOf(b.nodes[0], name)
	}
	for _, use := range b.uses[same] {
		if use.port.Type == port.Type && use.port.Direction == port.Direction {
			return index
		}
		if !compatible(use.port, port) {
			b.fail(n, "port %s uses entry %q as %v, but port %s of %s uses it as %v",
				port.Name, key, port.Type, use.port.Name, placeOf(use.node), use.port.Type)
			return index
		}
	}
	b.uses[same] = append(b.uses[same], portUse{n, port})
	return index
}

func placeOf(n *node) string {
	if n.Node.Pos.File == "" {
		return n.Path()
	}
	return n.Path() + " (" + n.Node.Pos.String() + ")"
}

func compatible(a, b Port) bool {
	switch aWrites, bWrites := a.Direction&Output != 0, b.Direction&Output != 0; {
	case aWrites && bWrites:
		return a.Type == b.Type
	case aWrites:
		return board.Readable(a.Type, b.Type)
	case bWrites:
		return board.Readable(b.Type, a.Type)
	}
	return board.Readable(a.Type, b.Type) || board.Readable(b.Type, a.Type)
}

// flag reads a boolean attribute; bindFlag has reported one that is no boolean.
func flag(n *Node, name string) bool {
	on, _ := parseFlag(n, name)
	return on
}

var decodeBool = board.Decoder[bool]()

func parseFlag(n *Node, name string) (bool, error) {
	attr, _ := n.attr(name)
	if strings.TrimSpace(attr.Value) == "" {
		return false, nil
	}
	return decodeBool(attr.constant())
}

func (b *binder) bindFlag(n *node, name string) {
	if _, err := parseFlag(n.Node, name); err != nil {
		b.fail(n, "%s: %v", name, err)
	}
}
