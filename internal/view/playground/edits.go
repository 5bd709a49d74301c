package playground

import (
	"errors"
	"maps"
	"strings"

	"github.com/bough/bough/bttest"
)

// edits are what the page has changed in the scenario. They outlast changes to the trees.
type edits struct {
	ticks  int
	leaves map[sideKey]bttest.Leaf
	writes map[int]map[string]any
}

// sideKey is an input of one tree. A choice reaches every tree, but each keeps the past that it had.
type sideKey struct {
	side int
	key  string
}

// add makes tick the last one.
func (e *edits) add(tick int, scripts map[sideKey]bttest.Leaf, writes map[string]any) {
	if e.ticks == 0 {
		e.leaves, e.writes = map[sideKey]bttest.Leaf{}, map[int]map[string]any{}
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
