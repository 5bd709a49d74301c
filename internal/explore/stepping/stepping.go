// Package stepping is what the engine offers the verifier, through Instance.Internals.
package stepping

import (
	"errors"
	"time"

	"github.com/bough/bough/internal/board"
)

// ErrUnexplorable is in the error of a node that the verifier cannot follow faithfully.
var ErrUnexplorable = errors.New("cannot be explored")

// Stepper runs a tree from one stand-in to the next, and can save and load its state
// anywhere on the way. Its user gives it the stand-ins, and it has no agent.
// Its parameters are package bough's NodeInfo, Trace and Blackboard.
type Stepper[Node, Trace, Blackboard any] interface {
	// Step runs until it is about to call a leaf that is not built in, or a control node
	// whose facts say StandIn, and returns that; or until the tick ends, and returns nil.
	// The trace has the events of this step alone and, at the end, the status or error. It is reused.
	//
	// The nodes that a catch_on_halt ticks are called without a stop.
	Step() (next *Node, trace *Trace)

	// Timers returns how many timers the tree has. The clock stands still: the three
	// methods below, called between ticks, move the timers instead.
	Timers() int

	// Advance takes a time off every timer.
	Advance(d time.Duration)

	// Timer reports whether a timer is set and has yet to expire, and its time left.
	// That is zero once Decide has taken it away.
	Timer(i int) (left time.Duration, pending bool)

	// Decide makes a pending timer expire, or else last through the next tick.
	Decide(i int, expires bool)

	// Blamed is for Pick. It returns the node behind the result that a child has just
	// given, as far as this step shows, and whether that node ran and failed.
	Blamed() (n *Node, failed bool)
	// IgnoreRounds leaves the count of a tick's rounds out of saved states, for a tree
	// that cannot use them up.
	IgnoreRounds()

	// IsRunning reports, between ticks, whether a node is running.
	IsRunning(n *Node) bool

	// RunsAlone returns the running leaf, if no Controller stands above it; or else nil.
	RunsAlone() *Node

	// Forget ends a leaf's run with no halt, so that two states become one. The leaf must run
	// alone or have a Controller for its parent, and not be the one that the next Step calls.
	Forget(leaf *Node)

	// NoteAttempt counts this tick as one in which an action began, if its attempts are kept.
	NoteAttempt(action *Node)

	// Blackboard returns the root blackboard.
	Blackboard() *Blackboard

	// Entry returns the entry that a key means at a node. Save covers it from then on,
	// whether or not the tree names it.
	Entry(n *Node, key string) *board.Entry

	// Constant returns what an attribute holds: a literal, or the Go value that it was given.
	Constant(n *Node, attribute string) board.Value

	// Enums returns the names that the tree was compiled with. Do not change the map.
	Enums() map[string]int

	// Size returns roughly how many bytes the stepper holds for the values in saved states.
	Size() int

	// Save appends the state to buf: places, counters, timers, entries and outside work, but
	// no leaf's State. Equal bytes mean equal futures. Only this Stepper can load them.
	Save(buf []byte) []byte

	// Load returns to a saved state, and gives back the bytes that follow it.
	Load(saved []byte) (rest []byte)
}

// World answers what a stepper cannot know.
//
// All but Pick are about the actions whose facts do not say StandIn. Each of those is
// compiled with Start and Halt hooks, which gives it every rival that any kind of action could
// have. The world then says, whenever it matters, what kind it is; and the engine's own
// handover does the rest. It can work outside the tick only if its Def has Work.
type World[Node any] interface {
	// Pick returns one of the children that a node would choose from by chance; -1 is none.
	Pick(n *Node, children []int) int

	// WorksOutside is asked as an action begins. If not, CanStart is.
	WorksOutside(action *Node) bool
	CanStart(action *Node) bool
	// IsChosen reports whether conditions have chosen an action over the later children
	// of a reactive node above it, one of which runs.
	IsChosen(action, reactive *Node) bool
	// Holds reports whether halting a running action would stop anything.
	Holds(action *Node) bool
	// GoesAhead says that an action would not wait for displaced work, since it has not
	// been chosen over what it would displace.
	GoesAhead(action *Node)
	// KeepsAttempts reports whether states tell if the action began in the last tick.
	KeepsAttempts(action *Node) bool

	// HasResult is asked of a running action that cannot work outside, where a real one might have finished.
	HasResult(action *Node) bool
	// Launched and Cancelled are told of the start and the halt of an action's job.
	Launched(action *Node)
	Cancelled(action *Node)
	// Look returns zero while a job is busy, and else a number for its result.
	Look(action *Node, job Job) (result int)
	// Deliver writes a result's outputs, and reports whether it is a success.
	Deliver(action *Node, result int) (succeeded bool, err error)
}

// Job says how things stand with a job that the engine looks at.
type Job uint8

const (
	// Working has begun, and its action is being ticked. The world may write its progress.
	Working Job = iota
	// Awaited has begun, and a Timeout asks whether it has finished.
	Awaited
	// Halting is being halted just now.
	Halting
	// Stopping was halted before. The tick has yet to reach its end.
	Stopping
	// StillStopping is Stopping at the end of a tick.
	StillStopping
	// Superseded is stopping, and holds up nothing that a later job does not hold up too.
	Superseded
)
