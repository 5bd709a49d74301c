package playground

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/standin"
)

// input is the leaves that one row of the page sets.
type input struct {
	key       string // their label, or a path that the scenario uses
	condition bool
	places    []int
	script    bttest.Leaf
}

// survey compiles a tree to learn its leaves' paths, and returns every key that finds a
// node in it. Of the scenario it needs only what decides whether the tree compiles.
func (t *tree) survey(given *bttest.Scenario) (program *bough.Program, keys map[string]bool, err error) {
	bare := &bttest.Scenario{Leaves: map[string]bttest.Leaf{}, Nodes: map[string]string{}}
	keys = map[string]bool{}
	for _, place := range t.written.Places {
		n := place.Node
		keys[n.ID], keys[n.Label()] = true, true
		if with, ok := given.Nodes[n.ID]; ok && len(n.Children) > 0 && n.Kind != bough.KindSubTree {
			bare.Nodes[n.ID] = with
		}
		for _, key := range []string{n.ID, n.Label()} {
			if _, ok := given.Leaves[key]; ok && standin.IsLeaf(n) {
				bare.Leaves[key] = bttest.Leaf{}
			}
		}
	}
	player, err := bttest.NewPlayer(t.root, bare)
	if err != nil {
		return nil, keys, err
	}
	program = player.Instance().Program()
	if usesPaths(given) {
		for _, n := range program.Nodes() {
			keys[n.Path()] = true
		}
	}
	return program, keys, nil
}

func usesPaths(s *bttest.Scenario) bool {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(s.Leaves)), maps.Keys(s.Choices))
	return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(key, "/") })
}

// findInputs groups a tree's scripted leaves by key, each with its present script.
func (p *playground) findInputs(program *bough.Program) (inputs []input) {
	byKey, byPath := map[string]int{}, usesPaths(p.given)
	for _, n := range program.Nodes() {
		key := n.Label()
		if byPath && p.isGiven(n.Path()) {
			key = n.Path()
		} else if n.Node.Def.Builtin {
			continue
		}
		if !standin.IsLeaf(n.Node) {
			continue
		}
		if _, known := byKey[key]; !known {
			byKey[key] = len(inputs)
			inputs = append(inputs, input{key: key, condition: n.Node.IsCondition(), script: p.scriptOf(key, n.Node)})
		}
		in := &inputs[byKey[key]]
		in.places = append(in.places, n.Index)
	}
	return inputs
}

func (p *playground) isGiven(key string) bool {
	_, ok := p.given.Leaves[key]
	return ok
}

func (p *playground) scriptOf(key string, n *bough.Node) bttest.Leaf {
	script, edited := p.edits.leaves[key]
	switch {
	case edited:
	case p.isGiven(key):
		script = p.given.Leaves[key]
	case p.files.Scenario != "":
		script = p.given.Leaves[n.ID]
	case n.IsCondition():
		script = bttest.ByTick(bough.Failure)
	default:
		script = bttest.ByTick(bough.Running)
	}
	if len(script.Ticks)+len(script.Runs) == 0 {
		script.Ticks = bttest.ByTick(cmp.Or(p.given.Default, bough.Success)).Ticks
	}
	return script
}

// fit returns the scenario that a tree plays: the given one with the page's edits, less
// what only another tree has. What no tree has stays in, for the player to report.
func (p *playground) fit(t *tree, foreign func(key string) bool) *bttest.Scenario {
	s := *p.given
	s.Expect = bttest.Expect{}
	s.Leaves, s.Nodes, s.Choices = without(s.Leaves, foreign), without(s.Nodes, foreign), without(s.Choices, foreign)
	// A script by label also finds leaves with that ID, so each needs one of its own.
	if p.files.Scenario == "" || len(p.edits.leaves) > 0 {
		for _, in := range t.inputs {
			s.Leaves[in.key] = in.script
		}
	}
	s.Writes = p.edits.over(s.Writes)
	s.Ticks = cmp.Or(p.edits.ticks, s.Ticks)
	return &s
}

func without[V any](all map[string]V, drop func(string) bool) map[string]V {
	kept := map[string]V{}
	for key, value := range all {
		if !drop(key) {
			kept[key] = value
		}
	}
	return kept
}
