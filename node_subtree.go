package bough

import "github.com/bough/bough/internal/analysis/facts"

const autoremap, sharePrivate = facts.Autoremap, facts.SharePrivate

// SubTree runs root with a blackboard of its own. On the node that it returns,
// With("goal", "{target}") connects an inner entry to an outer one, and
// With("speed", 2) gives an inner entry its first value.
func SubTree(id string, root *Node) *Node {
	call := subTreeDef.New(root)
	call.ID = id
	return call
}

// Autoremap connects each of a subtree's other entries to the outer one of the
// same name, unless the name begins with an underscore.
func (n *Node) Autoremap() *Node { return n.With(autoremap, true) }

var subTreeDef = func() *Def {
	def := &Def{
		ID: "SubTree", Kind: KindSubTree, Shape: oneChild, AnyPorts: true, Builtin: true,
		Facts: facts.Node{OnSuccess: facts.Success, OnFailure: facts.Failure},
	}
	def.bindWith(func(b *binder, n *node) {
		b.bindFlag(n, autoremap)
		b.bindFlag(n, sharePrivate)
		b.bindLowered(n, mapping{Success, Failure})
	})
	return def
}()
