package btcpp

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// These are the steps of an Assembler's walk: into a node, and back out of it. Each makes
// the events that bough's own engine would have.

// moveTo makes a node the innermost open one.
func (a *Assembler) moveTo(n *node) {
	if n != nil && !n.open {
		a.moveTo(n.parent)
		a.enter(n)
	}
	for a.top != n {
		a.leave()
	}
}

// enter ticks a child of the innermost open node.
func (a *Assembler) enter(n *node) {
	a.passOn(n)
	if n.running {
		a.emit(n, bough.Resume, 0)
	} else {
		a.emit(n, bough.Start, 0)
		n.heard, n.catching = false, false
	}
	n.open, n.fresh, n.last, n.result = true, !n.running, nil, bough.Running
	n.setRunning(true)
	a.top = n
}

// passOn has a node's parent go on to it, by way of the children that run before it.
func (a *Assembler) passOn(n *node) {
	if parent := n.parent; parent != nil {
		if n.rank > 0 {
			a.askAgain(parent)
		}
		if parent.runningChildren > count(n.running) {
			a.resumeChildren(parent, n.rank)
		}
		parent.last = n
	}
}

// askAgain makes the events of a condition that IfThenElse or WhileDoElse must have asked.
// They do not always reset it, and the same answer is then no change of status.
func (a *Assembler) askAgain(n *node) {
	if n.facts.Flow != facts.ByFirstChild || n.last != nil || !n.fresh && !n.facts.Reactive {
		return
	}
	if condition := n.children[0]; condition.isLeaf() && (condition.status == Success || condition.status == Failure) {
		a.enter(condition)
		a.finish(results[condition.status])
	}
}

// leave has the innermost open node return RUNNING.
func (a *Assembler) leave() {
	n := a.top
	if n.runningChildren > count(n.last != nil && n.last.running) {
		a.resumeChildren(n, len(n.children))
	}
	n.open, a.top = false, n.parent
}

// resumeChildren ticks the running children that follow the last one ticked, up to a
// rank. That changes no status, so the log does not show it.
func (a *Assembler) resumeChildren(n *node, end int) {
	if len(n.lateHalts) > 0 {
		return
	}
	from := 0
	if n.last != nil {
		from = min(n.last.rank+1, end)
	}
	for _, child := range n.children[from:end] {
		if !child.running {
			continue
		}
		a.enter(child)
		isPassed := n.facts.Flow == facts.InOrder && end < len(n.children)
		switch {
		case child.lateResult != 0:
			a.finish(child.lateResult)
		case isPassed && child.mayEndUnseen():
			a.finishSkipped()
		default:
			a.leave()
		}
	}
}

// mayEndUnseen reports whether a running node may be skipped with no mark in the log, as a
// Delay is when its time is over and its child is skipped.
func (n *node) mayEndUnseen() bool {
	holdsOn := func(child *node) bool { return child.running && !child.mayEndUnseen() }
	return n.maySkip && !n.isLeaf() && !n.isOpaque() && !slices.ContainsFunc(n.children, holdsOn)
}

// finishSkipped has the innermost open node return SKIPPED, after all that run beneath it.
func (a *Assembler) finishSkipped() {
	for _, child := range a.top.children {
		if child.running {
			a.enter(child)
			a.finishSkipped()
		}
	}
	a.finish(bough.Skipped)
}

// finish has the innermost open node return a result.
func (a *Assembler) finish(result bough.Status) {
	n := a.top
	a.emit(n, bough.Finish, result)
	n.open, a.top = false, n.parent
	n.end(result)
}

// bypass has a guard answer for a child of the innermost open node.
func (a *Assembler) bypass(n *node, result bough.Status) {
	a.passOn(n)
	a.emit(n, bough.Bypass, result)
	n.fresh = true
	n.end(result)
}

func (n *node) end(result bough.Status) {
	n.result, n.lateResult = result, 0
	n.setRunning(false)
	if parent := n.parent; parent != nil && result != bough.Skipped {
		parent.heard = true
		parent.catching = parent.catching || result == bough.Failure
	}
}
