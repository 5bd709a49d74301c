package bough

// An error inside a tick travels as a panic, so that ticks without one pay nothing.
// It never leaves the package.
type abortion struct {
	err error // nil if the error is in m.faults already
}

// protect runs a hook that must not keep other nodes from being halted.
func (m *Instance) protect(n *node, hook func(Tick)) {
	at := m.at
	defer func() {
		if cause := recover(); cause != nil {
			m.noteFault(n, cause)
		}
		m.at = at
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

func (m *Instance) abortOnFaultsSince(count int) {
	if m.faultCount() > count {
		panic(abortion{})
	}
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

// abandon ends a tick that panicked somewhere under top.
func (m *Instance) abandon(top *node, cause any) {
	culprit := m.code.nodes[m.at]
	m.noteFault(culprit, cause)
	m.unwind(top, culprit)
}

// unwind halts n, which the tick had entered on its way to culprit, and all that runs beneath it.
func (m *Instance) unwind(n, culprit *node) {
	running := m.IsRunning(n)
	for _, child := range n.Children {
		if child.Contains(culprit) {
			m.unwind(child, culprit)
		} else {
			m.halt(child)
		}
	}
	if m.IsRunning(n) {
		m.words[n.place] = 0
	}
	if running || n != culprit {
		m.stop(n)
	} else {
		m.forget(n)
		m.emit(n, Abort)
	}
}
