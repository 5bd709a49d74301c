// Package reenact makes the scenario that plays a recorded run again, and plays it to see that it does.
//
// The leaves get the results that they had, tick by tick, and the ticks their times. All else is
// left to the tree, so that the scenario tests the tree. Where that needs entries that were
// not recorded, their values are guessed. Only if that fails do the nodes that read them get scripts too.
package reenact

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/release"
	"github.com/bough/bough/nav2"
)

// Options say what to play, and in which tree.
type Options struct {
	// Tick chooses one run of the tree, from its start to its result, and those before if it
	// needs them. Zero chooses all since the tree was last halted or changed, or the recording had a gap.
	Tick int64
	// Tree is nil for the recording's own. Settings are those that it was loaded with.
	Tree     *bough.Node
	Settings load.Settings
	// Foreign says that the recording is of BehaviorTree.CPP.
	Foreign bool
}

// Result is a scenario, with what its user should know.
type Result struct {
	Scenario *bttest.Scenario
	// First and Last are the recording's ticks that it plays. It leaves out some that repeat the one before.
	First, Last int64
	// Played is how many ticks it takes.
	Played int
	// Joined says that the tree was running before the first. A tick is added that takes it there.
	Joined bool
	// Scripted names the nodes that have scripts although bough has their code.
	Scripted []string
	// Guessed names the entries whose values are made up.
	Guessed []string
	// Difference is nil if the tree does what was recorded.
	Difference *Difference
}

// maxResults bounds ticks times scripts, well within what a scenario's file may hold.
const maxResults = 1_000_000

// ErrTooLong is returned for a run that no scenario can hold.
var ErrTooLong = errors.New("the run is too long for a scenario")

// Of makes the scenario of a recording.
func Of(ctx context.Context, recording *btrecord.Recording, o Options) (*Result, error) {
	alone, whole, err := choose(recording, o.Tick)
	if err != nil {
		return nil, err
	}
	result, err := o.reenact(ctx, recording, alone)
	if err != nil || result.Difference == nil || alone == whole {
		return result, err
	}
	// Some nodes, such as SequenceWithMemory, remember the runs before.
	longer, err := o.reenact(ctx, recording, whole)
	if err == nil && (longer.Difference == nil || longer.Difference.Tick > result.Difference.Tick) {
		return longer, nil
	}
	return result, ctx.Err()
}

func (o Options) reenact(ctx context.Context, recording *btrecord.Recording, within btrecord.Range) (*Result, error) {
	run, err := readRun(recording, within)
	if err != nil {
		return nil, err
	}
	var best *Result
	for _, scriptsReaders := range []bool{false, true} {
		cast := castOf(run.program, scriptsReaders)
		for _, stage := range o.stages(ctx, run.program) {
			for _, ticks := range run.versions(maxResults / max(len(cast.labels), 1)) {
				result, err := stage.try(run, cast, ticks)
				if err != nil || result.Difference == nil {
					return result, err
				}
				if best == nil || result.Difference.isLaterThan(best.Difference) {
					best = result
				}
			}
		}
	}
	if best == nil {
		return nil, fmt.Errorf("%w: ticks %d to %d", ErrTooLong, run.ticks[0].number, run.ticks[len(run.ticks)-1].number)
	}
	return best, nil
}

// stages returns the trees to try. A log does not say which of its subtrees have _autoremap.
func (o Options) stages(ctx context.Context, recorded *bough.Program) (stages []*stage) {
	trees := []*bough.Node{o.Tree}
	if o.Tree == nil {
		trees[0] = runnable(recorded.Root())
	}
	isCall := func(n *bough.NodeInfo) bool { return n.Node.Kind == bough.KindSubTree }
	if o.Tree == nil && o.Foreign && slices.ContainsFunc(recorded.Nodes(), isCall) {
		trees = slices.Insert(trees, 0, autoremapped(trees[0]))
	}
	// A program writes every port of its nodes, so a RoundRobin with none is from before it had one.
	var written nav2.Release
	if o.Foreign && slices.ContainsFunc(recorded.Nodes(), func(n *bough.NodeInfo) bool { return release.InDoubt(n.Node) }) {
		written = nav2.Kilted
	}
	for _, tree := range trees {
		stages = append(stages, &stage{ctx: ctx, tree: release.Fit(tree, written), settings: o.Settings, release: written})
	}
	return stages
}

func autoremapped(root *bough.Node) *bough.Node {
	return root.Rewrite(func(n *bough.Node) *bough.Node {
		if n.Kind == bough.KindSubTree {
			return n.With(facts.Autoremap, "true")
		}
		return n
	})
}

// versions returns the lists of ticks to try, of at most a length. A robot ticks many times
// a second, mostly as the time before, but a tree that counts needs some of those repeats.
func (r *run) versions(longest int) (versions [][]tick) {
	const short = 20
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
