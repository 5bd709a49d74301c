package bough

import "slices"

// row helps to lower a node that goes through its children in order. Such a node is
// skipped if all its children are, so if they all may be, it has a word that is 1 once one was not.
type row struct {
	*lowering
	node *node
	out  exits
	// lastToRun is the index of the last child that may return Running; 0 if none may.
	lastToRun int
}

// bindRow gives the node that word, if it needs it.
func (b *binder) bindRow(n *node) {
	n.maySkip = !slices.ContainsFunc(n.Children, func(child *node) bool { return !child.maySkip })
	if n.maySkip {
		b.newVariable(n, variable{name: "acted", count: 1}, oneRun)
	}
}

func (l *lowering) rowOf(n *node, out exits) row {
	r := row{lowering: l, node: n, out: out}
	for _, child := range n.Children {
		if child.mayRun {
			r.lastToRun = child.Index
		}
	}
	return r
}

// goOn leads from a child that was not skipped to the next.
func (r row) goOn(next label) label { return r.setActed(1, next) }

// finish ends the node with a status.
func (r row) finish(status Status) label { return r.setActed(0, r.out[status]) }

// afterLastChild ends the node with a status, or skips it if all its children were skipped.
func (r row) afterLastChild(status Status) label {
	if len(r.node.variables) == 0 {
		return r.out[status]
	}
	return r.inRange(r.node, r.node.variables[0].at, only(1), r.finish(status), r.out[Skipped])
}

// afresh forgets what the children did in the last tick, and leads to the first.
func (r row) afresh(first label) label { return r.setActed(0, first) }

func (r row) setActed(value int64, next label) label {
	if len(r.node.variables) == 0 {
		return next
	}
	return r.set(r.node, r.node.variables[0].at, value, next)
}

// haltRunningChild halts whichever child runs, and goes on to next.
func (r row) haltRunningChild(next label) label {
	n := r.node
	if r.lastToRun <= n.Children[0].Index {
		return next // there is never a later child to halt
	}
	return r.do(n, next, func(m *Instance) { m.haltBeneath(n.place, n) })
}

// ifLaterChildRuns tests whether a child that comes after this one is running.
func (r row) ifLaterChildRuns(child *node, yes, no label) label {
	if r.lastToRun <= child.Index {
		return no
	}
	return r.ifRunning(r.node, r.node.marksAfter(child), yes, no)
}
