package bough

import "slices"

// These functions search a trace for causes. They take and return indexes of events, or -1 for none.

func (e Event) ends() bool   { return e.Kind == Finish || e.Kind == Bypass }
func (e Event) enters() bool { return e.Kind == Start || e.Kind == Resume }

// lastChildEnd finds the child's result that the node at a Finish event acted on.
func (t *Trace) lastChildEnd(finish int) int {
	n, status := t.Node(t.Events[finish]), t.Events[finish].Status
	last := -1
	for i := finish - 1; i >= 0 && t.Node(t.Events[i]) != n; i-- {
		e := t.Events[i]
		if !e.ends() || t.Node(e).Parent != n {
			continue
		}
		if isCatch(t.Node(e)) || status == Failure && failsLate(n) && e.Status != Failure {
			continue
		}
		// A parallel node goes on after the child that decides it.
		if !n.isParallel() || e.Status == status {
			return i
		}
		last = max(last, i)
	}
	return last
}

// decider follows a result down to the leaf or guard that it came from.
func (t *Trace) decider(end int) int {
	for t.Events[end].Kind == Finish && t.reason(end) == nil {
		child := t.lastChildEnd(end)
		if child < 0 {
			break
		}
		end = child
	}
	return end
}

// enabler finds the result that let the tick go on to a node.
func (t *Trace) enabler(entry int) int {
	for i := entry - 1; i >= 0; i-- {
		switch e := t.Events[i]; {
		case e.ends():
			if parent := t.Node(e).Parent; parent == nil || !parent.isParallel() {
				return t.decider(i)
			}
			return -1
		case e.enters() && !t.Node(e).Contains(t.Node(t.Events[entry])):
			return -1
		}
	}
	return -1
}

func (t *Trace) whyHalted(halt int) *Cause {
	c := &Cause{Node: t.Node(t.Events[halt]), Text: t.describe(halt)}
	if because := t.halter(halt); because >= 0 {
		t.blame(c, because, true)
		if t.Events[because].enters() && c.Because.Contains(c.Node) {
			c.Text = t.describe(halt) + " because " + c.Because.Label() + " chose another child"
		}
	} else if c.Err = t.Err; c.Err != nil {
		c.Text += " because of an error"
	} else {
		c.Text += " because the tree was halted"
	}
	return c.withErr()
}

// halter finds what made a parent halt its child.
func (t *Trace) halter(halt int) int {
	// The halt goes up to the child of the node that asked for it.
	top := halt
	for i := halt + 1; i < len(t.Events); i++ {
		if e := t.Events[i]; t.Node(e) == t.Node(t.Events[top]).Parent {
			if e.Kind != Halt {
				break
			}
			top = i
		}
	}
	halted := t.Node(t.Events[top])
	if next := top + 1; next < len(t.Events) && t.Events[next].Kind == Bypass && t.Node(t.Events[next]) == halted {
		return next
	}
	if halted.Parent == nil {
		return -1
	}
	parent, cause := halted.Parent, t.preempter(halt, halted)
	if cause >= 0 && t.Node(t.Events[cause]) != parent && !parent.isParallel() {
		return cause
	}
	// A parent that finishes straight after its halts was decided by what made it finish.
	after := top + slices.IndexFunc(t.Events[top:], func(e Event) bool {
		return t.Node(e) == parent || t.Node(e).Parent == parent && e.Kind != Halt
	})
	if after > top && t.Events[after].Kind == Finish && t.Node(t.Events[after]) == parent {
		return t.decider(after)
	}
	return cause
}

// preempter finds why another branch took over from halted: the condition that let
// that branch act, else what it last did, else the parent's own choice.
func (t *Trace) preempter(halt int, halted *node) int {
	parent, last := halted.Parent, halt
	// Events under the halted node since its first halt are its cleanup.
	for i := halt; i >= 0 && (t.Events[i].Kind == Halt || halted.Contains(t.Node(t.Events[i]))); i-- {
		if t.Events[i].Kind == Halt {
			last = i - 1
		}
	}
	if last < 0 || t.Node(t.Events[last]) == parent {
		return last
	}
	last = t.decider(last)
	actor := t.Node(t.Events[last])
	if actor.Node.IsCondition() || t.Events[last].Status == Failure {
		return last
	}
	// Of the conditions that the branch passed on its way, take the outermost.
	cause, level := last, actor
	for i := last - 1; i >= 0; i-- {
		n := t.Node(t.Events[i])
		if n == parent || n.Parent == parent {
			break
		}
		if t.Events[i].ends() && n.Parent != nil && n.Parent != level && n.Parent.Contains(actor) && actor.Parent != parent {
			if answer := t.decider(i); t.Node(t.Events[answer]).Node.IsCondition() {
				cause, level = answer, n.Parent
			}
		}
	}
	return cause
}
