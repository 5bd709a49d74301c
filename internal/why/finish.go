package why

// Decider follows a result down to the leaf or guard that it came from. It stops at a
// node that gave a reason of its own, or whose rules are not known.
func (t Trace) Decider(end int) int {
	for t.At(end).Kind == Finish && t.Reason(end) == nil && t.Tree[t.nodeOf(end)].Role != Opaque {
		child := t.childResult(end)
		if child == None {
			break
		}
		end = child
	}
	return end
}

// childResult finds the child's result that the node at a Finish event acted on.
func (t Trace) childResult(finish int) int {
	node, result := t.nodeOf(finish), t.At(finish).Result
	onlyFailures := result == Failure && t.Tree[node].Role.FailsLate()
	last := None
	for i := finish - 1; i >= 0 && t.nodeOf(i) != node; i-- {
		e := t.At(i)
		if !e.ends() || t.Tree[e.Node].Parent != node {
			continue
		}
		if t.Tree.isCatch(e.Node) || onlyFailures && e.Result != Failure {
			continue
		}
		// A concurrent node goes on after the child that decides it.
		if !t.Tree[node].Concurrent || e.Result == result {
			return i
		}
		last = max(last, i)
	}
	return last
}
