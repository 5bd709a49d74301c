// Package extent measures a tree as it would be with every shared part expanded,
// without expanding any. It is generic so that package bough can use it too.
package extent

import (
	"fmt"
	"slices"
	"strings"
)

// Extent is how large a tree is, or may be.
type Extent struct {
	Nodes, Depth int
	Text         int // bytes in attributes
}

// Node is a pointer to a node. A nil one counts for nothing.
type Node interface {
	comparable
	Label() string
}

// Excess says at which node a tree passes a limit or calls itself.
type Excess[N Node] struct {
	At  N
	Err error
}

// Measurer measures trees. It looks only once at a large part that they share.
// After an [Excess] it is of no more use.
type Measurer[N Node] struct {
	Limit Extent
	// Open returns a node's children, and the bytes in its own attributes.
	Open func(N) (children []N, text int)

	known map[N]Extent
	path  []N // from the root to the node being measured
}

// From these sizes on, remembering an extent costs less than measuring it again.
const nodesWorthKeeping, textWorthKeeping = 64, 4096

// Measure returns the extent of the tree under n.
func (m *Measurer[N]) Measure(n N) (Extent, *Excess[N]) {
	var none N
	if n == none {
		return Extent{}, nil
	}
	total, seen := m.known[n]
	switch {
	case len(m.path)+max(total.Depth, 1) > m.Limit.Depth:
		return total, m.tooDeep(n)
	case seen:
		return total, nil
	}
	children, text := m.Open(n)
	total = Extent{Nodes: 1, Depth: 1, Text: text}
	m.path = append(m.path, n)
	for _, child := range children {
		part, excess := m.Measure(child)
		if excess != nil {
			return total, excess
		}
		total = Extent{total.Nodes + part.Nodes, max(total.Depth, part.Depth+1), total.Text + part.Text}
		if total.Nodes > m.Limit.Nodes {
			return total, refuse(n, "the tree has more than %d nodes once its subtrees are expanded", m.Limit.Nodes)
		}
		if total.Text > m.Limit.Text {
			return total, refuse(n, "the tree has more than %d MiB of attributes once its subtrees are expanded", m.Limit.Text>>20)
		}
	}
	m.path = m.path[:len(m.path)-1]
	if total.Nodes >= nodesWorthKeeping || text >= textWorthKeeping {
		if m.known == nil {
			m.known = map[N]Extent{}
		}
		m.known[n] = total
	}
	return total, nil
}

// tooDeep names the cycle, if that is what made the path so long.
func (m *Measurer[N]) tooDeep(last N) *Excess[N] {
	for i, n := range m.path {
		if first := slices.Index(m.path, n); first < i {
			var labels []string
			for _, step := range m.path[first : i+1] {
				labels = append(labels, step.Label())
			}
			return refuse(n, "the tree calls itself: %s", strings.Join(labels, " → "))
		}
	}
	return refuse(last, "nodes are nested more than %d deep", m.Limit.Depth)
}

func refuse[N Node](n N, format string, args ...any) *Excess[N] {
	return &Excess[N]{n, fmt.Errorf(format, args...)}
}
