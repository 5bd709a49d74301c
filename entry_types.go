package bough

import (
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough/internal/board"
)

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
	b.slots[index].refresh()
	if port.Type == nil || port.Type.Kind() == reflect.Interface {
		return index
	}
	if !slices.Contains(b.entryTypes, port.Type) {
		b.entryTypes = append(b.entryTypes, port.Type)
	}
	if port.Direction&Output != 0 && b.slots[index].typ == nil {
		b.slots[index].typ = port.Type
		b.slots[index].refresh()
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
