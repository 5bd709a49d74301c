package bough

import (
	"cmp"
	"fmt"
)

// returned records what a leaf or Controller returned.
func (m *Instance) returned(n *node, status Status) Status {
	if status != Running || m.words[n.place] != n.mark() {
		m.move(n, status)
	}
	return status
}

// move makes a node the running one at its place, or ends it.
func (m *Instance) move(n *node, status Status) {
	switch {
	case status == Running && n.action != nil && n.action.isHasty(m):
		m.takePlace(n, hasty)
		Tick{m, n}.TickAfter(0)
	case status == Running:
		m.takePlace(n, acting)
	case !status.valid():
		Tick{m, n}.Abort(fmt.Errorf("returned %v, which is no status", status))
	default:
		if m.IsRunning(n) {
			m.words[n.place] = 0
		}
		m.forget(n)
	}
}

// takePlace makes a node the running one at its place. If another node ran there, a
// reactive node above both has preferred this one, and this is where that is halted.
// If it was this one, in another phase, there is nothing to halt.
func (m *Instance) takePlace(n *node, how int64) {
	before := m.words[n.place]
	m.words[n.place] = n.mark() + how
	if before != 0 {
		m.preempt(before, n)
	}
}

// haltBeneath halts what runs at a place, up to the nearest node that contains keep.
func (m *Instance) haltBeneath(place int32, keep *node) {
	before := m.words[place]
	m.words[place] = 0
	m.preempt(before, keep)
}

// preempt halts a path in the course of a tick.
func (m *Instance) preempt(mark int64, keep *node) {
	faults := m.faultCount()
	m.haltPath(mark, keep)
	m.afterHalts(faults)
}

// afterHalts begins the cleanup that the halts have left, and ends the tick if it or a hook failed.
func (m *Instance) afterHalts(faultsBefore int) {
	if m.extras == nil {
		return
	}
	m.beginNewCleanups()
	if len(m.faults) > faultsBefore {
		panic(abortion{})
	}
}

// halt halts a node if it runs. Errors from hooks wait in m.faults.
func (m *Instance) halt(n *node) {
	if m.IsRunning(n) {
		mark := m.words[n.place]
		m.words[n.place] = 0
		m.haltPath(mark, n.Parent)
	}
}

// haltPath stops the node that had a mark, and then each node above it that does not contain keep.
func (m *Instance) haltPath(mark int64, keep *node) {
	for n := m.code.marked(mark); n.isHaltedFor(keep); {
		if n.isBare {
			m.emitBareHalts(n, keep)
			n = n.aboveBare
		} else {
			m.stop(n, !n.waitsWith(mark))
			n = n.Parent
		}
	}
}

// isHaltedFor reports whether a halt that comes up to n reaches it. Either node may be nil.
func (n *NodeInfo) isHaltedFor(keep *node) bool {
	return n != nil && (keep == nil || !n.Contains(keep))
}

// stop delivers a halt to one node. Any child that shares its place has had its own.
func (m *Instance) stop(n *node, begun bool) {
	if n.control != nil {
		n.control.haltChildren(m, n)
	}
	if n.onHalt != nil && begun {
		m.protect(n, n.onHalt)
	}
	if n.hasState {
		m.forget(n)
		m.clearWords(n.held)
	}
	m.emit(n, Halt)
	if n.onHalted != nil {
		m.protect(n, n.onHalted)
	}
}

// forget clears the state that a node keeps for one run.
func (m *Instance) forget(n *node) {
	m.clearWords(n.scratch)
	for _, cell := range n.cells {
		m.cells[cell].reset()
	}
	if n.fork != nil {
		m.outside.current.ledger.End(n.fork)
	}
}

func (m *Instance) clearWords(words []int32) {
	for _, word := range words {
		m.words[word] = 0
	}
}

// An error inside a tick travels as a panic, so that ticks without one pay nothing.
// It never leaves the package.
type abortion struct {
	err error // nil if the error is in m.faults already
}

// protect runs a hook that must not keep other nodes from being halted.
func (m *Instance) protect(n *node, hook func(Tick)) {
	defer func() {
		if cause := recover(); cause != nil {
			m.noteFault(n, cause)
		}
	}()
	hook(Tick{m, n})
}

func (m *Instance) noteFault(n *node, cause any) {
	m.equip()
	switch aborted, ok := cause.(abortion); {
	case !ok:
		m.faults = append(m.faults, n.errorOf(newPanicError(cause)))
	case aborted.err != nil:
		m.faults = append(m.faults, n.errorOf(aborted.err))
	}
}

func (m *Instance) faultCount() int {
	if m.extras == nil {
		return 0
	}
	return len(m.faults)
}

// takeFaults returns the errors met since it was last called.
func (m *Instance) takeFaults() error {
	faults := m.faults
	m.faults = nil
	switch len(faults) {
	case 0:
		return nil
	case 1:
		return faults[0]
	}
	return faults
}

// abandon ends a tick, of the tree or of a cleanup, that panicked at culprit.
func (m *Instance) abandon(culprit *node, cause any) {
	if cause == nil {
		m.phase = idle // runtime.Goexit, as from a test's Fatal
		return
	}
	m.noteFault(culprit, cause)
	m.unwind(cmp.Or(m.cleaning, m.code.nodes[0]), culprit)
}

// unwind halts n, which the tick had entered on its way to culprit, and all that runs beneath it.
func (m *Instance) unwind(n, culprit *node) {
	running, begun := m.IsRunning(n), !m.isWaiting(n)
	for _, child := range n.Children {
		if child.Contains(culprit) {
			m.unwind(child, culprit)
		} else if !m.isCleanup(child) {
			m.halt(child)
		}
	}
	if m.IsRunning(n) {
		m.words[n.place] = 0
	}
	if n.control != nil {
		n.control.census(m).clear()
	}
	if running || n != culprit {
		m.stop(n, begun)
	} else {
		m.forget(n)
		m.emit(n, Abort)
	}
}
