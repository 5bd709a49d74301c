package reenact

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/script"
)

// A log holds no values, but what the tree did says which way its guards and switches went.
// So each entry that they ask about gets a value, and another from each tick where the
// tree would else go the wrong way. The values tried are those around the tree's own constants.

// guesses has the values worth trying for each entry, by its key in a scenario.
type guesses map[string][]any

// guessesFor finds the entries that a played tree asks about, and that neither it nor the scenario sets.
func guessesFor(program *bough.Program, s *bttest.Scenario, enums map[string]int) guesses {
	g := guesses{}
	given := maps.Clone(s.Blackboard)
	for _, values := range s.Writes {
		maps.Copy(given, values)
	}
	for _, n := range program.Nodes() {
		for _, use := range analysis.Entries(n.Node) {
			key := keyOf(n.Entry(use.Key))
			switch {
			case n.Node.Def.Facts.StandIn && !isOwnScript(use):
			case use.Access == analysis.Writes || isLiteral(n, use.Key):
				given[key] = true
			case use.InScript:
				g.add(key, askedOf(use.Key, analysis.Given(n.Node, use.Port.Name), enums)...)
			case n.Node.Def.Facts.Ports.Cases != "":
				g.add(key, casesOf(n)...)
			}
		}
	}
	maps.DeleteFunc(g, func(key string, _ []any) bool { return given[key] != nil })
	return g
}

// isLiteral reports whether a key means an entry to which a subtree's call gives a value.
func isLiteral(n *bough.NodeInfo, key string) bool {
	subtree, name := n.Entry(key)
	if subtree == nil {
		return false
	}
	_, given := subtree.Node.Attr(name)
	return given
}

func (g guesses) add(key string, values ...any) {
	for _, value := range values {
		if !slices.Contains(g[key], value) {
			g[key] = append(g[key], value)
		}
	}
}

// askedOf returns a value on each side of each question that a script puts about an entry.
func askedOf(name, source string, enums map[string]int) (values []any) {
	for _, read := range script.Reads(source, false, script.Env{Enums: enums}) {
		if read.Name != name {
			continue
		}
		if read.Test == nil {
			values = append(values, 0.0, 1.0)
			continue
		}
		switch constant := read.Test.Constant.Any().(type) {
		case nil, bool:
			values = append(values, false, true)
		case string:
			values = append(values, constant, noCase)
		default:
			number, _ := strconv.ParseFloat(fmt.Sprint(constant), 64)
			values = append(values, number, number+1, number-1)
		}
	}
	return values
}

const noCase = "other"

func casesOf(n *bough.NodeInfo) (values []any) {
	for i := 1; i < len(n.Children); i++ {
		values = append(values, analysis.Given(n.Node, n.Node.Def.Facts.Ports.Cases+strconv.Itoa(i)))
	}
	return append(values, noCase)
}

// first returns a value for each entry.
func (g guesses) first() map[string]any {
	values := map[string]any{}
	for key, worthTrying := range g {
		values[key] = worthTrying[0]
	}
	return values
}

// changes yields each way to give one entry a value, and then each way to give two.
func (g guesses) changes() iter.Seq[map[string]any] {
	type write struct {
		key   string
		value any
	}
	var writes []write
	for _, key := range slices.Sorted(maps.Keys(g)) {
		for _, value := range g[key] {
			writes = append(writes, write{key, value})
		}
	}
	return func(yield func(map[string]any) bool) {
		for _, w := range writes {
			if !yield(map[string]any{w.key: w.value}) {
				return
			}
		}
		for i, a := range writes {
			for _, b := range writes[:i] {
				if a.key != b.key && !yield(map[string]any{a.key: a.value, b.key: b.value}) {
					return
				}
			}
		}
	}
}

// writing returns a copy of a scenario that also writes some values before a tick.
func writing(s *bttest.Scenario, tick int, values map[string]any) *bttest.Scenario {
	changed := *s
	changed.Blackboard, changed.Writes = maps.Clone(s.Blackboard), maps.Clone(s.Writes)
	if tick == 1 {
		maps.Copy(changed.Blackboard, values)
		return &changed
	}
	changed.Writes[tick] = map[string]any{}
	maps.Copy(changed.Writes[tick], s.Writes[tick])
	maps.Copy(changed.Writes[tick], values)
	return &changed
}

// guess gives a result's scenario values, for as long as each takes the tree further along the ticks.
func (s *stage) guess(result *Result, g guesses, ticks []tick) (err error) {
	if len(g) == 0 {
		return nil
	}
	s.effort = 0
	result.Guessed = slices.Sorted(maps.Keys(g))
	result.Scenario = writing(result.Scenario, 1, g.first())
	result.Difference, err = s.play(result.Scenario, ticks)
	for further := true; further && err == nil && result.Difference != nil; {
		further, err = s.improve(result, g, ticks)
	}
	return err
}

// improve takes the first change that gets the tree past where it differs, and reports whether there was one.
func (s *stage) improve(result *Result, g guesses, ticks []tick) (bool, error) {
	for change := range g.changes() {
		if s.effort > maxEffort {
			break
		}
		scenario := writing(result.Scenario, result.Difference.Played, change)
		difference, err := s.play(scenario, ticks)
		if err != nil {
			return false, err
		}
		if difference == nil || difference.isLaterThan(result.Difference) {
			result.Scenario, result.Difference = scenario, difference
			return true, nil
		}
	}
	return false, nil
}
