package bough

import (
	"maps"
	"reflect"

	"github.com/bough/bough/internal/board/portable"
)

// gatherTypes returns the types that any process which compiles the tree knows of.
func (p *Program) gatherTypes() portable.Types {
	types, cells := portable.Types{}, p.newCells()
	for _, typ := range p.entryTypes {
		types.Add(typ)
	}
	for _, n := range p.nodes {
		for _, attr := range n.Node.Attrs {
			types.Add(reflect.TypeOf(attr.goValue))
		}
		for _, v := range n.variables {
			if v.kind == stateCell {
				types.Add(cells[v.at].value().Type())
			}
		}
	}
	return types
}

// declaredTypes returns the tree's types, and those that EntryOf has given entries.
func (m *Instance) declaredTypes() portable.Types {
	types := maps.Clone(m.code.types())
	for _, e := range m.Blackboard().list() {
		types.Add(e.entry.Type())
	}
	return types
}
