package btcpp

import (
	"errors"
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// A node that goes from RUNNING to IDLE was halted, and children are halted before their
// parents. The highest node that a halt reached, its top, tells who asked for it.

var (
	errNoCause    = errors.New("the log does not say why")
	errCleanupCut = errors.New("a TryCatch that is being halted does not wait for its catch")
)

func ranOutOfTime(timeout *node) error { return fmt.Errorf("%s ran out of time", timeout.info.Label()) }

// cause is what brought about the halt of a node and all beneath it.
type cause struct {
	top     *node
	byWhile bool
	byTimer bool
	// reason is set where the events around the halt would suggest a wrong cause.
	reason error
}

// isInCleanup reports whether a node that changes now does so because a TryCatch above it is being halted.
func (n *node) isInCleanup() bool {
	for catch := n.cleanup; catch != nil; catch = catch.parent.cleanup {
		if catch.parent.running && !catch.parent.catching {
			return true
		}
	}
	return false
}

// applyResets makes events of the resets that came before a change. That has no node if none has come.
func (a *Assembler) applyResets(next change) {
	resets := withoutOwnReset(a.resets, next)
	for i := range resets {
		if c := &resets[i]; c.running && !c.isCleanup {
			c.halted = c
		}
	}
	for _, c := range resets {
		a.applyReset(c, next)
		c.setStatus(c.to)
		c.halted = nil
	}
	a.resets, a.cause = a.resets[:0], cause{}
}

// isHalting reports whether the last reset is a halt that must go on, as when the next action is slow to stop.
func (a *Assembler) isHalting() bool {
	if len(a.resets) == 0 {
		return false
	}
	n := a.resets[len(a.resets)-1].node
	if !n.running || n.parent == nil || n.hasWhile {
		return false
	}
	return !n.parent.facts.Reactive && !n.parent.isTimeout() && !n.parent.isOpaque()
}

// withoutOwnReset drops the reset that some nodes, such as Nav2's RecoveryNode, give
// themselves just before they return a result.
func withoutOwnReset(resets []change, next change) []change {
	last := len(resets) - 1
	if last < 0 || resets[last].node != next.node || next.to == Running || !next.running {
		return resets
	}
	if next.parent == nil && !next.open && next.paused || next.hasWhile && next.paused {
		return resets
	}
	return resets[:last]
}

func (a *Assembler) applyReset(c, next change) {
	n := c.node
	a.now = c.at
	if c.isCleanup {
		a.putOut(c)
		return
	}
	if !n.running {
		return
	}
	a.closeSkipped(n)
	if n == a.top && n.wasSkipped() {
		a.finish(bough.Skipped)
		return
	}
	if n.lateResult != 0 && n.displacedBranch() == nil && n.parent.halted == nil {
		a.conclude(n, n.lateResult, c.paused)
		return
	}
	if a.cause.top == nil || !a.cause.top.contains(n) {
		a.cause = a.findCause(c, next)
	}
	a.putOut(c)
	if n != a.cause.top {
		return
	}
	switch {
	case n.parent == nil:
		a.endFrame()
	case a.cause.byWhile:
		a.bypass(n, bough.Skipped)
	}
	a.cause = cause{}
}

// findCause finds what asked for a halt, and moves the walk there.
func (a *Assembler) findCause(c, next change) cause {
	if top := c.displacedBranch(); top != nil {
		a.moveTo(top.parent)
		if top.halted == nil { // the log breaks off before the halt has come up to it
			return cause{top: top, reason: errNoCause}
		}
		return cause{top: top}
	}
	top := c.topOfHalt()
	parent := top.parent
	parentEnds := next.node == parent && next.to != Running
	// Where the log ends, the halt may have gone on upwards.
	breaksOff := a.closed && (top.halted == nil || !top.halted.outlasted)
	switch {
	case parent == nil:
		a.endFrame()
		a.trace.Between = true
		return cause{top: top}
	case parent.isTimeout() && (parentEnds || top.isHaltedByTimer(c.at, breaksOff)):
		return cause{top: top, byTimer: true}
	case parent.isParallel() && parentEnds && parent.open && (!top.hasWhile || parent.last != nil && !parent.last.running):
		a.moveTo(parent)
		return cause{top: top}
	case parent.isOpaque() && parent.open && !top.open && !c.paused:
		a.moveTo(parent)
	default:
		a.approach(top, c.paused)
	}
	if breaksOff {
		return cause{top: top, reason: errNoCause}
	}
	return a.causeAtItsTurn(top, next)
}

// isHaltedByTimer reports whether the Timeout above a node halted it, though that has yet to fail.
func (n *node) isHaltedByTimer(at int64, breaksOff bool) bool {
	isUp, isKnown := n.parent.hasRunOut(at)
	return !n.hasWhile && (isUp || !isKnown && !breaksOff)
}

// causeAtItsTurn finds what halted a node as its parent came to tick it.
func (a *Assembler) causeAtItsTurn(top *node, next change) cause {
	parent := top.parent
	// A pause after the halt shows nothing if a sibling was being halted in it.
	mayBeParents := parent.halted != nil && parent.runningChildren > 1
	switched := parent.facts.Reactive && parent.facts.Flow == facts.OwnChoice
	if switched && top.hasWhile {
		switched = next.node != nil && next.node != parent && parent.contains(next.node) && !top.contains(next.node)
	}
	switch {
	case switched, parent.isOpaque() && !top.hasWhile:
		return cause{top: top}
	case top.hasWhile && !parent.isOpaque() && !mayBeParents:
		a.passOn(top)
		return cause{top: top, byWhile: true}
	}
	return cause{top: top, reason: errNoCause}
}

// displacedBranch returns the branch around a node that a reactive parent, by what it has
// heard in this tick, must halt. It is nil if there is none.
func (n *node) displacedBranch() *node {
	parent, branch := n.openAncestor()
	if n.open || parent == nil || !parent.facts.Reactive || parent.last == nil || parent.last.rank >= branch.rank {
		return nil
	}
	switch parent.facts.Flow {
	case facts.InOrder:
		if !parent.goesOn() {
			return branch
		}
	case facts.ByFirstChild:
		unwanted := map[bough.Status]int{bough.Success: 2, bough.Failure: 1}
		if parent.last.rank == 0 && unwanted[parent.last.result] == branch.rank {
			return branch
		}
	}
	return nil
}

// topOfHalt follows a node's halt up through the resets.
func (n *node) topOfHalt() *node {
	for n.parent != nil && n.parent.halted != nil {
		if n.halted != nil && n.halted.outlasted && (n.hasWhile || n.parent.mayHaveRunOut(n.halted.at)) {
			break // its parent's halt is another, which came later
		}
		n = n.parent
	}
	return n
}

// putOut makes events of a halt, or of a change in a cleanup, unless they must wait for a Timeout.
func (a *Assembler) putOut(c change) {
	if a.cause.byTimer {
		timeout := a.cause.top.parent
		timeout.lateHalts = append(timeout.lateHalts, c)
		return
	}
	if len(c.lateHalts) > 0 {
		a.releaseHalts(c.node, ranOutOfTime(c.node))
	}
	a.emitOutOfTurn(c, a.cause.reason)
}

// releaseHalts makes events of what a Timeout's timer did since the Timeout was last ticked.
func (a *Assembler) releaseHalts(timeout *node, reason error) {
	for _, c := range timeout.lateHalts {
		a.emitOutOfTurn(c, reason)
	}
	timeout.lateHalts = timeout.lateHalts[:0]
}

// emitOutOfTurn makes events of a change that the walk does not go to.
func (a *Assembler) emitOutOfTurn(c change, reason error) {
	n := c.node
	if c.to != Idle {
		a.startInCleanup(n)
	}
	switch {
	case c.to == Running || !n.running:
	case c.to != Idle:
		a.emit(n, bough.Finish, results[c.to])
		n.setRunning(false)
	default:
		if c.isCleanup {
			reason = errCleanupCut
		}
		if reason != nil {
			a.trace.Reasons = append(a.trace.Reasons, bough.Reason{Event: len(a.trace.Events), Err: reason})
		}
		a.emit(n, bough.Halt, 0)
		n.lateResult = 0
		n.setRunning(false)
	}
}

func (a *Assembler) startInCleanup(n *node) {
	if n != nil && !n.running {
		a.startInCleanup(n.parent)
		a.emit(n, bough.Start, 0)
		n.setRunning(true)
	}
}
