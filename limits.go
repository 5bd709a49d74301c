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

// CheckSize reports whether a tree is within the limits and free of cycles.
// It expands nothing, so a node that stands in many places is looked at once.
func CheckSize(root *Node) error {
	_, err := measure(root)
	return err
}

type extent struct{ nodes, depth, text int }

type measurer struct {
	known map[*Node]extent // the zero extent marks a node that is being measured
	path  []*Node
}

func measure(root *Node) (extent, error) {
	if root == nil {
		return extent{}, Errors{{Err: errors.New("the tree has no root")}}
	}
	m := measurer{known: map[*Node]extent{}}
	return m.measure(root)
}

func (m *measurer) measure(n *Node) (extent, error) {
	if n == nil {
		return extent{}, nil
	}
	total, seen := m.known[n]
	switch {
	case seen && total.nodes == 0:
		return total, m.refuse(n, "the tree calls itself: %s", m.cycle(n))
	case len(m.path)+max(total.depth, 1) > MaxDepth:
		return total, m.refuse(n, "nodes are nested more than %d deep", MaxDepth)
	case seen:
		return total, nil
	}
	total = extent{nodes: 1, depth: 1}
	for _, attr := range n.Attrs {
		total.text += len(attr.Name) + len(attr.Value)
	}
	if len(n.Children) == 0 && len(n.Attrs) == 0 {
		return total, nil
	}
	m.known[n] = extent{}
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
	m.known[n] = total
	return total, nil
}

func (m *measurer) cycle(n *Node) string {
	var labels []string
	for _, step := range m.path[slices.Index(m.path, n):] {
		labels = append(labels, step.Label())
	}
	return strings.Join(append(labels, n.Label()), " → ")
}

func (m *measurer) refuse(n *Node, format string, args ...any) error {
	return Errors{{Pos: n.Pos, Err: fmt.Errorf(format, args...)}}
}
