package playground

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/calls"
	"github.com/bough/bough/internal/view/viewer"
)

type inputState struct {
	Key       string `json:"key"`
	Label     string `json:"label"`
	Condition bool   `json:"condition"`
	// Result is empty if it depends on the run.
	Result string `json:"result"`
}

// inputs lists what each leaf would return on the tick after q.Tick.
func (p *playground) inputs(q viewer.Request) (any, error) {
	states := []inputState{}
	for _, in := range p.inputsFor(p.trees[0]) {
		state := inputState{Key: in.key, Label: plain.Text(in.key), Condition: in.condition}
		if len(in.script.Runs) == 0 {
			state.Result = strings.ToLower(load.Nth(in.script.Ticks, int(max(q.Tick, 0)))[0].Status.String())
		}
		states = append(states, state)
	}
	return states, nil
}

// branch returns scripts that do what they did up to a tick, and from then on give the results.
func (p *playground) branch(after int, results map[string]string) (map[sideKey]bttest.Leaf, error) {
	scripts := map[sideKey]bttest.Leaf{}
	for _, t := range p.trees {
		for _, in := range p.inputsFor(t) {
			result, chosen := results[in.key]
			if !chosen {
				continue
			}
			var status bough.Status
			if err := status.UnmarshalText([]byte(result)); err != nil {
				return nil, fmt.Errorf("%s: %w", in.key, err)
			}
			ticks := append(past(in, after), []bttest.Result{{Status: status}})
			scripts[sideKey{t.side, in.key}] = bttest.Leaf{Ticks: ticks, Outputs: in.script.Outputs}
		}
	}
	return scripts, nil
}

// past returns an input's results for each of the first ticks.
func past(in input, count int) [][]bttest.Result {
	if len(in.script.Runs) > 0 {
		return pastOfRuns(in, count)
	}
	ticks := make([][]bttest.Result, count)
	for i := range ticks {
		ticks[i] = load.Nth(in.script.Ticks, i)
	}
	return ticks
}

// pastOfRuns plays the tree to see on which ticks a script by runs gave its results.
func pastOfRuns(in input, count int) [][]bttest.Result {
	ticks := slices.Repeat([][]bttest.Result{in.script.Runs[0][:1]}, count)
	player, err := bttest.NewPlayer(in.tree.root, in.tree.played)
	if err != nil {
		return ticks
	}
	var reader calls.Reader
	script, cursors := load.Script[bttest.Result]{Runs: in.script.Runs}, make([]load.Cursor, len(in.places))
	for i := range min(count, in.tree.sound) {
		trace, _ := player.Tick()
		var results []bttest.Result
		for _, call := range reader.Read(trace) {
			leaf, ours := slices.BinarySearch(in.places, call.Node.Index)
			if ours && (call.Kind == bough.Start || call.Kind == bough.Resume) {
				results = append(results, script.Next(&cursors[leaf], i+1, call.Kind == bough.Start))
			}
		}
		if results != nil {
			ticks[i] = results
		}
	}
	return ticks
}
