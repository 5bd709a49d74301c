package playground

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
)

// compose returns the scenario that a tree plays: its given one with the page's edits.
func (p *playground) compose(t *tree) *bttest.Scenario {
	s, e := *t.given, p.edits
	s.Expect, s.Variant, s.Leaves = bttest.Expect{}, nil, map[string]bttest.Leaf{}
	s.Ticks, s.Writes = cmp.Or(e.ticks, s.Ticks), e.writesFor(t)
	s.Period, s.Times = e.periodAt(t.given, maxTicks), e.timesFor(t.given)
	if e.ticks > 0 {
		s.Loop = 0 // it is no longer that run
	}
	// With the other tree's leaves too, a saved scenario plays on both.
	for _, other := range p.trees {
		if other != t {
			maps.Copy(s.Leaves, p.scriptsOf(other))
		}
	}
	maps.DeleteFunc(s.Leaves, func(key string, _ bttest.Leaf) bool { return t.has(key) })
	maps.Copy(s.Leaves, t.given.Leaves)
	maps.Copy(s.Leaves, p.scriptsOf(t))
	s.Optional = slices.Clone(s.Optional)
	for _, key := range keysOf(&s) {
		if p.onlySomeHave(key) && !slices.Contains(t.given.Optional, key) {
			s.Optional = append(s.Optional, key)
		}
	}
	return &s
}

// scriptsOf returns the scripts that a tree's scenario lacks. Each goes by its leaves'
// label if that finds just them and they play alike, and else by path.
func (p *playground) scriptsOf(t *tree) map[string]bttest.Leaf {
	scripts, found := map[string]bttest.Leaf{}, t.leavesFound()
	for _, group := range byLabel(t.leaves) {
		label, parts := group[0].Label(), make([]part, len(group))
		for i, l := range group {
			parts[i] = p.edits.partOf(l)
		}
		alike := found[label] == len(group) && canShare(parts) && !slices.ContainsFunc(group, (*leaf).isGivenByPath)
		for i, l := range group {
			switch {
			case !parts[i].edited && p.files.Scenario != "":
			case alike:
				scripts[label] = parts[i].Leaf
			default:
				scripts[l.Path()] = parts[i].Leaf
			}
		}
	}
	return scripts
}

// canShare reports whether one script plays all the parts. One that counts calls would count them together.
func canShare(parts []part) bool {
	differs := func(p part) bool { return p.countsCalls() || !reflect.DeepEqual(p.Leaf, parts[0].Leaf) }
	return len(parts) == 1 || !slices.ContainsFunc(parts, differs)
}

func (l *leaf) isGivenByPath() bool {
	return l.givenKey != "" && !slices.Contains(namesOf(l.Node), l.givenKey)
}

// leavesFound counts the leaves, built-in ones too, that each name finds.
func (t *tree) leavesFound() map[string]int {
	found := map[string]int{}
	for _, n := range t.nodes() {
		if load.IsLeaf(n.Node) {
			for _, name := range namesOf(n.Node) {
				found[name]++
			}
		}
	}
	return found
}

func byLabel(leaves []*leaf) (groups [][]*leaf) {
	groupOf := map[string]int{}
	for _, l := range leaves {
		if _, known := groupOf[l.Label()]; !known {
			groupOf[l.Label()] = len(groups)
			groups = append(groups, nil)
		}
		at := groupOf[l.Label()]
		groups[at] = append(groups[at], l)
	}
	return groups
}

// keysOf lists the keys by which a scenario finds nodes.
func keysOf(s *bttest.Scenario) []string {
	return slices.Concat(slices.Sorted(maps.Keys(s.Leaves)), slices.Sorted(maps.Keys(s.Nodes)), slices.Sorted(maps.Keys(s.Controls)), slices.Sorted(maps.Keys(s.Choices)))
}

// onlySomeHave is false for a key that no tree has, which the player then reports.
func (p *playground) onlySomeHave(key string) bool {
	return len(p.trees) > 1 &&
		slices.ContainsFunc(p.trees, func(t *tree) bool { return t.has(key) || t.root == nil }) &&
		slices.ContainsFunc(p.trees, func(t *tree) bool { return !t.has(key) })
}

// has reports whether a scenario's key finds a node in the tree.
func (t *tree) has(key string) bool {
	if isPath(key) && t.paths == nil {
		t.paths = map[string]bool{}
		for _, n := range t.nodes() {
			t.paths[n.Path()] = true
		}
	}
	return t.labels[key] || t.paths[key]
}

func (t *tree) nodes() []*bough.NodeInfo {
	if t.program == nil {
		return nil
	}
	return t.program.Nodes()
}
