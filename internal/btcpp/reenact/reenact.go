// Package reenact makes the scenario that plays a recorded run again, and plays it to see that it does.
//
// The leaves get the results that they had, tick by tick, and the ticks their times. All else is
// left to the tree, so that the scenario tests the tree. Only where that fails for want of
// the blackboard do the nodes that read it get scripts too.
package reenact

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/release"
	"github.com/bough/bough/nav2"
)

// Options say what to play, and in which tree.
type Options struct {
	// Tick chooses one run of the tree, from its start to its result. Zero chooses all since
	// the tree was last halted or changed, or the recording had a gap.
	Tick int64
	// Tree is nil for the recording's own. Enums are those that it needs.
	Tree  *bough.Node
	Enums map[string]int
	// Foreign says that the recording is of BehaviorTree.CPP.
	Foreign bool
}

// Result is a scenario, with what its user should know.
type Result struct {
	Scenario *bttest.Scenario
	// First and Last are the recording's ticks that it plays. It leaves out some that repeat the one before.
	First, Last int64
	// Joined says that the tree was running before the first. A tick is added that takes it there.
	Joined bool
	// Scripted names the nodes that have scripts although bough has their code.
	Scripted []string
	// Difference is nil if the tree does what was recorded.
	Difference *Difference
}

// maxResults bounds ticks times scripts, well within what a scenario's file may hold.
const maxResults = 1_000_000

// ErrTooLong is returned for a run that no scenario can hold.
var ErrTooLong = errors.New("the run is too long for a scenario")

// Of makes the scenario of a recording.
func Of(ctx context.Context, recording *btrecord.Recording, o Options) (*Result, error) {
	run, err := readRun(recording, o.Tick)
	if err != nil {
		return nil, err
	}
	stage := stage{tree: o.Tree, enums: o.Enums}
	if o.Tree == nil {
		stage.tree = runnable(run.program.Root())
	}
	// A program writes every port of its nodes, so its RoundRobin is from before it had one.
	if o.Foreign && slices.ContainsFunc(run.program.Nodes(), func(n *bough.NodeInfo) bool { return release.InDoubt(n.Node) }) {
		stage.tree, stage.release = release.Fit(stage.tree, nav2.Kilted), nav2.Kilted
	}
	var best *Result
	for _, scriptsReaders := range []bool{false, true} {
		cast := castOf(run.program, scriptsReaders)
		for _, ticks := range run.versions(maxResults / max(len(cast.labels), 1)) {
			result, err := stage.try(ctx, run, cast, ticks)
			if err != nil || result.Difference == nil {
				return result, err
			}
			if best == nil || result.Difference.Tick > best.Difference.Tick {
				best = result
			}
		}
	}
	if best == nil {
		return nil, fmt.Errorf("%w: ticks %d to %d", ErrTooLong, run.ticks[0].number, run.ticks[len(run.ticks)-1].number)
	}
	return best, nil
}

// versions returns the lists of ticks to try, of at most a length. A robot ticks many times
// a second, mostly as the time before, but a tree that counts needs some of those repeats.
func (r *run) versions(longest int) (versions [][]tick) {
	const short = 100
	repeats := []int{0, 10, 100, math.MaxInt}
	if len(r.ticks) <= short {
		repeats = []int{math.MaxInt, 0, 10}
	}
	for _, most := range repeats {
		ticks := slices.DeleteFunc(slices.Clone(r.ticks), func(t tick) bool { return t.repeats > most })
		isNew := !slices.ContainsFunc(versions, func(other []tick) bool { return len(other) == len(ticks) })
		if isNew && len(ticks) <= longest {
			versions = append(versions, ticks)
		}
	}
	return versions
}

// stage is the tree that a scenario is tried in.
type stage struct {
	tree    *bough.Node
	enums   map[string]int
	release nav2.Release
}

func (s stage) try(ctx context.Context, r *run, c cast, ticks []tick) (*Result, error) {
	result := &Result{First: r.ticks[0].number, Last: r.ticks[len(r.ticks)-1].number, Joined: r.lead != nil}
	if r.lead != nil {
		ticks = slices.Insert(ticks, 0, *r.lead)
	}
	result.Scenario, result.Scripted = c.scenario(ticks)
	result.Scenario.Nav2 = s.release
	player, err := s.player(result.Scenario)
	if err != nil {
		return nil, err
	}
	result.Difference, err = compare(ctx, player, ticks)
	result.Scenario.Expect = expectation(ticks, result.Difference)
	return result, err
}

// player lets the scenario name what the tree lacks, if it must: playing then shows where that matters.
func (s stage) player(scenario *bttest.Scenario) (*bttest.Player, error) {
	real := bttest.Real[any]{Compile: load.Enums(s.enums)}
	if player, err := real.NewPlayer(s.tree, scenario); err == nil {
		return player, nil
	}
	scenario.Optional = slices.Concat(slices.Sorted(maps.Keys(scenario.Leaves)), slices.Sorted(maps.Keys(scenario.Controls)))
	return real.NewPlayer(s.tree, scenario)
}
