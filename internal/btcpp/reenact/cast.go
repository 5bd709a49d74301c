package reenact

import (
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/load"
)

// runnable gives a recorded tree the code that bough has for it, and no other node any.
func runnable(root *bough.Node) *bough.Node {
	return root.Rewrite(func(n *bough.Node) *bough.Node {
		if n.Kind != bough.KindSubTree {
			n.Def = codeOf(n)
		}
		if n.Kind == bough.KindUnknown && len(n.Children) > 0 {
			n.Kind = bough.KindControl
		}
		return n
	})
}

// codeOf returns bough's definition of a recorded node, or nil. A recording does not tell
// Nav2's nodes from a user's.
func codeOf(n *bough.Node) *bough.Def {
	switch {
	case n.Def.Builtin:
		return n.Def
	case len(n.Children) > 0 && n.Kind != bough.KindUnknown:
		return load.Registry().Lookup(n.ID)
	}
	return nil
}

// cast says which nodes of a recorded tree get scripts.
type cast struct {
	// labels has those nodes' labels. Nodes that share one share a script.
	labels map[role]bool
	// computed has each entry that the tree names: true if the tree itself gives it its value.
	computed map[entry]bool
}

type role struct {
	label  string
	isLeaf bool
}

func roleOf(n *bough.NodeInfo) role { return role{n.Label(), len(n.Children) == 0} }

type entry struct {
	subtree *bough.NodeInfo
	name    string
}

// castOf scripts the nodes that bough has no code for and, if asked, those whose ports use the blackboard.
func castOf(program *bough.Program, scriptsReaders bool) cast {
	c := cast{labels: map[role]bool{}, computed: map[entry]bool{}}
	for _, n := range program.Nodes() {
		if n.Node.Kind != bough.KindSubTree && (codeOf(n.Node) == nil || scriptsReaders && dependsOnData(n.Node)) {
			c.labels[roleOf(n)] = true
		}
	}
	for _, n := range program.Nodes() {
		for _, use := range analysis.Entries(n.Node) {
			isRun := !c.has(n) || isOwnScript(use)
			changes := slices.Contains([]analysis.Access{analysis.Writes, analysis.Assigns, analysis.Unsets}, use.Access)
			subtree, name := n.Entry(use.Key)
			e := entry{subtree, name}
			c.computed[e] = c.computed[e] || isRun && changes || isLiteral(n, use.Key)
		}
	}
	return c
}

func (c cast) has(n *bough.NodeInfo) bool {
	return n.Node.Kind != bough.KindSubTree && c.labels[roleOf(n)]
}

// mustWrite reports whether a scenario has to give an entry its recorded value.
func (c cast) mustWrite(e btrecord.Entry) bool {
	_, isDescription := e.Value.(btrecord.Description)
	computed, named := c.computed[entry{e.SubTree, e.Name}]
	return named && !computed && !isDescription
}

// isOwnScript reports whether a use is in a guard or a hook, which a stand-in keeps.
func isOwnScript(use analysis.Use) bool { return strings.HasPrefix(use.Port.Name, "_") }

// dependsOnData reports whether a node's ports use entries, or it chooses a child by chance or by scores.
func dependsOnData(n *bough.Node) bool {
	if n.Def.Extension && n.Def.Facts.Flow == facts.OwnChoice {
		return true
	}
	return slices.ContainsFunc(analysis.Entries(n), func(use analysis.Use) bool { return !isOwnScript(use) })
}
