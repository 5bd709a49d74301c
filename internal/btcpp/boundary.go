package btcpp

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// Where one tick ends and the next begins is decided by the nodes' rules. Time is asked
// only where they allow both, since a leaf may take seconds within one tick.

// reaches reports whether the tick under way goes on to a node: to its result if the
// node is open, and else to tick it.
func (a *Assembler) reaches(n *node, paused bool) bool {
	if a.top == nil || paused && a.mayBeOver() {
		return false
	}
	if n.open {
		return n == a.top && !n.keepsRunning() && !(n.facts.Stepwise && n.yields())
	}
	ancestor, child := n.openAncestor()
	return ancestor.mayGoOnTo(child)
}

// mayGoOnTo reports whether an open node may tick a child before it returns.
func (n *node) mayGoOnTo(child *node) bool {
	last := n.last
	switch {
	case last == nil:
		return true
	case n.isParallel() || n.isOpaque():
		return child.rank > last.rank
	case last.running:
		return false
	case n.isReactive() && last.status == Idle && last.result != bough.Skipped:
		return false // it resets its children as it returns
	case child.rank > last.rank:
		return !n.yields()
	case n.facts.Flow == facts.Unknown: // Repeat and Retry go round again only after a child that ran
		return n.goesOn() && !last.fresh
	}
	// RecoveryNode goes back to its first child, and RoundRobin goes round.
	return n.facts.Ports.Rounds != "" || n.facts.Flow == facts.OwnChoice && n.goesOn()
}

// yields reports whether an open node returns RUNNING, though its child has finished,
// before it ticks another or the same again.
func (n *node) yields() bool {
	if n.last == nil || n.last.result == bough.Skipped {
		return false
	}
	goesRound := n.facts.Flow == facts.Unknown
	return n.keepsRunning() || n.goesOn() && n.last.fresh && (goesRound || n.facts.Stepwise && !n.last.isLastChild())
}

// keepsRunning reports whether an open node can only return RUNNING for its child's success, as a loop does.
func (n *node) keepsRunning() bool {
	return n.last != nil && n.last.result == bough.Success && n.facts.OnSuccess == facts.Running
}

// mayBeOver reports whether the tick may have ended with no further transition.
func (a *Assembler) mayBeOver() bool {
	for n := a.top; n != nil; n = n.parent {
		if !n.mayHaveReturned() {
			return false
		}
	}
	return true
}

// mayHaveReturned reports whether an open node may have returned RUNNING with no further transition.
func (n *node) mayHaveReturned() bool {
	switch {
	case n.status != Running:
		return false
	case n.isLeaf() || n.isOpaque():
		return true
	case n.runningChildren == 0:
		return n.yields() || !n.heardInThisTick() && n.mayRunAlone()
	case n.isReactive():
		return n.busyChildren == 1 && (n.last == nil || n.last.running || n.goesOn())
	case n.isParallel():
		return !n.owesAStart()
	}
	return true
}

func (n *node) heardInThisTick() bool { return n.last != nil && n.last.result != bough.Skipped }

// owesAStart reports whether an open parallel node has yet to start a child in this tick.
func (n *node) owesAStart() bool {
	if n.last == nil {
		return false
	}
	later := n.children[n.last.rank+1:]
	isDue := func(child *node) bool { return child.status == Idle && !child.maySkip }
	if n.facts.Staged {
		return n.last.result == bough.Success && len(later) > 0 && isDue(later[0])
	}
	return n.fresh && slices.ContainsFunc(later, isDue)
}
