package why

// FailsLate reports whether a node fails only for a child's failure, which may be ticks old by then.
func (r Role) FailsLate() bool { return r == TryCatch || r == ParallelAll || r == Unanimous }

// IsAnsweredLate reports whether the failure at an event may make the node's parent fail in a later tick.
func (t Trace) IsAnsweredLate(failure int) bool {
	node := t.nodeOf(failure)
	parent := t.Tree[node].Parent
	if parent == None || !t.Tree[parent].Role.FailsLate() || t.Tree.isCatch(node) {
		return false
	}
	if t.Tree[parent].Role != Unanimous {
		return true
	}
	entry := t.lastTickOf(node, failure)
	return entry != None && t.At(entry).Kind == Resume
}

// failedEarlier reports whether an event is a failure whose cause is in no event of this trace.
func (t Trace) failedEarlier(event int) bool {
	e := t.At(event)
	return e.Kind == Finish && e.Result == Failure && t.Tree[e.Node].Role.FailsLate() && t.childResult(event) == None
}

// Pending carries causes from one tick to later ones. It holds, by parent, the
// failures of children that their parent has yet to act on. Nil is empty.
type Pending map[int]Cause

// Keep notes the failure at an event, one that [Trace.IsAnsweredLate].
func (p *Pending) Keep(t Trace, failure int) {
	if *p == nil {
		*p = Pending{}
	}
	parent := t.Tree[t.nodeOf(failure)].Parent
	(*p)[parent] = p.Explain(t, failure)
}

// Explain is [Trace.Explain], and follows the cause back into earlier ticks.
func (p Pending) Explain(t Trace, event int) Cause {
	c := t.Explain(event)
	earlier, kept := p[c.Because]
	if !kept {
		return c
	}
	for i := range t.Len() {
		if t.nodeOf(i) == c.Because && t.failedEarlier(i) {
			return Cause{Node: c.Node, Because: earlier.Because, Err: earlier.Err, Text: c.Text + ": " + earlier.Text}
		}
	}
	return c
}

// ErrorBehind is the Err of what [Pending.Explain] returns for a node's result, without the words.
func (p Pending) ErrorBehind(t Trace, event int) error {
	decider := t.Decider(event)
	if earlier, kept := p[t.nodeOf(decider)]; kept && t.failedEarlier(decider) {
		return earlier.Err
	}
	return t.Reason(decider)
}
