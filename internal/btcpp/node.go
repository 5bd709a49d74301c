package btcpp

import (
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
)

// node is what an [Assembler] knows of one node.
type node struct {
	info     *bough.NodeInfo
	parent   *node
	children []*node
	rank     int // among its siblings
	facts    facts.Node
	// maySkip says that it may be ticked and leave nothing in the log.
	maySkip bool
	// guarded says that no tick reaches it without first showing a node that a reactive one asks.
	guarded bool
	// cleanup is the nearest catch, at it or above it, that a halt of its TryCatch ticks.
	cleanup *node
	// hasWhile says that it has a _while guard, which may halt it.
	hasWhile bool

	status       Status // as the log has it
	busyChildren int    // whose status is not Idle
	runsSince    int64  // when it last became Running, or 0 if the log lacks that
	// running is as the events have it. The log's status stays Running if all children were skipped.
	running         bool
	runningChildren int
	heard           bool // a child has succeeded or failed since it started
	catching        bool // a child has failed since it started

	// The rest is about the last time that it was ticked.
	open   bool         // it has yet to return
	fresh  bool         // it started then
	last   *node        // the child that it ticked last
	result bough.Status // what it returned

	// Other threads change statuses between ticks. These wait for the tick that finds out.
	lateResult bough.Status // of an action on its own thread
	lateHalts  []change     // by a Timeout's timer

	halted *change // its halt, while that is among the resets
}

func nodesOf(program *bough.Program) []node {
	nodes := make([]node, len(program.Nodes()))
	for i, info := range program.Nodes() {
		n := &nodes[i]
		n.info, n.facts, n.hasWhile = info, factsOf(info.Node), has(info, "_while")
		if info.Parent != nil {
			n.parent = &nodes[info.Parent.Index]
			n.rank = len(n.parent.children)
			n.parent.children = append(n.parent.children, n)
		}
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		n := &nodes[i]
		n.maySkip = n.maySkip || n.hasWhile || has(n.info, "_skipIf") || n.facts.Instead.Has(facts.Skipped)
		if n.maySkip && n.parent != nil {
			n.parent.maySkip = true
		}
	}
	for i := 1; i < len(nodes); i++ {
		n, parent := &nodes[i], nodes[i].parent
		n.guarded = parent.guarded || parent.isReactive() && n.rank > 0 && !parent.children[0].maySkip
		n.cleanup = parent.cleanup
		if port := parent.facts.Ports.RemedyOnHalt; port != "" && n.isLastChild() && !analysis.Is(parent.info.Node, port, false) {
			n.cleanup = n
		}
	}
	return nodes
}

// factsOf narrows what a decorator may return without its child to what its port says.
func factsOf(n *bough.Node) facts.Node {
	known := analysis.Facts(n)
	if known.Ports.Instead == "" {
		return known
	}
	if status, isConstant := analysis.Constant[bough.Status](n, known.Ports.Instead); isConstant {
		known.Instead = facts.Of(status)
	}
	return known
}

func has(n *bough.NodeInfo, attribute string) bool {
	_, given := n.Node.Attr(attribute)
	return given
}

func (n *node) contains(other *node) bool { return n.info.Contains(other.info) }
func (n *node) isLeaf() bool              { return len(n.children) == 0 }
func (n *node) isLastChild() bool         { return n.rank == len(n.parent.children)-1 }

// isOpaque reports whether the node is a parent whose rules are not known.
func (n *node) isOpaque() bool { return !n.isLeaf() && !n.facts.Known() }

// isReactive is true of ReactiveSequence and ReactiveFallback.
func (n *node) isReactive() bool { return n.facts.Reactive && n.facts.Flow == facts.InOrder }

func (n *node) isParallel() bool { return n.facts.Flow == facts.SideBySide }

func (n *node) isTimeout() bool { return n.facts.CutsShort != 0 && !n.isParallel() }

// hasRunOut reports whether a Timeout's time was up at a moment, and whether the log can tell.
func (n *node) hasRunOut(at int64) (isUp, isKnown bool) {
	msec, isConstant := analysis.Constant[uint32](n.info.Node, "msec")
	if !isConstant || n.runsSince == 0 {
		return false, false
	}
	const slack = time.Millisecond // the timer and the log go by different clocks
	limit := time.Duration(msec)*time.Millisecond - slack
	return msec > 0 && at-n.runsSince >= limit.Microseconds(), true
}

// mayHaveRunOut reports whether the node is a Timeout whose timer may have fired by a moment.
func (n *node) mayHaveRunOut(at int64) bool {
	if !n.isTimeout() {
		return false
	}
	isUp, isKnown := n.hasRunOut(at)
	return isUp || !isKnown
}

// mayRunAlone reports whether an open parent may return RUNNING though no child runs.
func (n *node) mayRunAlone() bool {
	mayWait := n.facts.Instead.Has(facts.Running) && n.last == nil
	return mayWait || n.facts.OnSkipped.Has(facts.Running) && n.children[0].maySkip
}

// goesOn reports whether the child that the node ticked last lets it go on to another, or to another round.
func (n *node) goesOn() bool {
	return n.last.result == bough.Skipped || n.facts.While.Has(facts.Of(n.last.result))
}

func (n *node) setStatus(status Status) {
	if n.parent != nil {
		n.parent.busyChildren += count(status != Idle) - count(n.status != Idle)
	}
	n.status = status
}

func (n *node) setRunning(running bool) {
	if n.parent != nil {
		n.parent.runningChildren += count(running) - count(n.running)
	}
	n.running = running
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// openAncestor returns the nearest open node above n, if there is one, and its child on the way to n.
func (n *node) openAncestor() (ancestor, child *node) {
	child = n
	for child.parent != nil && !child.parent.open {
		child = child.parent
	}
	return child.parent, child
}
