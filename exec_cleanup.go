package bough

import (
	"slices"

	"github.com/bough/bough/internal/handover"
)

// Cleanup is the last child of a TryCatch that was halted. It runs by itself, in its
// own places and with a queue of its own, while the rest of the tree goes on.

// catcher is a TryCatch that may clean up when it is halted.
type catcher struct {
	node  *node
	lane  *handover.Lane
	outer *catcher // the nearest one that cleans up after this one's work too
	idle  int32    // a word that is 1 while no action under it has begun
	stage int32    // a word that says how far its cleanup is
	// isUrgent says that its cleanup has an urgent action, and so is ticked before its way is clear.
	isUrgent bool
}

// The stages of a cleanup.
const (
	noCleanup = iota
	cleanupOwed
	cleanupBegun
	cleanupEnded // but something that it halted has yet to return
)

func (c *catcher) branch() *node { return c.node.Children[len(c.node.Children)-1] }

// noteWork is called as an action begins. The catcher may be nil.
func (c *catcher) noteWork(m *Instance) {
	for ; c != nil; c = c.outer {
		m.words[c.idle] = 0
	}
}

// isCleanup reports whether a child is running, or is about to, as its parent's cleanup.
func (m *Instance) isCleanup(child *node) bool {
	c := child.Parent.catcher
	return c != nil && m.words[c.stage] != noCleanup && child == c.branch()
}

// isInReach is false for the nodes that have nothing to do with the cleanup being ticked.
func (m *Instance) isInReach(n *node) bool {
	return m.extras == nil || m.cleaning == nil || m.cleaning.Contains(n)
}

// cleanUp is called as the TryCatch is halted.
func (c *catcher) cleanUp(m *Instance) {
	switch {
	case !m.code.hasActions || m.code.firstRules:
		// Nothing real needs the cleanup whole, so the trace is BehaviorTree.CPP's.
		m.words[c.stage] = cleanupBegun
		c.tickBranch(m)
		m.halt(c.branch())
		m.words[c.stage] = noCleanup
	case m.words[c.idle] == 0 && m.words[c.stage] == noCleanup:
		m.words[c.stage] = cleanupOwed
		c.owe(m)
		m.outside.noteCleaned(c.node)
		if c.lane == nil { // else there may be other lanes to halt first
			m.beginNewCleanups()
		}
	}
}

func (o *outside) noteCleaned(n *node) {
	if o.cleaned == nil {
		o.cleaned = map[*node]bool{}
	}
	o.cleaned[n] = true
}

// tickBranch ticks the last child by itself. An error halts that, and waits in m.faults.
func (c *catcher) tickBranch(m *Instance) {
	child, outer := c.branch(), m.cleaning
	m.cleaning = child
	defer func() { m.cleaning = outer }()
	branches := m.code.junctions[c.node].branches
	if last := branches[len(branches)-1]; m.IsRunning(child) {
		m.code.run(m, last.resume)
	} else {
		m.code.run(m, last.start)
	}
}

// cleanup is one run of a catcher's branch.
type cleanup struct {
	*catcher
	displaced
	queue queue
	// gate is a claim in its own queue, which holds back the actions that are not urgent until it has begun.
	gate handover.Claim
	// retired is the state that it runs in, once the instance has been given other state.
	retired      *state
	begun, ended bool
	timePaused   moment // the clock's, when it was last looked at
}

// owe queues a run of the cleanup.
func (c *catcher) owe(m *Instance) *cleanup {
	o := m.outside
	if len(o.spare) == 0 {
		o.spare = append(o.spare, new(cleanup))
	}
	run := o.spare[len(o.spare)-1]
	o.spare = o.spare[:len(o.spare)-1]
	*run = cleanup{catcher: c, queue: run.queue, displaced: displaced{claim: o.current.ledger.Owe(c.lane)}}
	o.current.cleanups = append(o.current.cleanups, run)
	if c.isUrgent {
		run.closeGate()
		run.timePaused = m.clock.timePaused()
	}
	return run
}

func (c *cleanup) closeGate() { c.gate = c.queue.ledger.Add(nil) }

func (m *Instance) beginNewCleanups() {
	if m.outside != nil && m.outside.current.seen < len(m.outside.current.cleanups) {
		m.outside.current.advanceCleanups(m, m.outside.current.seen, false)
	}
}

