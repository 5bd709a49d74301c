package bough

import "github.com/bough/bough/internal/handover"

// action is one of the user's actions, with what the compiler has decided about its handover.
type action struct {
	node   *node
	role   handover.Role
	urgent bool
	lane   *handover.Lane
	// catcher is the nearest TryCatch that cleans up after it, if there is one.
	catcher *catcher

	// An action that works outside the tick has a cell, which holds the job of its current run.
	jobCell int

	// The rest is for instant and polled actions.
	canStart func(Tick) bool // may be nil
	start    func(Tick)      // may be nil
	tick     func(Tick) Status
	rivals   *rival
	attempt  int // its number in the instance's attempts, if it has rivals
	// gated says that there is anything to do before it begins. If not, it is simply called.
	gated bool
}

// rival is a [handover.Rival]: the later children of a reactive node, over which an action is chosen.
type rival struct {
	reactive *node
	place    int32
	marks    marks
	outer    *rival
}

// begin is the tick of an instant or polled action that is not acting yet.
func (a *action) begin(m *Instance) Status {
	n := a.node
	if m.words[n.place] == n.mark()+hasty {
		a.takeBack(m)
	}
	if a.canStart != nil && !a.canStart(Tick{m, n}) {
		return m.returned(n, Failure)
	}
	rival := a.runningRival(m)
	gaveWayLastTime := rival != nil && m.attempts().Recent(a.attempt)
	a.noteAttempt(m)
	if gaveWayLastTime {
		return a.tryBeside(m, rival)
	}
	if rival != nil && m.hasToStop(rival) {
		m.haltBeneath(rival.place, rival.reactive)
	}
	// An action that was not chosen over what runs must not halt it by merely waiting.
	if a.isBlocked(m) && (rival != nil || !m.wouldDisplace(n)) {
		m.takePlace(n, waiting)
		return Running
	}
	return m.returned(n, a.act(m))
}

func (a *action) runningRival(m *Instance) *rival {
	for r := a.rivals; r != nil; r = r.outer {
		if r.marks.has(m.words[r.place]) && m.isInReach(r.reactive) {
			return r
		}
	}
	return nil
}

func (a *action) noteAttempt(m *Instance) {
	if a.rivals != nil {
		m.attempts().Add(a.attempt)
		m.hasAttempts = true
	}
}

func (m *Instance) attempts() handover.Attempts { return m.words[m.code.firstAttemptWord:] }

func (a *action) isBlocked(m *Instance) bool {
	return m.code.holdsBack && !a.urgent && m.outside.current.ledger.Blocks(a.lane)
}

// hasToStop reports whether halting a rival would stop anything. If not, the order
// does not matter, and is BehaviorTree.CPP's: start, then halt.
func (m *Instance) hasToStop(r *rival) bool {
	return m.anyRunning(m.code.marked(m.words[r.place]), (*node).holdsSomething)
}

func (n *NodeInfo) holdsSomething() bool {
	return n.action != nil && n.action.role != handover.Instant || n.catcher != nil
}

// wouldDisplace reports whether n has come before a running child of some reactive node.
func (m *Instance) wouldDisplace(n *node) bool {
	for ; n != nil && m.isInReach(n); n = n.Parent {
		if m.words[n.place] >= n.marks.end() {
			return true
		}
	}
	return false
}

// tryBeside asks an action while its rival still runs, in case it gives way again.
func (a *action) tryBeside(m *Instance, r *rival) Status {
	status := a.act(m)
	if status == Running && m.hasToStop(r) {
		m.takePlace(a.node, hasty)
		Tick{m, a.node}.TickAfter(0)
		return Running
	}
	return m.returned(a.node, status)
}

// takeBack halts a hasty action, since its rival's halt may have undone what it began.
func (a *action) takeBack(m *Instance) {
	n := a.node
	m.words[n.place] = n.mark() + waiting
	if n.onHalt != nil {
		n.onHalt(Tick{m, n})
	}
	m.forget(n)
}

// act makes the first call of a run.
func (a *action) act(m *Instance) Status {
	a.catcher.noteWork(m)
	if a.start == nil {
		return a.tick(Tick{m, a.node})
	}
	return a.startAndTick(Tick{m, a.node})
}

func (a *action) startAndTick(t Tick) Status {
	panicked := true
	defer func() {
		// The node is not running yet, so the error's halt will pass it by.
		if panicked && t.n.onHalt != nil {
			t.m.protect(t.n, t.n.onHalt)
		}
	}()
	a.start(t)
	status := a.tick(t)
	panicked = false
	return status
}
