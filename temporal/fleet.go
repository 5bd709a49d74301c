// Package temporal runs behavior trees durably on Temporal. A mission is one
// instance of a tree and one workflow; its [bough.Go] and [bough.Task] actions run as
// activities, on any worker of the fleet.
//
// A worker makes a [Fleet] and runs its [Fleet.Worker]. A client starts a workflow by the fleet's
// name with the mission's blackboard as input, and then uses [Set], [StateOf] and [Replace].
package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/bough/bough"
)

// Config describes one type of mission, for agents of type A.
type Config[A any] struct {
	// Name is the workflow type that clients start.
	Name string
	// Tree is what new missions run. Those under way keep the tree that they started with.
	Tree *bough.Tree[A]
	// Agent makes a mission's agent, given its workflow ID. It is called for each run
	// of an action, on the worker that runs it, and ctx ends when that run does.
	// After an error the action is tried again, perhaps on another worker.
	Agent func(ctx context.Context, mission string) (A, error)
	// Retired lists nodes that Tree has dropped and missions under way may still use.
	Retired []*bough.Node
	// Compile holds the options that Tree was compiled with. A mission keeps the constants that
	// it started with. Scripts run again in each replay, so a [bough.Func] may depend on nothing but its arguments.
	Compile []bough.CompileOption
	Limits
}

// Limits are a mission's timings. It keeps those that it started with. Zero means the default.
type Limits struct {
	// Heartbeat is how often a running action asks whether it was halted, and so
	// the most that this adds to a preemption. The default is half a second.
	Heartbeat time.Duration `json:"heartbeat"`
	// Silence is how long an action goes on when its worker cannot reach the
	// server. Then its context ends. The default is 10 s.
	Silence time.Duration `json:"silence"`
	// Grace is how long an action may take to return once its context has ended. A
	// worker counts as lost after Silence plus Grace. The default is [bough.DefaultGrace].
	Grace time.Duration `json:"grace"`
	// History is the number of events at which a mission stops its actions to continue
	// as new. From an eighth of that, it continues as soon as none is in flight.
	// The default, and the most, is 32,768.
	History int `json:"history"`
}

func (l Limits) withDefaults() (Limits, error) {
	l = Limits{
		Heartbeat: cmp.Or(l.Heartbeat, 500*time.Millisecond),
		Silence:   cmp.Or(l.Silence, 10*time.Second),
		Grace:     cmp.Or(l.Grace, bough.DefaultGrace),
		History:   cmp.Or(l.History, maxEvents),
	}
	switch {
	case l.Heartbeat < 0 || l.Silence < 0 || l.Grace < 0:
		return l, errors.New("Limits: a duration is negative")
	case l.Silence < 2*l.Heartbeat:
		return l, fmt.Errorf("Limits: Silence (%v) must be at least twice Heartbeat (%v)", l.Silence, l.Heartbeat)
	case l.History < minEvents || l.History > maxEvents:
		return l, fmt.Errorf("Limits: History must be from %d to %d, not %d", minEvents, maxEvents, l.History)
	}
	return l, nil
}

// heartbeatTimeout is when the server gives up on a worker: not before an action
// that was cut off has had its context ended, and its grace to return.
func (l Limits) heartbeatTimeout() time.Duration { return l.Silence + l.Grace }

// handover is how long the tree waits for a halted action. At worst the action hears
// of the halt after Silence, and its worker dies as its Grace runs out. The third
// timeout is slack for the server, which notices a lost worker late.
func (l Limits) handover() time.Duration { return 3 * l.heartbeatTimeout() }

// Fleet is a type of mission that is ready to be registered with workers.
type Fleet struct {
	name     string
	plan     plan // of new missions, but for their seeds
	nodes    catalog
	newAgent func(ctx context.Context, mission string) (any, error)
	compile  func(root *bough.Node, stored plan) (*program, error)
	programs sync.Map // by programKey
}

// New checks that a tree can run durably. Whatever runs inside a tick is run again
// in each replay, so it refuses every leaf that would use the agent there.
func New[A any](config Config[A]) (*Fleet, error) {
	if config.Name == "" || config.Tree == nil || config.Agent == nil {
		return nil, errors.New("a fleet's Config needs a Name, a Tree and an Agent")
	}
	var none A
	engine := config.Tree.New(none).Internals()
	f := &Fleet{
		plan:     plan{Rules: currentRules},
		name:     config.Name,
		newAgent: func(ctx context.Context, mission string) (any, error) { return config.Agent(ctx, mission) },
		compile: func(root *bough.Node, stored plan) (*program, error) {
			return compile[A](root, append(slices.Clip(config.Compile), engine.AsStored(stored.Enums, stored.Rules == firstRules)))
		},
	}
	var err error
	if f.plan.Limits, err = config.withDefaults(); err != nil {
		return nil, err
	}
	if f.nodes, err = newCatalog[A](config.Tree.Program, config.Retired); err != nil {
		return nil, err
	}
	if f.plan.XML, err = writeTree(config.Tree.Root()); err != nil {
		return nil, err
	}
	if f.plan.Enums, err = enumsOf(config.Compile); err != nil {
		return nil, err
	}
	maps.Copy(f.plan.Enums, engine.Enums())
	if _, err := f.load(f.plan); err != nil {
		return nil, fmt.Errorf("the tree does not compile again; does Config.Compile hold its options?\n%w", err)
	}
	return f, nil
}
