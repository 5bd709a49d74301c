// Package bttest plays a tree under a scenario: leaves that return what a script
// says, on a virtual clock. A scenario with expectations is a test, which
// "bough test" runs from the command line and [Run] from go test.
package bttest

import (
	"fmt"
	"strconv"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

const (
	// DefaultPeriod is the virtual time between ticks, unless a scenario gives one.
	DefaultPeriod = 100 * time.Millisecond
	// DefaultLimit is the most ticks that are played if a scenario does not say how many.
	DefaultLimit = 1000
)

// Scenario says what happens around a tree. In the zero Scenario every leaf that
// nothing defines succeeds.
type Scenario struct {
	// File is where the scenario was read from. Tree and Lib are relative to it.
	File string
	// Tree is the tree's file, Main the ID of a tree in it, and Lib the folders
	// with the subtrees that it does not include.
	Tree, Main string
	Lib        []string
	// Nav2 is the release that the tree is written for.
	Nav2 nav2.Release
	// Enums are names for numbers, as [bough.Enum] gives them.
	Enums map[string]int

	// Ticks is how many ticks to play, starting the tree again when it finishes.
	// Zero plays until it finishes, DefaultLimit at most.
	Ticks int
	// Period is the time between ticks; zero means DefaultPeriod. Tick 1 is at time 0.
	Period time.Duration
	// Times, which never fall, are those of the first ticks. Later ticks follow at Period.
	Times []time.Duration
	// Loop, unless zero, says that the ticks from this one to the last could repeat for
	// ever. It marks them in a counterexample, and changes nothing in how they are played.
	Loop int
	// Seed decides the draws of a RandomFallback that Choices leaves open.
	Seed uint64

	// Blackboard is written before the first tick, and Writes[n] before tick n.
	// A nil value unsets an entry.
	Blackboard map[string]any
	Writes     map[int]map[string]any

	// Leaves are scripts by a leaf's path, else its name, else its ID.
	Leaves map[string]Leaf
	// Default is the result of leaves that have neither a script nor code; zero means Success.
	Default bough.Status
	// Kinds makes scripted leaves, by name or ID, conditions or actions of a real kind, such
	// as "polled" or "outside". Once one is an action, all take part in the handover.
	Kinds map[string]string
	// Nodes maps the ID of a control node to that of a known one, which stands in for it.
	Nodes map[string]string
	// Controls are scripts for control nodes and decorators, by path, name or ID. One that
	// has no code, no stand-in and no script passes through, as a Sequence does.
	Controls map[string]Leaf
	// Choices lists, by a node's path, name or ID, the children that a RandomFallback
	// (or a UtilityFallback with scores from Go) tries: one number for each time that
	// it has more than one to choose from. Children count from 1; 0 means none.
	Choices map[string][]int
	// Optional lists keys of Leaves, Nodes, Controls and Choices, and nodes of events, that the
	// tree need not have, so that one scenario can serve two trees; and entries that are
	// nil here and that neither the tree names nor the run sets.
	Optional []string
	// Variant takes this scenario's place when the command is given the Variant's own tree.
	Variant *Scenario

	// Expect is what makes the scenario a test.
	Expect Expect

	lines map[place]int
}

// place names a key of a scenario's file, such as {"leaves", "Drive"}.
type place struct{ section, key string }

func tickPlace(section string, tick int) place { return place{section, strconv.Itoa(tick)} }

func (s *Scenario) errorAt(at place, format string, args ...any) *bough.Error {
	return s.errorOn(s.lines[at], format, args...)
}

func (s *Scenario) errorOn(line int, format string, args ...any) *bough.Error {
	return &bough.Error{Pos: bough.Pos{File: s.File, Line: line}, Err: fmt.Errorf(format, args...)}
}

// Leaf is the script of a leaf or of a control node. It has Ticks or Runs; with neither, a
// leaf gives the scenario's default and a control node passes through. In every list the last item repeats.
//
// Calls and starts are counted together for the leaves that share a script and a label.
type Leaf struct {
	// Ticks[t][c] is the result of call c within tick t+1.
	Ticks [][]Result
	// Runs[r][c] is the result of call c since start r+1.
	Runs [][]Result
	// Outputs are written to the leaf's ports whenever it succeeds, and to a control
	// node's whenever it is ticked.
	Outputs map[string]any
}

// Result is what one call of a node does.
type Result struct {
	// Status may be zero for a control node, which then returns what the last child that
	// it ticked did. With no Moves either, it passes through.
	Status bough.Status
	// Moves are what a control node does before it returns.
	Moves []Move
	// Outputs are written to the leaf's ports, after those of the [Leaf].
	Outputs map[string]any
}

// Move ticks or halts a child. Children count from 1.
type Move struct {
	Child int
	Halt  bool
}

// ByTick returns the script of a leaf with one result for each tick.
func ByTick(results ...bough.Status) Leaf {
	var leaf Leaf
	for _, status := range results {
		leaf.Ticks = append(leaf.Ticks, []Result{{Status: status}})
	}
	return leaf
}

// Expect is what a test requires. Whatever is left out is not checked.
type Expect struct {
	// Status is that of the last tick.
	Status bough.Status
	// Blackboard holds values after the last tick; nil means not set.
	Blackboard map[string]any
	// Order lists events that must happen in this order, with any others between them.
	Order []Event
	// Never lists events that must not happen.
	Never []Event
	// Calls says how often events happen in the run. Each key is an event, such as "start Drive".
	Calls map[string]Count
	// Inputs lists, by a leaf's path, name or ID, the values on its ports each time that it
	// starts. The last item repeats, and each must be reached. A nil value means not set.
	Inputs map[string][]map[string]any
	// Ticks holds what single ticks must do, by their number.
	Ticks map[int]TickExpect
}

// IsZero reports whether nothing is expected.
func (e Expect) IsZero() bool {
	for _, tick := range e.Ticks {
		if tick.Status != 0 || tick.Events != nil || len(tick.Blackboard) > 0 {
			return false
		}
	}
	return e.Status == 0 && len(e.Blackboard)+len(e.Order)+len(e.Never)+len(e.Calls)+len(e.Inputs) == 0
}

// Count is a range of numbers of times. Most is negative if there is no limit.
type Count struct{ Least, Most int }

// Times returns the Count of exactly n.
func Times(n int) Count { return Count{n, n} }

// String returns the count as a scenario spells it: "3", "1..3" or "2..".
func (c Count) String() string {
	switch {
	case c.Most < 0:
		return fmt.Sprintf("%d..", c.Least)
	case c.Least != c.Most:
		return fmt.Sprintf("%d..%d", c.Least, c.Most)
	}
	return strconv.Itoa(c.Least)
}

// TickExpect is what a test requires of one tick.
type TickExpect struct {
	Status bough.Status
	// Events, unless nil, is all that happens to leaves, in order.
	Events []Event
	// Blackboard holds values after the tick; nil means not set.
	Blackboard map[string]any
}

// Event describes something that happens to a node, as in "start Drive RUNNING".
type Event struct {
	// Node is a path, a name or an ID.
	Node string
	// Kind is Start, Resume or Halt; zero means a start or a resume.
	Kind bough.EventKind
	// Status is what the node returned; zero means anything.
	Status bough.Status

	line int
}
