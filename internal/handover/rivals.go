package handover

import (
	"slices"

	"github.com/bough/bough/internal/analysis/facts"
)

// Rival is the later children of a reactive node above an action. If one of them is
// running when the action is about to act, the action has been chosen over it.
type Rival struct {
	Reactive   int
	First, End int // the nodes in those children
	// Holds says that these children, or an outer rival's, may have something to stop.
	Holds bool
	Outer *Rival // the same for a reactive node further up
}

// Rivals returns, for each instant or polled action, the rivals that it halts before it acts.
//
// The later children of a reactive node are a rival if two things hold. A condition
// stands before the action within its own child of that node: otherwise the action
// is its own guard. And, if all goes well from the action on, that child takes
// over: otherwise the action is only a step on the way to what runs already.
func Rivals(tree Tree) []*Rival {
	p := planner{
		Tree:   tree,
		rivals: make([]*Rival, len(tree)),
		usual:  usualResults(tree),
		asking: tree.count(func(n *Node) bool { return n.Role == Condition || n.Facts.Asks || n.Guarded }),
		holds:  tree.count(func(n *Node) bool { return n.Holds }),
	}
	p.plan(0, prospects{}, nobody)
	return p.rivals
}

type planner struct {
	Tree
	rivals        []*Rival
	usual         []facts.Statuses
	asking, holds runningTotal
}

// prospects are the rivals that a node takes over from, for each result that it may give.
type prospects struct{ success, failure, running *Rival }

func (p prospects) after(result facts.Statuses) *Rival {
	switch result {
	case facts.Success:
		return p.success
	case facts.Failure:
		return p.failure
	}
	return p.running
}

const nobody = -1

// plan is given the chooser: the lowest node above n within which a condition stands before n.
func (p *planner) plan(n int, ahead prospects, chooser int) {
	node := &p.Tree[n]
	if node.Guarded || node.Facts.Asks {
		chooser = n
	}
	asked := chooser
	if node.Eager {
		chooser = n
	}
	switch node.Role {
	case Instant:
		p.rivals[n] = above(chooser, ahead.success)
		if node.Eager && p.rivals[n] == nil {
			p.rivals[n] = above(asked, ahead.running) // what has a start may well run long
		}
	case Polled:
		p.rivals[n] = above(chooser, ahead.running)
	case Other:
		p.planChildren(n, ahead, chooser)
	}
}

// above drops the rivals at or under the chooser, over which its condition has chosen nothing.
func above(chooser int, rival *Rival) *Rival {
	for rival != nil && rival.Reactive >= chooser {
		rival = rival.Outer
	}
	return rival
}

func (p *planner) planChildren(parent int, ahead prospects, chooser int) {
	children := slices.Collect(p.children(parent))
	rest := p.Tree[parent].Facts.While // what the children after this one usually come to
	for _, child := range slices.Backward(children) {
		rivalsAfter := func(result facts.Statuses) *Rival {
			outer := ahead.after(p.usualAfter(parent, child, result, rest))
			if !p.isReactive(parent) || result == p.Tree[parent].Facts.While {
				return outer
			}
			return p.laterChildren(parent, child, outer)
		}
		own := prospects{rivalsAfter(facts.Success), rivalsAfter(facts.Failure), rivalsAfter(facts.Running)}
		if p.asking.anyIn(parent+1, child) {
			p.plan(child, own, parent)
		} else {
			p.plan(child, own, chooser)
		}
		if p.usual[child] != p.Tree[parent].Facts.While {
			rest = p.usual[child]
		}
	}
}

func (p *planner) laterChildren(reactive, child int, outer *Rival) *Rival {
	first, end := p.Tree[child].End, p.Tree[reactive].End
	if first == end {
		return outer
	}
	holds := p.holds.anyIn(first, end) || outer != nil && outer.Holds
	return &Rival{Reactive: reactive, First: first, End: end, Holds: holds, Outer: outer}
}

// usualAfter says what a parent returns once a child has given a result, if all goes well from there.
func (p *planner) usualAfter(parent, child int, result, rest facts.Statuses) facts.Statuses {
	known := p.Tree[parent].Facts
	switch {
	case result == facts.Running:
		return result
	case known.Flow == facts.InOrder && result == known.While:
		return rest
	case known.Flow == facts.ByFirstChild && child == parent+1:
		return p.usualBranch(parent, result, p.usual)
	case p.Tree[parent].Concurrent && p.usual[parent] == facts.Running:
		return facts.Running
	}
	return passedOn(known, result)
}
