package btcheck

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
)

// places copies a tree so that each node has one place, as in a file: a Go
// node may stand in several, and be wrong in only one. Calls still share their subtree.
type places struct {
	of     map[*bough.Node]place       // by copy
	called map[*bough.Node]*bough.Node // the copy of each subtree's root
	hasNil bool
}

type place struct {
	original *bough.Node
	parent   *bough.Node // a copy
	step     string
}

func (p *places) copy(n *bough.Node, at place) *bough.Node {
	made := n.Over(make([]*bough.Node, len(n.Children))...)
	p.of[made] = at
	if slices.Contains(n.Children, nil) {
		p.hasNil = true
		return made
	}
	for i, step := range steps(n.Children) {
		child := n.Children[i]
		if n.Kind != bough.KindSubTree {
			made.Children[i] = p.copy(child, place{child, made, step})
			continue
		}
		if p.called[child] == nil {
			p.called[child] = p.copy(child, place{child, made, step})
		}
		made.Children[i] = p.called[child]
	}
	return made
}

// steps returns the labels of siblings, numbered where they share one.
func steps(siblings []*bough.Node) (labels []string) {
	count, seen := map[string]int{}, map[string]int{}
	for _, n := range siblings {
		count[n.Label()]++
	}
	for _, n := range siblings {
		label := n.Label()
		seen[label]++
		if count[label] > 1 {
			label = fmt.Sprintf("%s[%d]", label, seen[label])
		}
		labels = append(labels, label)
	}
	return labels
}

func (p *places) path(n *bough.Node) string {
	at := p.of[n]
	if at.parent == nil {
		return at.step
	}
	return p.path(at.parent) + "/" + at.step
}
