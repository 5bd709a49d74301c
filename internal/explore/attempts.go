package explore

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// markAttempts keeps the attempts of the actions that the reading names. Any other is taken to have given way
// in the last tick or not, as it pleases. Two trees can share that choice only where both are sure
// to remember the same: for an action that stands once, while the nodes above it go back in step.
func (s *side) markAttempts() {
	m := s.m
	for i := range s.leaves {
		l := &s.leaves[i]
		if l.role != action || !m.handover || !l.mayHaveRival() {
			continue
		}
		isNamed := m.pinned[l.node.Node.ID] || m.remembered[l.node.Node.ID] || m.remembered[l.node.Label()]
		l.keepsAttempts = isNamed || m.compares && m.followsRounds() && l.isUnder(mayGoBack) || s.mayOnlyWait(l)
	}
}

func (r reading) followsRounds() bool { return r.rounds || r.jobs }

func mayGoBack(n, _ *bough.NodeInfo) bool {
	known := n.Node.Def.Facts
	return n.Node.Kind != bough.KindSubTree && (!known.Known() || known.Ports.Rounds != "" || known.While != 0 && known.Flow == facts.Unknown)
}

func (m *machine) repeatedActions() map[string]bool {
	repeated := map[string]bool{}
	for _, s := range m.sides {
		seen := map[int]bool{}
		for _, l := range s.leaves {
			if m.compares && l.role == action && seen[l.class] {
				repeated[l.node.Label()] = true
			}
			seen[l.class] = true
		}
	}
	return repeated
}

// numberRounds names each node that may go back over actions with rivals, and each of its children,
// so that two trees share the numbers. Other nodes get zero.
func (s *side) numberRounds() []int {
	numbers := make([]int, len(s.leaves))
	for _, n := range s.program.Nodes() {
		if len(n.Children) == 0 || !mayGoBack(n, nil) {
			continue
		}
		var classes []int
		for _, l := range s.actionsIn(n) {
			if l.mayHaveRival() {
				classes = append(classes, l.class)
			}
		}
		if classes == nil {
			continue
		}
		own := s.m.names.number(fmt.Append(nil, "rounds", n.Node.ID, classes, numbers[n.Index]))
		numbers[n.Index] = own
		for i, child := range n.Children {
			numbers[child.Index] = s.m.names.number(fmt.Append(nil, "round", own, i))
		}
	}
	return numbers
}
