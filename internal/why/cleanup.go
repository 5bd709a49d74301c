package why

// The catch of a TryCatch runs for one of two reasons. After another child's failure, the
// TryCatch ticks it as any parent would. After a halt it is cleanup, which runs by itself:
// its events may stand anywhere in a trace, whether or not the nodes above it are running.

// entersCleanup reports whether an event ticks a catch as cleanup. Otherwise a catch starts
// straight after another child failed, and resumes straight after its TryCatch did.
func (t Trace) entersCleanup(event int) bool {
	e := t.At(event)
	if !t.Tree.isCatch(e.Node) {
		return false
	}
	if event == 0 {
		return true
	}
	tryCatch, before := t.Tree[e.Node].Parent, t.At(event-1)
	resumed := before.Node == tryCatch && before.Kind == Resume && e.Kind != Start
	failed := before.Node != e.Node && t.Tree[before.Node].Parent == tryCatch && before.Result == Failure
	return !resumed && !failed
}

// isAside reports whether an event belongs to a cleanup that a node is no part of, and so
// says nothing of what that node did.
func (t Trace) isAside(event, node int) bool {
	for above := t.nodeOf(event); above != None && !t.Tree.contains(above, node); above = t.Tree[above].Parent {
		if !t.Tree.isCatch(above) {
			continue
		}
		if entry := t.lastTickOf(above, event); entry != None && t.entersCleanup(entry) {
			return true
		}
	}
	return false
}

// lastTickOf finds where a node was last ticked, at an event or before it.
func (t Trace) lastTickOf(node, event int) int {
	for i := event; i >= 0; i-- {
		if e := t.At(i); e.Node == node && (e.enters() || e.Kind == Bypass) {
			return i
		}
	}
	return None
}
