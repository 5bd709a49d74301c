package fault

import (
	"errors"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/extent"
)

// OfSize returns the error that compiling would give a tree that is past a limit or
// calls itself. Code that walks a tree before it is compiled asks this first.
func OfSize(roots ...*bough.Node) error {
	m := extent.Measurer[*bough.Node]{
		Limit: extent.Extent{Nodes: bough.MaxNodes, Depth: bough.MaxDepth, Text: bough.MaxText},
		Open: func(n *bough.Node) (children []*bough.Node, text int) {
			for _, attr := range n.Attrs {
				text += len(attr.Name) + len(attr.Value)
			}
			return n.Children, text
		},
	}
	for _, root := range roots {
		if root == nil {
			return bough.Errors{{Err: errors.New("the tree has no root")}}
		}
		if _, excess := m.Measure(root); excess != nil {
			return bough.Errors{{Pos: excess.At.Pos, Err: excess.Err}}
		}
	}
	return nil
}
