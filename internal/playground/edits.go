package playground

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/calls"
	"github.com/bough/bough/internal/viewer"
)

// edits are what the page has changed in the scenario. They outlast changes to the trees.
type edits struct {
	ticks  int
	leaves map[string]bttest.Leaf
	writes map[int]map[string]any
}

// add makes tick the last one.
func (e *edits) add(tick int, scripts map[string]bttest.Leaf, writes map[string]any) {
	if e.ticks == 0 {
		e.leaves, e.writes = map[string]bttest.Leaf{}, map[int]map[string]any{}
	}
	e.ticks = tick
	maps.Copy(e.leaves, scripts)
	maps.DeleteFunc(e.writes, func(at int, _ map[string]any) bool { return at >= tick })
	if len(writes) > 0 {
		e.writes[tick] = writes
	}
}

// over returns a scenario's writes with the edited ones on top.
func (e *edits) over(given map[int]map[string]any) map[int]map[string]any {
	all := map[int]map[string]any{}
	maps.Copy(all, given)
	for tick, writes := range e.writes {
		all[tick] = map[string]any{}
		maps.Copy(all[tick], given[tick])
		maps.Copy(all[tick], writes)
	}
	return all
}

// parseWrites reads entries as a scenario spells them, such as "battery: 20, mode: dock".
func parseWrites(text string) (map[string]any, error) {
	s, err := bttest.Parse("", []byte("blackboard: {"+text+"}"))
	// Without its space, "a:1" is one key with no value.
	if err != nil || len(s.Blackboard) > strings.Count(text, ": ") {
		return nil, errors.New(`write entries as YAML, such as battery: 20, goal: "{x}"`)
	}
	return s.Blackboard, nil
}

type inputState struct {
	Key       string `json:"key"`
	Condition bool   `json:"condition"`
	// Result is empty if it depends on the run.
	Result string `json:"result"`
}

// inputs lists what each leaf would return on the tick after q.Tick.
func (p *playground) inputs(q viewer.Request) (any, error) {
	states, listed := []inputState{}, map[string]bool{}
	for _, t := range p.trees {
		for _, in := range t.inputs {
			if listed[in.key] {
				continue
			}
			listed[in.key] = true
			state := inputState{Key: in.key, Condition: in.condition}
			if len(in.script.Runs) == 0 {
				state.Result = strings.ToLower(nth(in.script.Ticks, int(max(q.Tick, 0)))[0].Status.String())
			}
			states = append(states, state)
		}
	}
	return states, nil
}

// branch returns scripts that do what they did up to a tick, and from then on give the results.
func (p *playground) branch(after int, results map[string]string) (map[string]bttest.Leaf, error) {
	scripts := map[string]bttest.Leaf{}
	for _, t := range p.trees {
		for _, in := range t.inputs {
			result, chosen := results[in.key]
			if _, done := scripts[in.key]; done || !chosen {
				continue
			}
			var status bough.Status
			if err := status.UnmarshalText([]byte(result)); err != nil {
				return nil, fmt.Errorf("%s: %w", in.key, err)
			}
			ticks := append(t.past(in, after), []bttest.Result{{Status: status}})
			scripts[in.key] = bttest.Leaf{Ticks: ticks, Outputs: in.script.Outputs}
		}
	}
	return scripts, nil
}

// past returns an input's results for each of the first ticks.
func (t *tree) past(in input, count int) [][]bttest.Result {
	if len(in.script.Runs) > 0 {
		return t.pastOfRuns(in, count)
	}
	ticks := make([][]bttest.Result, count)
	for i := range ticks {
		ticks[i] = nth(in.script.Ticks, i)
	}
	return ticks
}

// pastOfRuns plays the tree to see on which ticks a script by runs gave its results.
func (t *tree) pastOfRuns(in input, count int) [][]bttest.Result {
	ticks := slices.Repeat([][]bttest.Result{in.script.Runs[0][:1]}, count)
	player, err := bttest.NewPlayer(t.root, t.scenario)
	if err != nil {
		return ticks
	}
	var reader calls.Reader
	type position struct{ run, step int }
	at, starts := map[int]position{}, 0
	for i := range min(count, t.sound) {
		trace, _ := player.Tick()
		var results []bttest.Result
		for _, call := range reader.Read(trace) {
			place := call.Node.Index
			if _, ours := slices.BinarySearch(in.places, place); !ours || call.Kind != bough.Start && call.Kind != bough.Resume {
				continue
			}
			if at[place] = (position{at[place].run, at[place].step + 1}); call.Kind == bough.Start {
				at[place], starts = position{run: starts}, starts+1
			}
			results = append(results, nth(nth(in.script.Runs, at[place].run), at[place].step))
		}
		if results != nil {
			ticks[i] = results
		}
	}
	return ticks
}

// nth returns an item of a script's list, whose last item repeats.
func nth[T any](list []T, i int) T { return list[min(i, len(list)-1)] }
