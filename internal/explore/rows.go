package explore

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// A reactive node ticks all its children up to the one that runs, so to let each of them run takes
// quadratic time. But take a row of children that both trees have, that touch no entry and keep
// no state, and that a tick can pass. If its first and last child can do all that any child can,
// those between need never be left running:
//
//   - The first one's action shows whether the two trees tick the row at the same moments.
//   - While the last one runs, the rest of each tree sees all that it could see of any other. And
//     each action before it shows whether it halts a later child in both trees alike.
//
// The runs that are left are real ones, and a shortest difference is among them.

// shortensRows is turned off by the test that checks this reasoning.
var shortensRows = true

// rowChild is what is known of a reactive node's child.
type rowChild struct {
	// shape is shared with the same child in the other tree. It is zero if the child cannot be in a row.
	shape int
	// mayEnd says that it can be a row's first or last.
	mayEnd bool
}

func (m *machine) shortenRows() {
	if !m.compares || m.jobs || len(m.pinned) > 0 || !shortensRows {
		return
	}
	first, second := m.sides[0], m.sides[1]
	ours, theirs := first.rowChildren(), second.rowChildren()
	ends := map[int]*bough.NodeInfo{}
	for i, child := range theirs {
		if child.mayEnd {
			ends[child.shape] = second.leaves[i].node
		}
	}
	for _, parent := range first.program.Nodes() {
		var twin *bough.NodeInfo // of the child before, if that is in a row
		var pending [][2]*bough.NodeInfo
		for _, n := range parent.Children {
			child := ours[n.Index]
			twin = second.nextSibling(twin)
			if twin == nil || child.shape == 0 || theirs[twin.Index].shape != child.shape {
				twin, pending = nil, nil
				if child.mayEnd {
					twin = ends[child.shape]
				}
				continue
			}
			if child.mayEnd && theirs[twin.Index].mayEnd {
				for _, pair := range pending {
					first.keepFromRunning(pair[0])
					second.keepFromRunning(pair[1])
				}
				pending = nil
			}
			pending = append(pending, [2]*bough.NodeInfo{n, twin})
		}
	}
}

func (s *side) nextSibling(n *bough.NodeInfo) *bough.NodeInfo {
	if n == nil || n.End == n.Parent.End {
		return nil
	}
	return s.leaves[n.End].node
}

func (s *side) keepFromRunning(n *bough.NodeInfo) {
	for i := n.Index; i < n.End; i++ {
		l := &s.leaves[i]
		l.tried = slices.DeleteFunc(slices.Clone(l.results), func(status bough.Status) bool { return status == bough.Running })
		// The last child's action could have changed its answer by the next round, so that need not be kept.
		s.horizon.fixed[l.class] = l.role == condition
	}
}

// places gives the first and the last node of each class.
type places map[int][2]int

// rowChildren returns one for each node.
func (s *side) rowChildren() []rowChild {
	at, children := places{}, make([]rowChild, len(s.leaves))
	for i, l := range s.leaves {
		span, seen := at[l.class]
		if !seen {
			span[0] = i
		}
		at[l.class] = [2]int{span[0], i}
	}
	for _, parent := range s.leaves {
		if !isReactive(parent.node) || len(parent.node.Children) < 3 {
			continue
		}
		goOn := parent.node.Node.Def.Facts.While
		for _, n := range parent.node.Children {
			if !s.isSelfContained(n, at) {
				continue
			}
			// A condition that the child asks twice must give one answer. Trying both for all of them is nearly always enough.
			for _, answer := range []facts.Statuses{facts.Success, facts.Failure} {
				probe := probe{s, at, answer}
				if probe.results(n).Has(goOn) {
					children[n.Index].shape = s.shapeOf(s.leaves[n.Index:n.End])<<8 | int(goOn)
				}
				children[n.Index].mayEnd = children[n.Index].mayEnd || probe.endsInFreeAction(n)
			}
		}
	}
	return children
}

// isSelfContained reports whether a branch does the same wherever it stands, and leaves no trace.
func (s *side) isSelfContained(top *bough.NodeInfo, at places) bool {
	// Whether an action halts a rival within the branch can depend on the rivals outside.
	hasOuterRival := s.leaves[top.Parent.Index].mayHaveRival()
	return !slices.ContainsFunc(s.leaves[top.Index:top.End], func(l leaf) bool {
		n := l.node
		switch {
		case hasScripts(n) || len(l.inputs)+len(l.outputs) > 0 || l.keepsAttempts:
			return true
		case l.role == condition:
			return at[l.class][0] < top.Index || at[l.class][1] >= top.End
		case l.role == action:
			isInnerRival := func(above, child *bough.NodeInfo) bool { return top.Contains(above) && hasLaterRival(above, child) }
			return slices.Equal(l.results, onlyRunning) || hasOuterRival && l.isUnder(isInnerRival)
		}
		return !n.Node.Def.Builtin || !onlyPassesOnResults(n.Node.Def.Facts)
	})
}

// onlyPassesOnResults is true of Sequence, Inverter, AlwaysSuccess and their like.
func onlyPassesOnResults(known facts.Node) bool {
	isFixed := func(result facts.Statuses) bool { return result == facts.Success || result == facts.Failure }
	return known == facts.Node{Flow: facts.InOrder, While: known.While, Reactive: known.Reactive} ||
		known == facts.Node{Returns: known.Returns} && isFixed(known.Returns) ||
		known == facts.Node{OnSuccess: known.OnSuccess, OnFailure: known.OnFailure, Restates: known.Restates} && isFixed(known.OnSuccess) && isFixed(known.OnFailure)
}

// probe says what a self-contained branch is sure to be able to do.
type probe struct {
	*side
	at places
	// answer is that of the conditions that stand in several places.
	answer facts.Statuses
}

func (p probe) standsOnce(l *leaf) bool { return p.at[l.class][0] == p.at[l.class][1] }

// results returns some of those that a node may give as it starts.
func (p probe) results(n *bough.NodeInfo) (may facts.Statuses) {
	l, known := &p.leaves[n.Index], n.Node.Def.Facts
	switch {
	case l.isStandIn():
		for _, status := range l.results {
			may |= facts.Of(status)
		}
		if l.role == condition && !p.standsOnce(l) {
			return may & p.answer
		}
		return may
	case len(n.Children) == 0:
		return known.Returns
	case known.Flow == facts.InOrder:
		for _, child := range n.Children {
			results := p.results(child)
			may |= results &^ known.While
			if !results.Has(known.While) {
				return may
			}
		}
		return may | known.While
	}
	results := p.results(n.Children[0])
	if results.Has(facts.Success) {
		may |= known.OnSuccess
	}
	if results.Has(facts.Failure) {
		may |= known.OnFailure
	}
	return may
}

// endsInFreeAction reports whether a tick can come to a branch's last leaf, and that is an action
// which stands nowhere else and can give the branch any result.
func (p probe) endsInFreeAction(n *bough.NodeInfo) bool {
	l, known := &p.leaves[n.Index], n.Node.Def.Facts
	if len(n.Children) == 0 {
		return l.role == action && len(l.results) == len(anyResult) && p.standsOnce(l)
	}
	last := len(n.Children) - 1
	stops := func(child *bough.NodeInfo) bool { return !p.results(child).Has(known.While) }
	tellsResults := known.Flow == facts.InOrder || known.OnSuccess != known.OnFailure
	return tellsResults && !slices.ContainsFunc(n.Children[:last], stops) && p.endsInFreeAction(n.Children[last])
}
