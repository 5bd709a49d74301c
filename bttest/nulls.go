package bttest

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/plain"
)

// nulls finds the keys that a scenario gives as null and that are no entry at all.
// A misspelt key is never set, so expecting that of it, or unsetting it, would pass unnoticed.
type nulls struct {
	*Scenario
	optional map[string]bool
	lines    map[string]int // the first on which each key is null
	watcher  *bough.Watcher
	entries  map[string]bool // those that the tree names, or that the run has set
}

func newNulls(s *Scenario, p *Player) *nulls {
	n := &nulls{Scenario: s, optional: p.optional, lines: map[string]int{}, watcher: p.instance.Blackboard().Watch(), entries: map[string]bool{}}
	n.add(p.atRoot(s.Blackboard), func(key string) place { return place{"blackboard", key} })
	n.add(s.Expect.Blackboard, func(key string) place { return place{"expect.blackboard", key} })
	for tick, values := range s.Writes {
		n.add(p.atRoot(values), func(string) place { return tickPlace("writes", tick) })
	}
	for tick, expected := range s.Expect.Ticks {
		n.add(expected.Blackboard, func(string) place { return tickPlace("expect.ticks", tick) })
	}
	n.look()
	return n
}

func (n *nulls) add(values map[string]any, at func(key string) place) {
	for key, value := range values {
		line := n.Scenario.lines[at(key)]
		if first, seen := n.lines[key]; value == nil && (!seen || line < first) {
			n.lines[key] = line
		}
	}
}

// look notes the blackboard's entries, set or not.
func (n *nulls) look() {
	if len(n.lines) == 0 {
		return
	}
	for _, change := range n.watcher.Changes() {
		n.entries[change.Name] = true
	}
}

// strays reports the null keys that no look has found.
func (n *nulls) strays() error {
	var faults bough.Errors
	for _, key := range slices.Sorted(maps.Keys(n.lines)) {
		if n.entries[entryName(key)] || n.optional[key] {
			continue
		}
		hint := ""
		if len(faults) < maxHints {
			hint = plain.Hint(key, maps.Keys(n.entries))
		}
		if hint == "" {
			hint = `; if that is meant, list it under "optional"`
		}
		faults = append(faults, n.errorOn(n.lines[key], "%q is null, but the root blackboard never has such an entry%s", key, hint))
	}
	return fault.ByLine(faults)
}
