// Package stepping is what the engine offers the verifier, through Instance.Internals.
package stepping

import (
	"errors"
	"time"

	"github.com/bough/bough/internal/board"
)

// ErrUnexplorable is in the error of a node that the verifier cannot follow faithfully.
var ErrUnexplorable = errors.New("cannot be explored")

// Stepper runs a tree from one leaf to the next, and can save and load its state
// anywhere on the way. Its user gives it leaves of their own, and it has no agent.
// Its parameters are package bough's NodeInfo, Trace and Blackboard.
type Stepper[Node, Trace, Blackboard any] interface {
	// Step runs until it is about to call a leaf that is not built in, and returns that
	// leaf, or until the tick ends, and returns nil. The trace has the events of
	// this step alone and, at the end, the status or error. It is reused.
	//
	// Leaves that a catch_on_halt ticks are called without a stop.
	Step() (next *Node, trace *Trace)

	// Advance lets time pass between two ticks.
	Advance(d time.Duration)

	// HasTimers reports whether any node has a Timer.
	HasTimers() bool

	// LoosenTimers forgets how long is left on each timer that has yet to expire: it
	// expires now if expires says so, and else stays set.
	LoosenTimers(expires func() bool)

	// IsRunning reports, between ticks, whether a node is running.
	IsRunning(n *Node) bool

	// CanForget reports whether nothing in the tree depends on a leaf's being running:
	// it has no guards, and its parent's facts say StatusOnly.
	CanForget(leaf *Node) bool

	// Forget ends the run of such a leaf with no halt, so that two states become one.
	// It must not be the leaf that the next Step calls.
	Forget(leaf *Node)

	// Blackboard returns the root blackboard.
	Blackboard() *Blackboard

	// Entry returns the entry that a key means at a node. Save covers it from then on,
	// whether or not the tree names it.
	Entry(n *Node, key string) *board.Entry

	// Enums returns the names that the tree was compiled with. Do not change the map.
	Enums() map[string]int

	// Size returns roughly how many bytes the stepper holds for the values in saved states.
	Size() int

	// Save appends the state to buf: places, counters, time left and entries, but no
	// leaf's State. Equal bytes mean equal futures. Only this Stepper can load them.
	Save(buf []byte) []byte

	// Load returns to a saved state, and gives back the bytes that follow it.
	Load(saved []byte) (rest []byte)
}
