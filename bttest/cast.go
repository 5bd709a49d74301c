package bttest

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
)

// casting compiles a tree with the stand-ins of a scenario, and checks that the two fit.
type casting[A any] struct {
	*Player
	def     *bough.Def // of every scripted leaf
	options []bough.CompileOption
	faults  bough.Errors
}

func (c *casting[A]) compile(root *bough.Node) (*bough.Tree[A], error) {
	if err := fault.OfSize(root); err != nil {
		return nil, err
	}
	root, err := load.WithStandIns(root, c.scenario.Nodes, c.standIn)
	c.add(err)
	tree, err := bough.Compile[A](root, c.options...)
	c.add(err)
	if err == nil {
		tree, err = c.assignScripts(tree)
		c.add(err)
	}
	if err == nil {
		c.checkNodes(tree.Program)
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
	if !slices.Contains(c.scenario.Optional, at.key) {
		c.fail(at, format, args...)
	}
}

func (c *casting[A]) standIn(n *bough.Node) *bough.Def {
	_, byLabel := c.scenario.Leaves[n.Label()]
	_, byID := c.scenario.Leaves[n.ID]
	if byLabel || byID || n.Def == nil {
		return c.def
	}
	return nil
}

// assignScripts gives each leaf its part. Paths are known only once a tree is
// compiled, so it is compiled again if one names a leaf that has code.
func (c *casting[A]) assignScripts(tree *bough.Tree[A]) (*bough.Tree[A], error) {
	leaves, keys := namesOf(tree.Program, load.IsLeaf), slices.Sorted(maps.Keys(c.scenario.Leaves))
	for _, key := range keys {
		c.checkScript(key, leaves)
	}
	keyOf := leaves.assign(keys)
	c.parts = make([]part, len(tree.Nodes()))
	tallies, unlisted, again := map[[2]string]*tally{}, map[string]bool{}, false
	for _, n := range leaves.nodes {
		if key, ok := keyOf[n]; ok {
			shared := [2]string{key, n.Label()}
			if tallies[shared] == nil {
				leaf := c.scenario.Leaves[key]
				tallies[shared] = &tally{load.Script[Result]{Ticks: leaf.Ticks, Runs: leaf.Runs}, leaf.Outputs}
			}
			c.parts[n.Index].tally = tallies[shared]
			again = again || n.Node.Def != c.def
		} else if n.Node.Def == c.def && !unlisted[n.Label()] {
			unlisted[n.Label()] = true
			c.unlisted = append(c.unlisted, n.Label())
		}
	}
	if again {
		return bough.Compile[A](c.expand(tree.Nodes()[0]), c.options...)
	}
	return tree, nil
}

// expand describes a compiled tree again, with a stand-in at each place that has a part.
func (c *casting[A]) expand(n *bough.NodeInfo) *bough.Node {
	children := make([]*bough.Node, len(n.Children))
	for i, child := range n.Children {
		children[i] = c.expand(child)
	}
	node := n.Node.Over(children...)
	if c.parts[n.Index].tally != nil {
		load.StandIn(node, c.def)
	}
	return node
}

func (c *casting[A]) checkScript(key string, leaves *names) {
	at, script, found := place{"leaves", key}, c.scenario.Leaves[key], leaves.find(key)
	if found == nil {
		c.lacks(at, "the tree has no leaf %q%s", key, leaves.hint(key))
		return
	}
	ports := map[string]any{}
	maps.Copy(ports, script.Outputs)
	for _, results := range slices.Concat(script.Ticks, script.Runs) {
		if len(results) == 0 {
			c.fail(at, "%s has an empty list of results", key)
		}
		for _, result := range results {
			maps.Copy(ports, result.Outputs)
		}
	}
	for _, port := range slices.Sorted(maps.Keys(ports)) {
		if !slices.ContainsFunc(found, func(n *bough.NodeInfo) bool { return connects(*n.Node, port) }) {
			c.fail(at, `the tree does not connect a port %q of %s to an entry, as in %s="{key}"`, port, key, port)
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
	controls := namesOf(program, func(n *bough.Node) bool { return len(n.Children) > 0 && n.Kind != bough.KindSubTree })
	for _, id := range slices.Sorted(maps.Keys(c.scenario.Nodes)) {
		if found := controls.find(id); found == nil {
			c.lacks(place{"nodes", id}, "the tree has no control node %q%s", id, controls.hint(id))
		} else if !slices.ContainsFunc(found, func(n *bough.NodeInfo) bool { return n.Node.ID == id }) {
			c.fail(place{"nodes", id}, "a stand-in goes by the node's ID, which is %q", found[0].Node.ID)
		}
	}
}
