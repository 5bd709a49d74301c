package btrecord

import (
	"sync"

	"github.com/bough/bough"
)

// rebuild makes a program of a tree that storedTree has checked. It is only an outline,
// so no recorded attribute or script is interpreted and no rewrite is applied twice.
func rebuild(data []byte) *bough.Program {
	var root *bough.Node
	vacant := []**bough.Node{&root} // the places still to fill, the next one last
	r := treeReader{decoder: decoder{data: data}, visit: func(n *bough.Node, flags byte, children int) {
		n.Children, n.Def = make([]*bough.Node, children), definitionOf(n, flags, children)
		last := len(vacant) - 1
		*vacant[last] = n
		vacant = vacant[:last]
		for i := children - 1; i >= 0; i-- {
			vacant = append(vacant, &n.Children[i])
		}
	}}
	r.node(1)
	program, err := bough.Outline(root)
	if err != nil {
		panic("btrecord: a checked tree has no outline: " + err.Error())
	}
	return program
}

var builtins = sync.OnceValue(func() map[string]*bough.Def {
	byID := map[string]*bough.Def{}
	for _, def := range bough.Builtins() {
		byID[def.ID] = def
	}
	return byID
})

// definitionOf gives a built-in node its own definition, by which Trace.Why and
// Node.IsCondition know it.
func definitionOf(n *bough.Node, flags byte, children int) *bough.Def {
	id := n.ID
	if n.Kind == bough.KindSubTree {
		id = "SubTree"
	}
	builtin := flags&isBuiltin != 0
	shape := bough.Shape{Concurrent: flags&isConcurrent != 0}
	if def := builtins()[id]; builtin && def != nil && def.Shape.Concurrent == shape.Concurrent {
		return def
	}
	if children > 0 {
		shape.Max = -1
	}
	return &bough.Def{ID: id, Kind: n.Kind, Shape: shape, AnyPorts: true, Builtin: builtin}
}