// advanceCleanups moves on the cleanups from first on, in the order that they were asked for.
func (q *queue) advanceCleanups(m *Instance, first int, poll bool) {
	left := q.cleanups[:first]
	for i, c := range q.cleanups[first:] {
		isNew := first+i >= q.seen
		starts := !c.begun && !q.ledger.Delays(c.claim)
		if starts {
			c.begin(m, q)
		}
		if c.begun || c.isUrgent {
			c.advance(m, starts, starts || poll || isNew && c.isUrgent)
		}
		if c.ended && c.queue.ledger.Empty() {
			q.ledger.Remove(c.claim)
			m.outside.spare = append(m.outside.spare, c)
		} else {
			left = append(left, c)
		}
	}
	q.cleanups, q.seen = left, len(left)
}

func (c *cleanup) begin(m *Instance, q *queue) {
	q.ledger.Begin(&c.claim)
	if c.isUrgent {
		c.queue.ledger.Remove(c.gate)
	}
	c.begun, c.deadline, c.timePaused = true, m.clock.after(m.outside.grace), m.clock.timePaused()
}

// advance moves the cleanup on. It is over once it has ended, and all that it halted has returned.
func (c *cleanup) advance(m *Instance, starts, tick bool) {
	o := m.outside
	outerQueue, outerBranch, haltCause := o.current, m.cleaning, o.haltCause
	o.current, m.cleaning, o.haltCause = &c.queue, c.branch(), nil
	c.exchangeState(m)
	heard := len(m.trail)
	defer func() {
		if c.retired != nil {
			m.cutTrail(heard)
		}
		c.exchangeState(m)
		o.current, m.cleaning, o.haltCause = outerQueue, outerBranch, haltCause
	}()

	if actions := c.node.control; m.words[c.stage] == cleanupOwed || starts && c.isUrgent {
		// They are of an earlier run, or of actions that only waited at the gate.
		clear(m.attempts()[actions.firstAttempt:actions.endAttempt])
	}
	c.makeUpForPause(m)
	c.queue.advance(m, tick)
	if tick && !c.ended {
		m.words[c.stage] = cleanupBegun
		c.tickBranch(m)
		c.ended = !m.IsRunning(c.branch())
	}
	if c.begun && !c.ended && m.clock.reached(c.deadline) {
		c.cutShort(m)
	}
	c.queue.conclude(m)
	if !c.ended {
		return
	}
	if !c.queue.ledger.Empty() {
		m.words[c.stage] = cleanupEnded
		return
	}
	m.words[c.stage] = noCleanup
	m.clearWords(c.branch().held)
	if c.retired == nil {
		o.noteCleaned(c.node)
	}
}

// makeUpForPause moves the cleanup's timers and its grace on by the time that the instance's have stood still.
func (c *cleanup) makeUpForPause(m *Instance) {
	lost := m.clock.timePaused() - c.timePaused
	if lost == 0 {
		return
	}
	c.timePaused += lost
	c.deadline -= lost
	for _, n := range m.code.nodes[c.branch().Index:c.branch().End] {
		for _, v := range n.variables {
			if v.kind == timerWord && m.words[v.at] != 0 && !m.isInInnerCleanup(n, c.branch()) {
				m.words[v.at] = max(m.words[v.at]-lost, 1)
			}
		}
	}
}

func (m *Instance) isInInnerCleanup(n, branch *node) bool {
	for ; n != branch; n = n.Parent {
		if m.isCleanup(n) {
			return true
		}
	}
	return false
}

func (c *cleanup) exchangeState(m *Instance) {
	if c.retired != nil {
		own := m.state()
		m.setState(*c.retired)
		*c.retired = own
	}
}

func (c *cleanup) cutShort(m *Instance) {
	late := m.code.marked(m.words[c.branch().place])
	m.faults = append(m.faults, late.errorOf(&GraceError{Grace: m.outside.grace, cleanup: true}))
	m.halt(c.branch())
	c.ended = true
}

// retire leaves the instance's state to the cleanup that still needs it, and gives the instance fresh words.
// The cleanup goes on unheard: to listeners, its nodes are halted here.
func (m *Instance) retire() {
	if !m.hasOwnCleanup() {
		return
	}
	old := m.state()
	if !m.code.readsErrors {
		old.code = m.code.code[quiet]()
	}
	for _, c := range m.outside.tree.cleanups {
		if c.retired == nil {
			c.retired = &old
			m.emitHalts(c.branch())
		}
	}
	m.words = make([]int64, len(m.words))
}

// hasOwnCleanup reports whether some cleanup runs in the instance's present state.
func (m *Instance) hasOwnCleanup() bool {
	return m.outside != nil && slices.ContainsFunc(m.outside.tree.cleanups, func(c *cleanup) bool { return c.retired == nil })
}

func (m *Instance) emitHalts(n *node) {
	for _, child := range n.Children {
		m.emitHalts(child)
	}
	if m.IsRunning(n) {
		m.emit(n, Halt)
	}
}
