package btverify

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/explore"
)

// Counterexample is a run that the search found and a replay has confirmed.
type Counterexample struct {
	Ticks int
	// Scenarios has one for each tree. The two of a [Diff] are the same pointer,
	// unless the run needs one leaf to tell the two trees different things.
	Scenarios []*bttest.Scenario
	// Supposed holds what the property took for conditions that the last tick did not ask.
	Supposed map[string]bool
	// Difference says what two trees first did differently, in the last tick.
	Difference string

	roots   []*bough.Node
	compile []bough.CompileOption
}

func newCounterexample(ctx context.Context, o *explore.Outcome, world explore.World, roots []*bough.Node) (*Counterexample, error) {
	last := o.Run[len(o.Run)-1]
	c := &Counterexample{Ticks: len(o.Run), Supposed: last.Supposed, compile: world.Compile}
	if len(roots) > 1 && o.Finding {
		c.Difference = last.Difference()
	}
	var sides []int
	for side, root := range roots {
		c.roots, sides = append(c.roots, world.Bare(root)), append(sides, side)
	}
	c.Scenarios = slices.Repeat([]*bttest.Scenario{newScenario(o, world, sides...)}, len(roots))
	err := c.confirm(ctx, o)
	if err != nil && len(roots) > 1 {
		c.Scenarios = []*bttest.Scenario{newScenario(o, world, 0), newScenario(o, world, 1)}
		err = c.confirm(ctx, o)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("a replay does not confirm the run that the search found, so there is no verdict: %w", err)
	}
	return c, nil
}

// Replay plays the run in a tree, 0 or for [Diff] 1, and calls each after every tick.
// A tick that meets an error ends the run, and has that error in its trace.
func (c *Counterexample) Replay(ctx context.Context, tree int, each func(*bough.Trace) error) error {
	player, err := bttest.Real[any]{Compile: c.compile}.NewPlayer(c.roots[tree], c.Scenarios[tree])
	for err == nil && !player.Done() {
		trace, failure := player.Tick()
		if trace == nil {
			return failure
		}
		err = each(trace)
		if err == nil {
			err = ctx.Err()
		}
	}
	return err
}

// confirm requires of an ordinary instance every event, status and entry that the search saw.
func (c *Counterexample) confirm(ctx context.Context, o *explore.Outcome) error {
	for side := range c.roots {
		ticks := 0
		err := c.Replay(ctx, side, func(trace *bough.Trace) error {
			want := o.Run[ticks].Sides[side]
			ticks++
			if trace.Status != want.Status || !o.Matches(side, want.Events, trace.Events) || !hasEntries(trace.Instance().Blackboard(), want.Blackboard) {
				return fmt.Errorf("tick %d goes another way", ticks)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func hasEntries(blackboard *bough.Blackboard, entries map[string]any) bool {
	for name, want := range entries {
		if got, _ := blackboard.Get(name); !sameValue(got, want) {
			return false
		}
	}
	return true
}

// sameValue also takes NaN for equal to itself.
func sameValue(a, b any) bool {
	return reflect.DeepEqual(a, b) || fmt.Sprintf("%T %#[1]v", a) == fmt.Sprintf("%T %#[1]v", b)
}
