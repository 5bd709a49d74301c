package explore

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// isPermanent chooses whether a permanent error is behind the failure of a decorator's child.
// Two trees get the same answer only if they blame the same call.
func (s *side) isPermanent(decorator *bough.NodeInfo) bool {
	blamed, failed := s.stepper.Blamed()
	for n := blamed; n != decorator; n = n.Parent {
		if mayBlameAnEarlierStep(n) {
			blamed, failed = n, true
		}
	}
	branch := s.leaves[blamed.Index:blamed.End]
	if !mayBlameAnEarlierStep(blamed) {
		branch = branch[:1]
	}
	if !failed || !slices.ContainsFunc(branch, func(l leaf) bool { return l.node.Node.Kind != bough.KindSubTree && !l.node.Node.Def.Builtin }) {
		return false
	}
	q := s.question(&branch[0])
	q.cause, q.lasts = aboutErrors, true
	if s.m.compares && len(blamed.Children) > 0 {
		q.class = s.shapeOf(branch)
	}
	return s.m.decide(q, 2) == 1
}

// mayBlameAnEarlierStep is true of a node that calls other leaves between a child's failure and its own.
func mayBlameAnEarlierStep(n *bough.NodeInfo) bool {
	return n.Node.Def.Shape.Concurrent || n.Node.Def.Facts.Flow == facts.WithRemedy
}

// shapeOf returns a number that two branches share if they have the same nodes in the same places.
func (s *side) shapeOf(branch []leaf) int {
	shape := []byte("shape")
	for _, l := range branch {
		shape = fmt.Appendf(shape, " %q %d %d %q", l.node.Node.ID, l.class, len(l.node.Children), s.settings(&l))
	}
	return s.m.names.number(shape)
}
