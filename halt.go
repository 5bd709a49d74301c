package bough

import "fmt"

// IsRunning reports whether a node of the instance's tree is running.
func (m *Instance) IsRunning(n *NodeInfo) bool {
	return uint64(m.words[n.place]-n.mark) < uint64(n.size)
}

// returned records what a leaf or control node returned.
func (m *Instance) returned(n *node, status Status) Status {
	if status != Running || m.words[n.place] != n.mark {
		m.move(n, status)
	}
	return status
}

// move makes a node the running one at its place, or ends it. Whatever ran at
// that place before has been preempted, and this is where it is halted.
func (m *Instance) move(n *node, status Status) {
	switch before := m.words[n.place]; {
	case status == Running:
		m.words[n.place] = n.mark
		if before != 0 {
			m.preempt(before, n)
		}
	case !status.valid():
		Tick{m, n}.Abort(fmt.Errorf("returned %v, which is no status", status))
	default:
		if before == n.mark {
			m.words[n.place] = 0
		}
		m.forget(n)
	}
}

// haltBeneath halts what runs at a place, up to the nearest node that contains keep.
func (m *Instance) haltBeneath(place int32, keep *node) {
	before := m.words[place]
	m.words[place] = 0
	m.preempt(before, keep)
}

// preempt halts a path in the course of a tick, and ends the tick if a hook failed.
func (m *Instance) preempt(mark int64, keep *node) {
	faults := m.faultCount()
	m.haltPath(mark, keep)
	m.abortOnFaultsSince(faults)
}

// halt halts a node if it runs. Errors from hooks wait in m.faults.
func (m *Instance) halt(n *node) {
	if m.IsRunning(n) {
		mark := m.words[n.place]
		m.words[n.place] = 0
		m.haltPath(mark, n.Parent)
	}
}

func (m *Instance) haltPath(mark int64, keep *node) {
	for n := m.code.nodes[mark-1]; n != nil && (keep == nil || !n.Contains(keep)); n = n.Parent {
		m.stop(n)
	}
}

// stop delivers a halt to one node. Any child that shares its place has had its own.
func (m *Instance) stop(n *node) {
	if n.control != nil {
		n.control.haltChildren(m, n)
	}
	if n.onHalt != nil {
		m.protect(n, n.onHalt)
	}
	m.forget(n)
	m.clearWords(n.held)
	m.emit(n, Halt)
	if n.guards != nil && n.guards.onHalted != nil {
		m.protect(n, n.guards.onHalted.run)
	}
}

// forget clears the state that a node keeps for one run.
func (m *Instance) forget(n *node) {
	m.clearWords(n.scratch)
	for _, cell := range n.cells {
		m.cells[cell].reset()
	}
	if m.code.hasJobs && n.isParallel() {
		m.handover.parallelEnded(n)
	}
}

func (m *Instance) clearWords(words []int32) {
	for _, word := range words {
		m.words[word] = 0
	}
}
