package extent

import (
	"slices"
	"strings"
	"testing"
)

type node struct {
	label    string
	text     int
	children []*node
}

func (n *node) Label() string { return n.label }

// doubling returns a tree of 2^levels-1 nodes, made of one node for each level.
func doubling(levels int) *node {
	n := &node{label: "leaf", text: 1}
	for range levels - 1 {
		n = &node{label: "pair", children: []*node{n, n}}
	}
	return n
}

func measure(root *node) (size Extent, excess *Excess[*node], opened int) {
	m := Measurer[*node]{Limit: Extent{Nodes: 1 << 20, Depth: 100, Text: 1 << 20}, Open: func(n *node) ([]*node, int) {
		opened++
		return n.children, n.text
	}}
	size, excess = m.Measure(root)
	return size, excess, opened
}

func TestASharedPartCountsInEachPlaceAndIsNotExpanded(t *testing.T) {
	size, excess, opened := measure(doubling(20))
	if want := (Extent{Nodes: 1<<20 - 1, Depth: 20, Text: 1 << 19}); size != want || excess != nil || opened > 200 {
		t.Errorf("got %v and %v after opening %d nodes, want %v", size, excess, opened, want)
	}
}

func TestEachLimit(t *testing.T) {
	cycle := &node{label: "a"}
	cycle.children = []*node{nil, {label: "b", children: []*node{cycle}}}
	// The part is within the limit where it is first met, and too deep in its second place.
	part := doubling(10)
	deep := part
	for range 90 {
		deep = &node{children: []*node{deep}}
	}
	for want, root := range map[string]*node{
		"more than 1048576 nodes":       doubling(60),
		"more than 1 MiB of attributes": {children: slices.Repeat([]*node{{text: 1 << 19}}, 3)},
		"more than 100 deep":            {children: []*node{part, deep}},
		"calls itself: a → b → a":       cycle,
	} {
		if _, excess, _ := measure(root); excess == nil || !strings.Contains(excess.Err.Error(), want) {
			t.Errorf("got %v, want %s", excess, want)
		}
	}
}
