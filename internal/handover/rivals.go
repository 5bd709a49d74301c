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
		if !p.isLeaf(n) {
			p.planChildren(n, ahead, chooser)
		}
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
	last, goOn := children[len(children)-1], p.Tree[parent].goesOnAfter()
	rest := goOn // what the children after this one usually come to
	for _, child := range slices.Backward(children) {
		rivalsAfter := func(result facts.Statuses) *Rival {
			outer := ahead.after(p.usualAfter(parent, child, last, result, rest))
			if !p.isReactive(parent) || result == goOn {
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
		isRemedy := child == last && p.Tree[parent].Facts.Flow == facts.WithRemedy
		if p.usual[child] != goOn && !isRemedy {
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
func (p *planner) usualAfter(parent, child, last int, result, rest facts.Statuses) facts.Statuses {
	known := p.Tree[parent].Facts
	switch {
	case result == facts.Running:
		return result
	case known.Flow == facts.WithRemedy:
		return p.usualWithRemedy(parent, child, last, result, rest)
	case known.Stepwise && result == known.While && child != last:
		return facts.Running
	case known.Flow == facts.InOrder && result == known.While:
		return rest
	case known.Flow == facts.ByFirstChild && child == parent+1:
		return p.usualBranch(parent, result, p.usual)
	case p.Tree[parent].Concurrent && (result == p.usual[child] || p.usual[parent] == facts.Running),
		known.Flow == facts.OwnChoice && result == known.While:
		return p.usual[parent]
	}
	return p.Tree[parent].passOn(result)
}

func (p *planner) usualWithRemedy(parent, child, remedy int, result, rest facts.Statuses) facts.Statuses {
	triesAgain := p.Tree[parent].Facts.Ports.Rounds != ""
	switch {
	case child == remedy && result == facts.Success && triesAgain:
		return p.usual[parent]
	case child == remedy:
		return facts.Failure
	case result == facts.Failure || rest == facts.Failure:
		return runsOrFails(p.usual[remedy])
	}
	return rest
}
