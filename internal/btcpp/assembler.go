package btcpp

import (
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis/facts"
)

// Assembler makes ticks of transitions. It walks the tree as the tick must have: the nodes
// from the root down to the last transition are open, and it returns from some and enters
// others to reach the next.
type Assembler struct {
	out   *btrecord.Importer
	nodes []node
	top   *node // the innermost open node

	previous int64    // the time of the last transition
	now      int64    // and of the one that is being made into events
	resets   []change // those since the last that was no reset: what they mean shows only after them
	cause    cause    // of the halts that are being made into events
	closed   bool     // no transition will follow

	trace   bough.Trace // the frame in the making
	began   int64
	entries []btrecord.Entry
	unshown bool  // there is something that no frame has yet: entries, or nodes that ran from the first
	events  int64 // in all frames
}

// change is a transition with its node.
type change struct {
	*node
	to Status
	at int64
	// paused says that it came so long after the one before that a tick may have ended between them.
	paused bool
	// outlasted says so of the one after.
	outlasted bool
	isCleanup bool
}

// shortestPause is the least time between two ticks that time alone tells apart.
const shortestPause = int64(time.Millisecond / time.Microsecond)

// NewAssembler begins a stretch of frames in out. The statuses, if there are any, are
// those of the tree's nodes before its first transition.
func NewAssembler(tree *Tree, out *btrecord.Importer, statuses []Status) *Assembler {
	a := &Assembler{out: out, nodes: nodesOf(tree.Program), unshown: true}
	var running []*bough.NodeInfo
	for i, status := range statuses {
		n := &a.nodes[i]
		n.setStatus(status)
		if status != Running {
			continue
		}
		for ; n != nil && !n.running; n = n.parent {
			n.setStatus(Running)
			n.setRunning(true)
			running = append(running, n.info)
			if n.cleanup == n {
				n.parent.catching = true
			}
		}
	}
	out.Begin(tree.Program, running)
	return a
}

// Add takes the next transition.
func (a *Assembler) Add(t Transition) {
	n := &a.nodes[t.Node]
	c := change{node: n, to: t.Status, at: t.At, paused: t.At-a.previous >= shortestPause, isCleanup: n.isInCleanup()}
	a.previous = t.At
	if len(a.resets) > 0 {
		a.resets[len(a.resets)-1].outlasted = c.paused
	}
	if c.to == Idle || c.isCleanup {
		a.resets = append(a.resets, c)
		return
	}
	a.applyResets(c)
	a.apply(c)
}

// SetEntries adds changed entries to the latest tick.
func (a *Assembler) SetEntries(changed []btrecord.Entry) {
	a.entries = append(a.entries, changed...)
	a.unshown = a.unshown || len(changed) > 0
}

// Close puts out what there is of the last tick.
func (a *Assembler) Close() {
	a.closed = true
	a.applyResets(change{})
	for i := range a.nodes {
		a.catchUp(&a.nodes[i])
	}
	if !a.mayBeOver() {
		a.abandonTick()
	}
	a.endFrame()
}

// Rest tells the assembler that nothing has happened for a while, up to a time. It puts
// out the last tick, unless that is still under way.
func (a *Assembler) Rest(now int64) {
	if a.isHalting() {
		return
	}
	a.applyResets(change{})
	if !a.mayBeOver() {
		return
	}
	a.endFrame()
	if root := &a.nodes[0]; a.unshown && root.running {
		a.now = now
		a.enter(root)
		a.endFrame()
	}
}

var results = [...]bough.Status{Running: bough.Running, Success: bough.Success, Failure: bough.Failure, Skipped: bough.Skipped}

// apply makes events of a change that is no reset.
func (a *Assembler) apply(c change) {
	n := c.node
	a.now = c.at
	if c.to == Running {
		n.runsSince = c.at
	}
	a.closeSkipped(n)
	switch {
	case c.to == Running && n.open: // some nodes say so only as they return
	case c.to == Running:
		a.visit(n, c.paused)
	case n.isLeaf() && n.running && n.guarded && !a.reaches(n, c.paused):
		a.endFrame()
		n.lateResult = results[c.to]
	default:
		a.conclude(n, results[c.to], c.paused)
	}
	n.setStatus(c.to)
}

// conclude goes to a node, and has it return a result.
func (a *Assembler) conclude(n *node, result bough.Status, paused bool) {
	if n.open && !a.reaches(n, paused) {
		a.endFrame()
	}
	if !n.open {
		a.approach(n, paused)
		if n.isBypassedWith(result) {
			a.bypass(n, result)
			return
		}
		a.enter(n)
	}
	a.askAgain(n)
	a.releaseHalts(n, nil)
	a.finish(result)
}

// isBypassedWith reports whether a result of a node that ticked no child can only be its guard's.
func (n *node) isBypassedWith(result bough.Status) bool {
	if n.running || n.isLeaf() || n.isOpaque() || n.status != Idle || n.facts.Instead.Has(facts.Of(result)) {
		return false
	}
	return result == bough.Success && has(n.info, "_successIf") || result == bough.Failure && has(n.info, "_failureIf")
}

// visit has a node ticked.
func (a *Assembler) visit(n *node, paused bool) {
	a.approach(n, paused)
	a.enter(n)
}

// approach leaves a node's parent as the innermost open node: in this tick if that
// can reach the node, and else in a new one.
func (a *Assembler) approach(n *node, paused bool) {
	if n.open || !a.reaches(n, paused) {
		a.endFrame()
	}
	a.moveTo(n.parent)
}

// closeSkipped ends the open nodes that were skipped, now that the tick is seen to be
// elsewhere. The log shows them start, and no more.
func (a *Assembler) closeSkipped(next *node) {
	for a.top != nil && !a.top.contains(next) && a.top.wasSkipped() {
		a.finish(bough.Skipped)
	}
}

// wasSkipped reports whether an open node that has returned can only have returned SKIPPED.
func (n *node) wasSkipped() bool {
	choseABranch := n.facts.Flow == facts.ByFirstChild && n.last != nil
	return !n.isLeaf() && !n.isOpaque() && !n.mayRunAlone() && n.runningChildren == 0 && (!n.heard || choseABranch)
}

// catchUp makes a tick for what another thread did to a node, when no tick is left to find it.
func (a *Assembler) catchUp(n *node) {
	if n.lateResult != 0 {
		a.now = a.previous
		a.conclude(n, n.lateResult, true)
	}
	if len(n.lateHalts) > 0 {
		a.now = n.lateHalts[0].at
		a.visit(n, true)
		a.releaseHalts(n, ranOutOfTime(n))
	}
}

func (a *Assembler) emit(n *node, kind bough.EventKind, status bough.Status) {
	if len(a.trace.Events) == 0 {
		a.began = a.now
	}
	a.trace.Events = append(a.trace.Events, bough.Event{Node: int32(n.info.Index), Kind: kind, Status: status})
}

// abandonTick forgets the open nodes of a tick that the log breaks off in.
func (a *Assembler) abandonTick() {
	for ; a.top != nil; a.top = a.top.parent {
		a.top.open = false
	}
}

// endFrame returns from the open nodes, and puts out the frame if it has events.
func (a *Assembler) endFrame() {
	a.moveTo(nil)
	t := &a.trace
	if len(t.Events) == 0 {
		return
	}
	t.Status = 0
	if !t.Between {
		t.Status = a.nodes[0].result
	}
	a.out.Add(t, time.UnixMicro(a.began), a.entries)
	a.events += int64(len(t.Events))
	t.Events, t.Reasons, t.Between = t.Events[:0], t.Reasons[:0], false
	a.entries, a.unshown = a.entries[:0], false
}
