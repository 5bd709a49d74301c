package bough

import "slices"

// failsLate reports whether a node fails only for a child's failure, which may be ticks old by then.
func failsLate(n *node) bool { return n.Node.Def == tryCatchDef || n.Node.Def == parallelAllDef }

func isCatch(n *node) bool { return n.Parent.Node.Def == tryCatchDef && n.End == n.Parent.End }

// failedEarlier reports whether an event is a failure whose cause is in no event of this trace.
func (t *Trace) failedEarlier(event int) bool {
	e := t.Events[event]
	return e.Kind == Finish && e.Status == Failure && failsLate(t.Node(e)) && t.lastChildEnd(event) < 0
}

// notePendingFailures keeps the causes that a later tick will need.
func (m *Instance) notePendingFailures() {
	for i, e := range m.trace.Events {
		if e.Status != Failure {
			continue
		}
		if n := m.trace.Node(e); n.Parent != nil && failsLate(n.Parent) && !isCatch(n) && m.IsRunning(n.Parent) {
			if m.pending == nil {
				m.pending = map[*node]*Cause{}
			}
			m.pending[n.Parent] = m.withEarlierCause(&m.trace, i)
		}
	}
}

// withEarlierCause explains an event, and follows it back into earlier ticks.
func (m *Instance) withEarlierCause(t *Trace, event int) *Cause {
	c := t.Why(event)
	earlier := m.pending[c.Because]
	if earlier == nil {
		return c
	}
	for i, e := range slices.Backward(t.Events) {
		if t.Node(e) == c.Because && t.failedEarlier(i) {
			return &Cause{Node: c.Node, Because: earlier.Because, Err: earlier.Err, Text: c.Text + ": " + earlier.Text}
		}
	}
	return c
}
