package bttest

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/release"
)

// casting compiles a tree with the stand-ins of a scenario, and checks that the two fit.
type casting[A any] struct {
	*Player
	controlDef    *bough.Def // of every scripted control node
	sequentialDef *bough.Def // of those whose kind says so instead
	options       []bough.CompileOption
	faults        bough.Errors
}

func (c *casting[A]) compile(root *bough.Node) (*bough.Tree[A], error) {
	if err := fault.OfSize(root); err != nil {
		return nil, err
	}
	root, err := load.WithStandIns(root.Rewrite(c.prepare), c.scenario.Nodes, c.standIn)
	c.add(err)
	tree, err := bough.Compile[A](root, c.options...)
	c.add(err)
	if err == nil {
		tree, err = c.assignScripts(tree)
		c.add(err)
	}
	if err == nil {
		c.checkNodes(tree.Program)
		c.checkKinds(tree.Program)
		c.assignChoices(tree.Program)
	}
	if len(c.faults) > 0 {
		return nil, fault.ByLine(c.faults)
	}
	return tree, nil
}

func (c *casting[A]) add(err error) { c.faults = append(c.faults, fault.List(err)...) }

func (c *casting[A]) fail(at place, format string, args ...any) {
	c.faults = append(c.faults, c.scenario.errorAt(at, format, args...))
}

// lacks reports a key that finds nothing in the tree, unless it is optional.
func (c *casting[A]) lacks(at place, format string, args ...any) {
	if !c.optional[at.key] {
		c.fail(at, format, args...)
	}
}

// prepare settles a node's release, and gives an unknown control node its Def.
func (c *casting[A]) prepare(n *bough.Node) *bough.Node {
	unknown := n.Def == nil && c.scenario.Nodes[n.ID] == ""
	if load.IsControl(n) && unknown {
		load.StandIn(n, c.controlDefOf(n))
	}
	return release.Settle(n, c.scenario.Nav2)
}

func (c *casting[A]) standIn(n *bough.Node) *bough.Def {
	_, byLabel := c.scenario.Leaves[n.Label()]
	_, byID := c.scenario.Leaves[n.ID]
	if byLabel || byID || n.Def == nil {
		return c.leafDef(n)
	}
	return nil
}

// assignScripts gives each node its part. Paths are known only once a tree is
// compiled, so it is compiled again if a script is for a node that has code.
func (c *casting[A]) assignScripts(tree *bough.Tree[A]) (*bough.Tree[A], error) {
	c.parts = make([]part, len(tree.Nodes()))
	c.assign(troupe{"leaves", "leaf", c.scenario.Leaves, namesOf(tree.Program, load.IsLeaf)})
	c.assign(troupe{"controls", "control node", c.scenario.Controls, namesOf(tree.Program, load.IsControl)})
	unlisted, passing, again := map[string]bool{}, map[string]bool{}, false
	for _, n := range tree.Nodes() {
		switch def := n.Node.Def; {
		case c.parts[n.Index].tally != nil:
			again = again || !c.isScriptedLeaf(def) && def != c.controlDefOf(n.Node)
		case c.isScriptedLeaf(def) && !unlisted[n.Label()]:
			unlisted[n.Label()] = true
			c.unlisted = append(c.unlisted, n.Label())
		case def == c.controlDefOf(n.Node) && !passing[n.Node.ID]:
			passing[n.Node.ID] = true
			c.passing = append(c.passing, n.Node)
		}
	}
	if again {
		return bough.Compile[A](c.expand(tree.Nodes()[0]), c.options...)
	}
	return tree, nil
}

// troupe is a section of scripts, with the nodes that they may be for.
type troupe struct {
	section, kind string
	scripts       map[string]Leaf
	*names
}

func (c *casting[A]) assign(t troupe) {
	keys := slices.Sorted(maps.Keys(t.scripts))
	for _, key := range keys {
		c.checkScript(key, t)
	}
	tallies := map[[2]string]*tally{}
	for n, key := range t.assign(keys) {
		shared := [2]string{key, n.Label()}
		if tallies[shared] == nil {
			script := t.scripts[key]
			tallies[shared] = &tally{load.Script[Result]{Ticks: script.Ticks, Runs: script.Runs}, script.Outputs}
		}
		c.parts[n.Index].tally = tallies[shared]
	}
}

// expand describes a compiled tree again, with a stand-in at each place that has a part.
func (c *casting[A]) expand(n *bough.NodeInfo) *bough.Node {
	children := make([]*bough.Node, len(n.Children))
	for i, child := range n.Children {
		children[i] = c.expand(child)
	}
	node := n.Node.Over(children...)
	switch {
	case c.parts[n.Index].tally == nil:
	case load.IsLeaf(node):
		load.StandIn(node, c.leafDef(node))
	default:
		load.StandIn(node, c.controlDefOf(node))
	}
	return node
}

func (c *casting[A]) checkScript(key string, t troupe) {
	at, script, found := place{t.section, key}, t.scripts[key], t.find(key)
	if found == nil {
		c.lacks(at, "the tree has no %s %q%s", t.kind, key, t.hint(key))
		return
	}
	var moves []Move
	ports := map[string]any{}
	maps.Copy(ports, script.Outputs)
	for _, results := range slices.Concat(script.Ticks, script.Runs) {
		if len(results) == 0 {
			c.fail(at, "%s has an empty list of results", key)
		}
		for _, result := range results {
			maps.Copy(ports, result.Outputs)
			moves = append(moves, result.Moves...)
			if len(result.Moves) > 0 && !result.answers() {
				c.fail(at, "%s only halts children, and needs a status to return", key)
			}
		}
	}
	c.checkMoves(at, moves, found)
	for _, port := range slices.Sorted(maps.Keys(ports)) {
		if !slices.ContainsFunc(found, func(n *bough.NodeInfo) bool { return connects(*n.Node, port) }) {
			c.fail(at, `the tree does not connect a port %q of %s to an entry, as in %s="{key}"`, port, key, port)
		}
	}
}

// checkMoves refuses a child that none of the nodes has. Nodes that share a script need not have equally many.
func (c *casting[A]) checkMoves(at place, moves []Move, nodes []*bough.NodeInfo) {
	widest := slices.MaxFunc(nodes, func(a, b *bough.NodeInfo) int { return len(a.Children) - len(b.Children) })
	for _, move := range moves {
		if move.Child < 1 || move.Child > len(widest.Children) {
			c.fail(at, "%s has no child %d", at.key, move.Child)
			return
		}
	}
}

func connects(n bough.Node, port string) bool {
	load.Connect(&n)
	value, _ := n.Attr(port)
	_, isKey := board.ParseKey(port, value)
	return isKey
}

func (c *casting[A]) checkNodes(program *bough.Program) {
	controls := namesOf(program, load.IsControl)
	for _, id := range slices.Sorted(maps.Keys(c.scenario.Nodes)) {
		if found := controls.find(id); found == nil {
			c.lacks(place{"nodes", id}, "the tree has no control node %q%s", id, controls.hint(id))
		} else if !slices.ContainsFunc(found, func(n *bough.NodeInfo) bool { return n.Node.ID == id }) {
			c.fail(place{"nodes", id}, "a stand-in goes by the node's ID, which is %q", found[0].Node.ID)
		}
	}
}
