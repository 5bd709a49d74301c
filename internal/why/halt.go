package why

func (t Trace) explainHalt(halt int) Cause {
	if reason := t.Reason(halt); reason != nil {
		return Cause{Node: t.nodeOf(halt), Because: None, Err: reason, Text: t.describe(halt)}
	}
	if parent := t.Tree[t.nodeOf(t.topOfHalt(halt))].Parent; parent != None && t.Tree[parent].Role == Opaque {
		return Cause{Node: t.nodeOf(halt), Because: parent, Text: t.describe(halt) + " by " + t.Tree[parent].Label}
	}
	because := t.halter(halt)
	c := t.blame(halt, because)
	switch {
	case because == None && t.Err != nil:
		c.Text += " because of an error"
		c.Err = t.Err
	case because == None:
		c.Text += " because the tree was halted"
	case t.At(because).enters() && t.Tree.contains(c.Because, c.Node):
		c.Text = t.describe(halt) + " because " + t.Tree[c.Because].Label + " chose another child"
	}
	return c
}

// halter finds the event that a halt comes from. It is None if no node asked for the halt.
func (t Trace) halter(halt int) int {
	top := t.topOfHalt(halt)
	halted := t.nodeOf(top)
	if guard := t.bypassAfter(top); guard != None {
		return guard
	}
	parent := t.Tree[halted].Parent
	if parent == None || t.Tree.isCatch(halted) { // a TryCatch halts no child of its own accord
		return None
	}
	rival := t.rival(top)
	if rival != None && !t.Tree[parent].Concurrent {
		return rival
	}
	if finish := t.finishAfter(top); finish != None {
		return t.Decider(finish)
	}
	if rival != None {
		return rival
	}
	return t.lastTickOf(parent, top)
}

// topOfHalt follows a halt up the tree, to the Halt event of the highest node that it reached.
// Between the halt of a child and that of its parent, only later children are halted.
func (t Trace) topOfHalt(halt int) int {
	top := halt
	for i := halt + 1; i < t.Len(); i++ {
		e, halted := t.At(i), t.Tree[t.nodeOf(top)]
		switch {
		case halted.Parent == None:
			return top
		case e.stops() && e.Node == halted.Parent:
			top = i
		case e.stops() && e.Node >= halted.End && t.Tree.contains(halted.Parent, e.Node):
		case !t.isAside(i, halted.Parent):
			return top
		}
	}
	return top
}

// bypassAfter finds the result that a _while guard gave for the node that it halted.
func (t Trace) bypassAfter(halt int) int {
	halted := t.nodeOf(halt)
	for i := halt + 1; i < t.Len(); i++ {
		if e := t.At(i); e.Kind == Bypass && e.Node == halted {
			return i
		}
		if !t.isAside(i, halted) {
			break
		}
	}
	return None
}

// finishAfter finds the Finish of a halted node's parent, if that ticked nothing in between.
func (t Trace) finishAfter(halt int) int {
	parent := t.Tree[t.nodeOf(halt)].Parent
	for i := halt + 1; i < t.Len(); i++ {
		e := t.At(i)
		if e.Kind == Finish && e.Node == parent {
			return i
		}
		if e.Kind != Halt && !t.isAside(i, parent) {
			break
		}
	}
	return None
}

// rival finds why another child of the same parent took over from a halted one: the
// condition that let it act, else the last thing that it did.
func (t Trace) rival(halt int) int {
	halted := t.nodeOf(halt)
	parent := t.Tree[halted].Parent
	last := halt
	for last >= 0 && (t.At(last).Kind == Halt || t.isAside(last, parent)) {
		last--
	}
	if last == None {
		return None
	}
	if n := t.nodeOf(last); n == parent || !t.Tree.contains(parent, n) || t.Tree.contains(halted, n) {
		return None
	}
	if t.Tree[parent].Role == Fallback && t.At(last).Result == Failure {
		// The branch took over in spite of that failure, as one does that will try again.
		return t.Decider(t.guardOf(last, parent))
	}
	last = t.Decider(last)
	if e := t.At(last); t.Tree[e.Node].Role == Condition || e.Result == Failure {
		return last
	}
	return t.guardOf(last, parent)
}

// guardOf finds the condition that let an action act, on the way down to it from a child of
// parent. Of several it takes the outermost, and of those side by side the last.
// If there is none, the action is its own guard.
func (t Trace) guardOf(act, parent int) int {
	action := t.nodeOf(act)
	guard, level := act, action
	for i := act; i >= 0; i-- {
		e := t.At(i)
		above := t.Tree[e.Node].Parent
		if e.Node == parent || above == parent && e.enters() {
			break
		}
		onTheWay := above != None && above != parent && above != level && t.Tree.contains(above, action)
		if !e.ends() || !onTheWay || t.isAside(i, action) {
			continue
		}
		if answer := t.Decider(i); t.Tree[t.nodeOf(answer)].Role == Condition {
			guard, level = answer, above
		}
	}
	return guard
}
