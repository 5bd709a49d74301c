// Package calls reads a trace as what was asked of each node, and what it answered.
package calls

import (
	"slices"

	"github.com/bough/bough"
)

// Call is an event with its outcome.
type Call struct {
	Node *bough.NodeInfo
	// Kind is Start, Resume, Halt or Bypass.
	Kind bough.EventKind
	// Status is zero for a halt, and for a start that met an error.
	Status bough.Status
	// Event is the index in the trace, and End that of the outcome if it came later.
	Event, End int
}

// OfLeaf reports whether the call started, resumed or halted a leaf.
func (c Call) OfLeaf() bool { return len(c.Node.Children) == 0 && c.Kind != bough.Bypass }

// Reader reads traces without allocating for each. The zero Reader is ready.
type Reader struct {
	calls []Call
	open  []int // by node, its last start or resume in calls
}

// Read returns the calls of a trace in order. They are good until the next Read.
func (r *Reader) Read(trace *bough.Trace) []Call {
	if size := len(trace.Program.Nodes()); len(r.open) < size {
		r.open = make([]int, size)
	}
	r.calls = slices.Grow(r.calls[:0], len(trace.Events)/2) // most calls are two events
	for i, e := range trace.Events {
		call := Call{Node: trace.Node(e), Kind: e.Kind, Status: e.Status, Event: i, End: i}
		switch e.Kind {
		case bough.Start, bough.Resume:
			call.Status, r.open[e.Node] = bough.Running, len(r.calls)
		case bough.Finish, bough.Abort:
			if at := r.open[e.Node]; at < len(r.calls) && r.calls[at].Node == call.Node {
				r.calls[at].Status, r.calls[at].End = e.Status, i
			}
			continue
		}
		r.calls = append(r.calls, call)
	}
	return r.calls
}

// WhyFailed explains the failure of a tick. The root's result need not be its last event: cleanup may follow.
func WhyFailed(trace *bough.Trace) string {
	for i, e := range slices.Backward(trace.Events) {
		if trace.Node(e).Parent == nil {
			return trace.Why(i).Text
		}
	}
	return ""
}
