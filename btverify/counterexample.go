package btverify

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/explore"
)

// Counterexample is a run that the search found and a replay has confirmed.
type Counterexample struct {
	Ticks int
	// Loop, unless zero, says that the run breaks the property by repeating for ever
	// its ticks from this one to the last.
	Loop int
	// Scenarios has one for each tree. The two of a [Diff] are the same pointer,
	// unless the run needs one leaf to tell the two trees different things.
	Scenarios []*bttest.Scenario
	// Supposed holds, by tick, what the property took for conditions that the tick did not ask.
	Supposed map[int]map[string]bool
	// Cleared names, by tick, the entries in which the engine clears what an earlier failure
	// left. The scenario has that as an output of the action that ends.
	Cleared map[int][]string
	// Difference says what two trees first did differently, in the last tick.
	Difference string

	roots   []*bough.Node
	typed   [][]explore.TypedEntry // for each tree
	compile []bough.CompileOption
}

// newCounterexample confirms a loop by going round it twice.
func newCounterexample(ctx context.Context, o *explore.Outcome, world explore.World, roots []*bough.Node) (*Counterexample, error) {
	c := &Counterexample{Ticks: len(o.Run), Loop: o.Loop, Supposed: map[int]map[string]bool{}, Cleared: map[int][]string{}, compile: world.Compile}
	for i, tick := range o.Run {
		if len(tick.Supposed) > 0 {
			c.Supposed[i+1] = tick.Supposed
		}
		if cleared := tick.Cleared(); len(cleared) > 0 {
			c.Cleared[i+1] = cleared
		}
	}
	if len(roots) > 1 && o.Finding {
		c.Difference = o.Run[len(o.Run)-1].Difference()
	}
	for side, root := range roots {
		c.roots, c.typed = append(c.roots, world.Bare(root)), append(c.typed, o.TypedEntries(side))
	}
	long := *o
	if o.Loop > 0 {
		long.Run = slices.Concat(o.Run, o.Run[o.Loop-1:])
	}
	times, err := timesOf(long.Run, world)
	if err != nil {
		return nil, err
	}
	for _, shared := range []bool{true, false}[:len(roots)] {
		c.Scenarios = newScenarios(&long, world, times, shared)
		err = c.confirm(ctx, &long)
		if err == nil {
			c.Scenarios = newScenarios(o, world, times, shared)
			return c, nil
		}
	}
	return nil, err
}

// timesOf returns nil if the period says when the ticks come.
func timesOf(run []explore.Tick, world explore.World) ([]time.Duration, error) {
	if world.Period > 0 {
		return nil, nil
	}
	times, found := explore.Times(run, bttest.DefaultPeriod)
	if !found {
		return nil, errors.New("its ticks would have to be less than a nanosecond apart")
	}
	return times, nil
}

// Replay plays the run in a tree, 0 or for [Diff] 1, and calls each after every tick.
// A tick that meets an error ends the run, and has that error in its trace.
func (c *Counterexample) Replay(ctx context.Context, tree int, each func(*bough.Trace) error) error {
	player, err := bttest.Real[any]{Compile: c.compile}.NewPlayer(c.roots[tree], c.Scenarios[tree])
	if err == nil {
		err = declare(player.Instance(), c.typed[tree])
	}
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

func declare(m *bough.Instance, entries []explore.TypedEntry) (err error) {
	for _, e := range entries {
		err = errors.Join(err, m.Internals().Entry(m.Program().Nodes()[e.Node], e.Key).Declare(e.Type))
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
