package bough

import (
	"errors"

	"github.com/bough/bough/internal/load/extent"
)

// The limits of a tree, with its subtrees expanded.
const (
	MaxDepth = 1000
	MaxNodes = 1_000_000
	// MaxText bounds the bytes in all attributes together.
	MaxText = 128 << 20
)

// measure returns the extent of a tree that is within the limits and free of cycles.
func measure(root *Node) (extent.Extent, error) {
	if root == nil {
		return extent.Extent{}, Errors{{Err: errors.New("the tree has no root")}}
	}
	m := extent.Measurer[*Node]{Limit: extent.Extent{Nodes: MaxNodes, Depth: MaxDepth, Text: MaxText}, Open: childrenAndText}
	size, excess := m.Measure(root)
	if excess != nil {
		return size, Errors{{Pos: excess.At.Pos, Err: excess.Err}}
	}
	return size, nil
}

func childrenAndText(n *Node) (children []*Node, text int) {
	for _, attr := range n.Attrs {
		text += len(attr.Name) + len(attr.Value)
	}
	return n.Children, text
}
