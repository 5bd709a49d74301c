// Package why explains the events of a tick: "Drive was halted because IsEmergency succeeded".
//
// It knows nothing of the engine. It reads a [Tree], which is a list of nodes, and the
// events of one tick, in order, and finds for any event the one that brought it about:
//
//   - a node starts because of the result that let the tick go on to it (start.go);
//   - a node finishes because of a child's result, and so on down to a leaf (finish.go);
//   - a node is halted because another branch took over, or its parent finished (halt.go).
//
// Nodes and events are both known by their indexes, and [None] stands for neither.
package why

// None is the index of no node, or of no event.
const None = -1

// Tree is the nodes of a tree, parents before their children.
type Tree []Node

// Node is what explanations need to know of a node.
type Node struct {
	Label  string
	Parent int // None for the root
	End    int // the node and all beneath it are Tree[its index:End]
	Role   Role
	// Concurrent says that its children run side by side, so one's result starts no other.
	Concurrent bool
}

// Role marks the nodes that are explained in a way of their own.
type Role uint8

// The roles.
const (
	Plain       Role = iota
	Condition        // it only asks, so it is preferred as a cause to the action that it lets run
	Timeout          // it may fail although no child did
	TryCatch         // it fails when its last child, the catch, has dealt with another's failure
	ParallelAll      // it fails when its other children have finished too
	Unanimous        // a Parallel that needs all children to agree: it asks again only those that answered at once
	Fallback         // it goes on past a child that fails, so no failure makes it halt another
	Opaque           // its rules are not known, so what its children did is no cause of what it does
)

// contains reports whether other is the node itself or lies beneath it.
func (t Tree) contains(node, other int) bool { return node <= other && other < t[node].End }

// isCatch reports whether a node is the last child of a TryCatch.
func (t Tree) isCatch(node int) bool {
	parent := t[node].Parent
	return parent != None && t[parent].Role == TryCatch && t[node].End == t[parent].End
}

// Event is one thing that happened to one node.
type Event struct {
	Node   int
	Kind   Kind
	Result Result // for Finish and Bypass
}

// Kind says what happened. A node that starts or resumes, and does not end in the same
// tick, is left running.
type Kind uint8

// The kinds of event.
const (
	Start  Kind = iota + 1 // the node was ticked while not running
	Resume                 // it was ticked while running
	Finish                 // it returned a result
	Halt                   // it was halted; a child is halted before its parent
	Bypass                 // a guard such as _skipIf gave a result for it
	Abort                  // an error arose at it
)

// Result is how a node ended.
type Result uint8

// The results.
const (
	Success Result = iota + 1
	Failure
	Skipped
)

func (e Event) enters() bool { return e.Kind == Start || e.Kind == Resume }
func (e Event) ends() bool   { return e.Kind == Finish || e.Kind == Bypass }
func (e Event) stops() bool  { return e.Kind == Halt || e.Kind == Abort }

// Events is the events of a tick, read where their owner keeps them: a tick may have a
// million, and most explanations look at a few.
type Events interface {
	Len() int
	At(event int) Event
	// Reason returns the error that a failure carried, or nil. A halt that has one needs no other cause.
	Reason(event int) error
}

// Trace is all that happened in one tick, or between two.
type Trace struct {
	Tree Tree
	Events
	Err error // that ended the tick, if one did
}

// nodeOf returns the node that an event happened to.
func (t Trace) nodeOf(event int) int { return t.At(event).Node }
