// Package explore visits every state that a tree, or two trees in step, can reach
// whatever their leaves return. It drives the engine through a [stepping.Stepper],
// and knows nothing of what any control node does.
//
// The search is breadth first by ticks, so what it finds is a shortest run. Within
// a tick it stops before each choice and merges the paths that have come to the
// same state. States are kept whole: none is ever mistaken for another.
package explore

import (
	"context"
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// World says what may happen around a tree. See btverify.Options for each field.
type World struct {
	Period     time.Duration
	Blackboard map[string]any
	Domains    map[string][]any
	Results    map[string][]bough.Status
	Conditions []string
	Nodes      map[string]string
	Compile    []bough.CompileOption
	PureFuncs  []string
	Files      []*btxml.Document
}

// Budget bounds a search.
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

// Outcome is how a search ended. With no Finding, no Err and no Limit it is a proof.
type Outcome struct {
	// Finding says that the run breaks a property, or that the trees differ in it.
	Finding bool
	// Property is the index of the broken property.
	Property int
	// Err is the error that ends the run, if there is no finding.
	Err error
	Run []Tick
	// Limit names the part of the budget that ran out: "states", "time" or "memory".
	Limit string
	// States counts those between ticks. All runs of up to Ticks ticks were explored.
	States, Ticks int
	// Loose says that the proof let timers expire at any tick.
	Loose bool

	// Trees are the compiled trees, with stand-ins.
	Trees []*bough.Program
	// Unreached holds the topmost nodes that no run starts, after a proof by Verify.
	Unreached []*bough.NodeInfo
	// HostWrites lists the entries that the host was taken to write.
	HostWrites []string

	sides []*side
}

func (o *Outcome) proved() bool { return !o.Finding && o.Err == nil && o.Limit == "" }

// Matches reports whether the events of a replay are those that the search saw.
// They may differ in the starts, resumes and halts of actions whose runs it forgot.
func (o *Outcome) Matches(side int, seen, replayed []bough.Event) bool {
	unknown := func(e bough.Event) bool { return e.Kind != bough.Finish && o.sides[side].leaves[e.Node].forgotten }
	return slices.Equal(slices.DeleteFunc(slices.Clone(seen), unknown), slices.DeleteFunc(slices.Clone(replayed), unknown))
}

// Verify looks for a shortest run that breaks a property.
func Verify(ctx context.Context, root *bough.Node, properties []Property, world World, budget Budget) (*Outcome, error) {
	m, err := newMachine(world, root)
	if err != nil {
		return nil, err
	}
	v, err := newVerifier(m, properties)
	if err != nil {
		return nil, err
	}
	outcome, err := m.explore(ctx, v, budget)
	if err == nil && outcome.proved() {
		outcome.Unreached = v.unreached()
	}
	return outcome, err
}

// Diff looks for a shortest run in which two trees differ.
func Diff(ctx context.Context, a, b *bough.Node, world World, budget Budget) (*Outcome, error) {
	m, err := newMachine(world, a, b)
	if err != nil {
		return nil, err
	}
	outcome, err := m.explore(ctx, &comparer{sides: m.sides}, budget)
	if err == nil && outcome.proved() {
		err = m.checkOverwrites()
	}
	return outcome, err
}

func (m *machine) explore(ctx context.Context, j judge, budget Budget) (*Outcome, error) {
	m.judge = j
	if err := m.connect(); err != nil {
		return nil, err
	}
	outcome, err := newSearch(ctx, m, budget).run()
	if err != nil {
		return nil, err
	}
	outcome.sides = m.sides
	for _, s := range m.sides {
		outcome.Trees = append(outcome.Trees, s.program)
	}
	for _, in := range m.inputs {
		outcome.HostWrites = append(outcome.HostWrites, in.key)
	}
	return outcome, nil
}
