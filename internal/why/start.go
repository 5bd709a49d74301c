package why

// explainStart explains a Start or a Resume. It goes up the tree from the node for as
// long as each node was the first child that its parent ticked.
func (t Trace) explainStart(entry int) Cause {
	for step := entry; step != None; {
		parent := t.Tree[t.nodeOf(step)].Parent
		if parent == None {
			break
		}
		if t.entersCleanup(step) {
			c := t.blame(entry, None)
			c.Because = parent
			c.Text += " because " + t.Tree[parent].Label + " was halted"
			return c
		}
		before := t.stepBefore(step)
		switch {
		case before == None || t.nodeOf(before) == parent:
			step = before
		case t.At(before).ends() && !t.Tree[parent].Concurrent && t.Tree[parent].Role != Opaque:
			return t.blame(entry, t.Decider(before))
		default:
			step = None
		}
	}
	return t.blame(entry, None)
}

// stepBefore finds the last thing that a node's parent did before an event of that node:
// it was entered itself, or it ticked a child.
func (t Trace) stepBefore(event int) int {
	parent := t.Tree[t.nodeOf(event)].Parent
	for i := event - 1; i >= 0; i-- {
		e := t.At(i)
		if e.Node == parent || t.Tree[e.Node].Parent == parent && e.Kind != Halt && !t.isAside(i, parent) {
			return i
		}
	}
	return None
}
