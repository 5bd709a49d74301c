package btrecord

import (
	"fmt"
	"sync"

	"github.com/bough/bough"
)

// standIn is the agent and the logic of a recorded tree. No other package can make
// one, so a recorded tree is never ticked.
type standIn struct{}

func (*standIn) Tick(bough.Tick) bough.Step               { return bough.Return(bough.Failure) }
func (*standIn) Next(bough.Tick, bough.Result) bough.Step { return bough.Return(bough.Failure) }

var (
	leafStandIn       = bough.If("Leaf", func(standIn) bool { return false }).Def
	controlStandIn    = bough.Control("Control", bough.Shape{Max: -1}, &standIn{}).Def
	concurrentStandIn = bough.Control("Concurrent", bough.Shape{Max: -1, Concurrent: true}, &standIn{}).Def

	builtins = sync.OnceValue(func() map[string]*bough.Def {
		byID := map[string]*bough.Def{}
		for _, def := range bough.Builtins() {
			byID[def.ID] = def
		}
		return byID
	})
)

// rebuild makes a program of a tree that storedTree has checked. It compiles the bare
// shape and fills in the nodes afterwards, so that no recorded attribute or script is
// interpreted and no rewrite is applied twice.
func rebuild(data []byte) *bough.Program {
	var root *bough.Node
	var recorded []*bough.Node
	vacant := []**bough.Node{&root} // the places still to fill, the next one last
	r := treeReader{decoder: decoder{data: data}, visit: func(n *bough.Node, flags byte, children int) {
		bare := shapeOf(flags, children).New(make([]*bough.Node, children)...)
		*vacant[len(vacant)-1], vacant = bare, vacant[:len(vacant)-1]
		for i := children - 1; i >= 0; i-- {
			vacant = append(vacant, &bare.Children[i])
		}
		n.Children, n.Def = bare.Children, definitionOf(n, flags, bare.Def.Shape)
		recorded = append(recorded, n)
	}}
	r.node(1)
	compiled, err := bough.Compile[standIn](root)
	if err != nil {
		panic(fmt.Errorf("btrecord: a checked tree does not compile: %w", err))
	}
	for i, info := range compiled.Nodes() {
		*info.Node = *recorded[i]
	}
	return compiled.Program
}

func shapeOf(flags byte, children int) *bough.Def {
	switch {
	case flags&isConcurrent != 0:
		return concurrentStandIn
	case children > 0:
		return controlStandIn
	}
	return leafStandIn
}

// definitionOf gives a built-in node its own definition, by which Trace.Why and
// Node.IsCondition know it.
func definitionOf(n *bough.Node, flags byte, shape bough.Shape) *bough.Def {
	id := n.ID
	if n.Kind == bough.KindSubTree {
		id = "SubTree"
	}
	builtin := flags&isBuiltin != 0
	if def := builtins()[id]; builtin && def != nil && def.Shape.Concurrent == shape.Concurrent {
		return def
	}
	return &bough.Def{ID: id, Kind: n.Kind, Shape: shape, AnyPorts: true, Builtin: builtin}
}
