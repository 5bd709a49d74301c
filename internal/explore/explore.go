// Package explore visits every state that a tree, or two trees in step, can reach
// whatever their leaves do. It drives the engine through a [stepping.Stepper],
// and knows a control node by its facts alone.
//
// The search is breadth first by ticks, so what it finds is a shortest run. Within
// a tick it stops before each choice and merges the paths that have come to the
// same state. States are kept whole: none is ever mistaken for another.
//
// A question takes several searches, one for each [reading] of the trees. A search may
// allow more runs than are real, never fewer. So a proof needs them all, and a run
// counts only once a replay on an ordinary instance has confirmed it.
//
// From the top down:
//
//   - An [inquiry] chooses the readings, and keeps the best answer.
//   - A [search] visits the states of one [machine], and retraces the run that it finds.
//   - A machine has a [side] for each tree, whose leaves are stand-ins, with the [host] and the
//     [clock] around them. Its judge is a [verifier] or a [comparer].
//
// Before a search, uses.go, needs.go and domains.go work out who writes each entry, and what.
// The search would be right without shortcuts.go, rows.go, mirror.go and coarse.go, which only save time.
package explore

import (
	"context"
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/nav2"
)

// World says what may happen around a tree. See btverify.Options for each field.
type World struct {
	Period     time.Duration
	Blackboard map[string]any
	Domains    map[string][]any
	Results    map[string][]bough.Status
	Conditions []string
	Endless    []string
	Assume     []string
	Nodes      map[string]string
	Compile    []bough.CompileOption
	PureFuncs  []string
	Files      []*btxml.Document
}

// Budget bounds all the searches for one question.
type Budget struct {
	States, Memory int
	Time           time.Duration
	// Progress, unless nil, is called a few times a second.
	Progress func(states, ticks int)
}

// Property is a script that must have the value Want after every tick.
type Property struct {
	Source string
	Want   bool
}

// Question asks whether the properties hold of one tree, or whether two behave alike.
type Question struct {
	Roots      []*bough.Node
	Properties []Property
	World
	Budget
	// Confirm replays an outcome's run, and says how the engine went otherwise.
	Confirm func(*Outcome) error
}

// Outcome is the answer to a question. With no Finding, no Err and no Limit it is a proof.
type Outcome struct {
	// Finding says that the run breaks a property, or that the trees differ in it.
	Finding bool
	// Property is the index of the broken property.
	Property int
	// Err is the error that ends the run, if there is no finding.
	Err error
	// Limit names the part of the budget that ran out: "states", "time" or "memory". Or it
	// is [Unconfirmed].
	Limit string
	// States counts those between ticks. All runs of up to Ticks ticks were explored.
	States, Ticks int
	// Coarse says that the proof allowed more runs than are real, to save states.
	Coarse bool
	// Mirrored says that two trees are alike because they have the same nodes in the same places.
	Mirrored bool

	Run []Tick
	// Loop, unless zero, is the tick from which the run repeats for ever. It counts from 1.
	Loop int
	// Kinds gives, by ID, the kinds of leaf that the run needs.
	Kinds map[string]string
	// Release is the release of Nav2 that the run takes, if the trees leave that open.
	Release nav2.Release

	// Trees are the compiled trees, with stand-ins.
	Trees []*bough.Program
	// Unreached holds the topmost nodes that no run starts, after a proof about one tree.
	Unreached []*bough.NodeInfo
	Scope

	sides   []*side
	started []bool // by node, in any run
	// vacuous says that no run keeps to the assumptions for ever.
	vacuous bool
	// doubted lists the IDs of the actions whose kind the run depends on.
	doubted []string
}

// Unconfirmed is the Limit of a search that found only runs which no replay confirms.
const Unconfirmed = "unconfirmed"

func (o *Outcome) hasRun() bool { return o.Finding || o.Err != nil }
func (o *Outcome) proved() bool { return !o.hasRun() && o.Limit == "" }

// Matches reports whether the events of a replay are those that the search saw.
// They may differ in the starts, resumes and halts of actions whose runs it forgot.
func (o *Outcome) Matches(side int, seen, replayed []bough.Event) bool {
	unknown := func(e bough.Event) bool { return e.Kind != bough.Finish && o.sides[side].leaves[e.Node].forgotten }
	return slices.Equal(slices.DeleteFunc(slices.Clone(seen), unknown), slices.DeleteFunc(slices.Clone(replayed), unknown))
}

// Answer looks for a shortest run that breaks a property, or in which two trees differ.
func (q Question) Answer(ctx context.Context) (*Outcome, error) {
	in := inquiry{Question: q, ctx: ctx, deadline: time.Now().Add(q.Time)}
	return in.run()
}
