package playground

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
)

// input is the leaves that one row of the page sets.
type input struct {
	key       string // their label, or a path that the scenario uses
	id        string
	tree      *tree // the one that places are in
	condition bool
	places    []int
	script    bttest.Leaf
}

// survey compiles a tree to learn its leaves' paths, and notes every key that finds a
// node in it. Of the scenario it needs only what decides whether the tree compiles.
func (t *tree) survey() (*bough.Program, error) {
	bare := &bttest.Scenario{Leaves: map[string]bttest.Leaf{}, Nodes: map[string]string{}, Enums: t.given.Enums}
	t.keys = map[string]bool{}
	for _, place := range t.written.Places {
		n := place.Node
		t.keys[n.ID], t.keys[n.Label()] = true, true
		if with, ok := t.given.Nodes[n.ID]; ok && len(n.Children) > 0 && n.Kind != bough.KindSubTree {
			bare.Nodes[n.ID] = with
		}
		for _, key := range []string{n.ID, n.Label()} {
			if _, ok := t.given.Leaves[key]; ok && load.IsLeaf(n) {
				bare.Leaves[key] = bttest.Leaf{}
			}
		}
	}
	player, err := bttest.NewPlayer(t.root, bare)
	if err != nil {
		return nil, err
	}
	program := player.Instance().Program()
	if usesPaths(t.given) {
		for _, n := range program.Nodes() {
			t.keys[n.Path()] = true
		}
	}
	return program, nil
}

// keysOf lists the keys by which a scenario finds nodes.
func keysOf(s *bttest.Scenario) []string {
	return slices.Concat(slices.Sorted(maps.Keys(s.Leaves)), slices.Sorted(maps.Keys(s.Nodes)), slices.Sorted(maps.Keys(s.Controls)), slices.Sorted(maps.Keys(s.Choices)))
}

func usesPaths(s *bttest.Scenario) bool {
	return slices.ContainsFunc(keysOf(s), func(key string) bool { return strings.Contains(key, "/") })
}

// findInputs groups a tree's scripted leaves by key, each with its present script.
func (p *playground) findInputs(t *tree, program *bough.Program) (inputs []input) {
	byKey, byPath := map[string]int{}, usesPaths(t.given)
	for _, n := range program.Nodes() {
		if !load.IsLeaf(n.Node) {
			continue
		}
		key := n.Label()
		if byPath && t.isGiven(n.Path()) {
			key = n.Path()
		} else if n.Node.Def.Builtin {
			continue
		}
		if _, known := byKey[key]; !known {
			byKey[key] = len(inputs)
			inputs = append(inputs, input{key: key, id: n.Node.ID, tree: t, condition: n.Node.IsCondition(), script: p.scriptOf(t, key, n.Node)})
		}
		in := &inputs[byKey[key]]
		in.places = append(in.places, n.Index)
	}
	return inputs
}

func (t *tree) isGiven(key string) bool {
	_, ok := t.given.Leaves[key]
	return ok
}

func (p *playground) scriptOf(t *tree, key string, n *bough.Node) bttest.Leaf {
	script, edited := p.edits.leaves[sideKey{t.side, key}]
	switch {
	case edited:
	case t.isGiven(key):
		script = t.given.Leaves[key]
	case p.files.Scenario != "":
		script = t.given.Leaves[n.ID]
	case n.IsCondition():
		script = bttest.ByTick(bough.Failure)
	default:
		script = bttest.ByTick(bough.Running)
	}
	if len(script.Ticks)+len(script.Runs) == 0 {
		script.Ticks = bttest.ByTick(cmp.Or(t.given.Default, bough.Success)).Ticks
	}
	return script
}

// compose returns the scenario that a tree plays: its given one with the page's edits.
func (p *playground) compose(t *tree) *bttest.Scenario {
	s := *t.given
	s.Expect, s.Variant, s.Leaves = bttest.Expect{}, nil, map[string]bttest.Leaf{}
	s.Ticks, s.Writes = cmp.Or(p.edits.ticks, s.Ticks), p.edits.over(s.Writes)
	maps.Copy(s.Leaves, t.given.Leaves)
	for _, in := range p.inputsFor(t) {
		_, edited := p.edits.leaves[sideKey{t.side, in.key}]
		// A script by label also finds leaves with that ID, unless they have their own.
		_, caught := p.edits.leaves[sideKey{t.side, in.id}]
		if edited || caught || p.files.Scenario == "" {
			s.Leaves[in.key] = in.script
		}
	}
	s.Optional = slices.Clone(s.Optional)
	for _, key := range keysOf(&s) {
		if p.onlySomeHave(key) && !slices.Contains(t.given.Optional, key) {
			s.Optional = append(s.Optional, key)
		}
	}
	return &s
}

// inputsFor lists a tree's inputs, and then those that only another has.
func (p *playground) inputsFor(own *tree) (inputs []input) {
	listed := map[string]bool{}
	for _, t := range append([]*tree{own}, p.trees...) {
		for _, in := range t.inputs {
			if !listed[in.key] {
				listed[in.key] = true
				inputs = append(inputs, in)
			}
		}
	}
	return inputs
}

// onlySomeHave is false for a key that no tree has, which the player then reports.
func (p *playground) onlySomeHave(key string) bool {
	return slices.ContainsFunc(p.trees, func(t *tree) bool { return t.keys[key] || t.root == nil }) &&
		slices.ContainsFunc(p.trees, func(t *tree) bool { return !t.keys[key] })
}
