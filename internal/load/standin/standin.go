// Package standin makes a node that nothing defines into one that compiles. It is
// apart from package load because btxml, which load imports, needs it too.
package standin

import (
	"slices"
	"strings"

	"github.com/bough/bough"
)

var leaf, parent = bough.AlwaysSuccess(), bough.Sequence()

// Fill gives a node with no Def one that takes its children, so that compiling
// finds what else is wrong with it and with the rest of the tree. It returns n.
func Fill(n *bough.Node) *bough.Node {
	switch {
	case n.Def != nil:
	case len(n.Children) > 0:
		Become(n, parent.Def)
	case n.Kind == bough.KindSubTree:
		call := bough.SubTree(n.ID, leaf)
		n.Def, n.Children = call.Def, call.Children
	default:
		Become(n, leaf.Def)
	}
	return n
}

// Become changes n into a node of type def. It keeps its ID, name and guards,
// and of its ports those that def has too.
func Become(n *bough.Node, def *bough.Def) {
	n.Def, n.Kind = def, def.Kind
	var kept []bough.Attr
	for _, attr := range n.Attrs {
		isPort := func(p bough.Port) bool { return p.Name == attr.Name }
		if strings.HasPrefix(attr.Name, "_") || slices.ContainsFunc(def.Ports, isPort) {
			kept = append(kept, attr)
		}
	}
	n.Attrs = kept
}
