// Package facts says what a type of node does, for code that reads a tree and
// does not run it. Each built-in and Nav2 node declares its facts beside its code,
// so that nothing has to know a node by its ID. The tests of package analysis fail
// when a node lacks its facts, and run random trees to see that they are true.
package facts

// Node is what is known of a type of node. The zero Node is that of a user's own
// node, which may do anything.
//
// A leaf gives Returns, a decorator OnSuccess and OnFailure, and a control node
// Flow. The other fields are for the nodes that they fit.
type Node struct {
	// Returns is all that a leaf may return.
	Returns Statuses

	// OnSuccess and OnFailure are what a decorator may return when its child
	// succeeds and when it fails. It runs when its child runs.
	OnSuccess, OnFailure Statuses
	// OnSkipped is what it returns when its child is skipped, if it is not skipped too.
	OnSkipped Statuses
	// Instead is what it may return without ticking its child.
	Instead Statuses
	// Echoes says that it succeeds or fails only as its child does now, or did before.
	Echoes bool
	// Restates says that it only restates its child's answer, so that over a condition it is a condition.
	Restates bool

	// Flow is how a control node passes from child to child.
	Flow Flow
	// While is the result after which it goes on to another child, or a decorator to another round.
	While Statuses
	// Reactive says that it decides afresh on every tick, and halts a running child that it no longer wants.
	Reactive bool
	// Stepwise says that it may return Running between one child and the next.
	Stepwise bool
	// KeepsPlace says that after a failure or a halt it begins again at the same child.
	KeepsPlace bool
	// Staged says that children that run side by side join one by one, each once the one before has succeeded.
	Staged bool

	// CutsShort is what a parent may return on its own while a child still runs, which halts that child.
	CutsShort Statuses
	// Asks says that a leaf only puts a question, or that a parent puts one about entries before it ticks a child.
	Asks bool
	// StatusOnly says that a parent never looks at whether a child was running
	// before, which spares the verifier a state for each set of running children.
	StatusOnly bool
	// Instant says that a user's action always finishes in the tick that starts it.
	Instant bool
	// StandIn marks a tool's scripted leaf. It holds no device, and nothing of it has to be stopped.
	StandIn bool

	// Ports names the ports that bear on what the node does.
	Ports Ports
}

// Known reports whether the facts say what the node may return.
func (n Node) Known() bool {
	return n.Returns != 0 || n.OnSuccess != 0 && n.OnFailure != 0 || n.Flow != Unknown
}

// Flow is how a control node passes from child to child.
type Flow uint8

const (
	// Unknown may tick any child, and make anything of its result.
	Unknown Flow = iota
	// InOrder ticks one child after another, for as long as they return [Node.While].
	InOrder
	// ByFirstChild ticks the second child if the first succeeds, and any third if it fails.
	ByFirstChild
	// OwnChoice ticks one child that it chooses, and another if that returns [Node.While].
	OwnChoice
	// SideBySide lets several children run at once.
	SideBySide
	// WithRemedy ticks all but the last child in order while they succeed, and the last once one fails.
	WithRemedy
)

// Ports gives the name of the port, if there is one, that plays each part.
type Ports struct {
	// Question holds a script. A leaf succeeds, and a decorator starts its child, if that holds.
	Question string
	// Effect holds a script that is run for what it assigns.
	Effect string
	// Instead holds the status that a decorator returns without ticking its child.
	Instead string
	// Wait holds for how many milliseconds the node runs before it does anything else.
	Wait string
	// Rounds holds how many times a decorator runs its child, or a remedy is followed by another try.
	Rounds string
	// SkipWhenDone holds whether a decorator whose child has finished is skipped from then on, or repeats that result.
	SkipWhenDone string
	// RemedyOnHalt holds whether a halt ticks the remedy too.
	RemedyOnHalt string
	// Place holds the index of the child to begin at, so that any child may come first.
	Place string
	// Cases, followed by a number from 1, holds the value that chooses that child.
	Cases string
	// Successes and Failures hold how many children decide the result.
	Successes, Failures string
	// SuccessPolicy and FailurePolicy, when either is given, decide it in their place.
	SuccessPolicy, FailurePolicy string

	// Signal holds a yes or no that comes from outside the tree, and may change before any tick.
	Signal string

	// Watches holds the name of an entry that the node reads, with or without braces.
	Watches string
	// Sets and Unsets hold the name of an entry that it changes. As "{key}", they take the name from another entry.
	Sets, Unsets string
	// Copies holds a value. If that is a "{key}" that is not set, the node fails.
	Copies string
}
