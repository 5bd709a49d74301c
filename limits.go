package bough

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The limits of a tree, with its subtrees expanded.
const (
	MaxDepth = 1000
	MaxNodes = 1_000_000
	// MaxText bounds the bytes in all attributes together.
	MaxText = 128 << 20
)

// CheckSize reports whether each tree is within the limits and free of cycles.
// It expands nothing, so a large part that stands in many places is looked at once.
func CheckSize(roots ...*Node) error {
	var m measurer
	for _, root := range roots {
		if _, err := m.tree(root); err != nil {
			return err
		}
	}
	return nil
}

type extent struct{ nodes, depth, text int }

type measurer struct {
	known map[*Node]extent
	path  []*Node
}

// worthKeeping is the size from which remembering an extent costs less than measuring it again.
const worthKeeping = 64

func (m *measurer) tree(root *Node) (extent, error) {
	if root == nil {
		return extent{}, Errors{{Err: errors.New("the tree has no root")}}
	}
	return m.measure(root)
}

func (m *measurer) measure(n *Node) (extent, error) {
	if n == nil {
		return extent{}, nil
	}
	total, seen := m.known[n]
	switch {
	case len(m.path)+max(total.depth, 1) > MaxDepth:
		return total, m.tooDeep(n)
	case seen:
		return total, nil
	}
	total = extent{nodes: 1, depth: 1}
	for _, attr := range n.Attrs {
		total.text += len(attr.Name) + len(attr.Value)
	}
	m.path = append(m.path, n)
	for _, child := range n.Children {
		part, err := m.measure(child)
		if err != nil {
			return total, err
		}
		total = extent{total.nodes + part.nodes, max(total.depth, part.depth+1), total.text + part.text}
		if total.nodes > MaxNodes {
			return total, m.refuse(n, "the tree has more than %d nodes once its subtrees are expanded", MaxNodes)
		}
		if total.text > MaxText {
			return total, m.refuse(n, "the tree has more than %d MiB of attributes once its subtrees are expanded", MaxText>>20)
		}
	}
	m.path = m.path[:len(m.path)-1]
	if total.nodes+len(n.Attrs) >= worthKeeping {
		if m.known == nil {
			m.known = map[*Node]extent{}
		}
		m.known[n] = total
	}
	return total, nil
}

// tooDeep names the cycle, if that is what made the path so long.
func (m *measurer) tooDeep(last *Node) error {
	for i, n := range m.path {
		if first := slices.Index(m.path, n); first < i {
			var labels []string
			for _, step := range m.path[first : i+1] {
				labels = append(labels, step.Label())
			}
			return m.refuse(n, "the tree calls itself: %s", strings.Join(labels, " → "))
		}
	}
	return m.refuse(last, "nodes are nested more than %d deep", MaxDepth)
}

func (m *measurer) refuse(n *Node, format string, args ...any) error {
	return Errors{{Pos: n.Pos, Err: fmt.Errorf(format, args...)}}
}
