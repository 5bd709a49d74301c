package playground

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/identity"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/view/render"
)

// nodeID is a node of one of the trees, through edits to its file.
type nodeID struct {
	side int
	key  identity.Key
}

// leaf is one whose results the page may choose.
type leaf struct {
	*bough.NodeInfo
	id       nodeID
	aside    string
	given    bttest.Leaf // its script before any choice
	givenKey string      // by which the scenario has that script, if it does
	outputs  []string    // the ports that it may write
}

// entry is one that a tree names.
type entry struct {
	name    string
	subtree *bough.NodeInfo // whose own it is; nil for the root's
	owner   nodeID
	key     string // the shortest by which a scenario finds it
}

// survey compiles a tree to learn its leaves and entries. Of the scenario it needs only
// what decides whether the tree compiles.
func (p *playground) survey(t *tree) error {
	bare := *t.given
	bare.Leaves, bare.Nodes = map[string]bttest.Leaf{}, map[string]string{}
	bare.Blackboard, bare.Choices, bare.Controls = nil, nil, nil
	t.labels = map[string]bool{}
	for _, place := range t.written.Places {
		n := place.Node
		t.labels[n.ID], t.labels[n.Label()] = true, true
		if with, ok := t.given.Nodes[n.ID]; ok && len(n.Children) > 0 && n.Kind != bough.KindSubTree {
			bare.Nodes[n.ID] = with
		}
		for _, key := range []string{n.ID, n.Label()} {
			if _, ok := t.given.Leaves[key]; ok && load.IsLeaf(n) {
				bare.Leaves[key] = bttest.Leaf{}
			}
		}
	}
	player, err := bttest.NewPlayer(t.root, &bare)
	if err != nil {
		return err
	}
	t.program = player.Instance().Program()
	compiled := render.OfProgram(t.program)
	keys := p.keys[t.side].Of(compiled)
	t.leaves, t.entries = p.leavesOf(t, keys, compiled.Asides()), entriesOf(t, keys, player.Instance())
	return nil
}

func (p *playground) leavesOf(t *tree, keys []identity.Key, asides []string) (leaves []*leaf) {
	byPath := slices.ContainsFunc(keysOf(t.given), isPath)
	for _, n := range t.program.Nodes() {
		if !load.IsLeaf(n.Node) {
			continue
		}
		l := &leaf{NodeInfo: n, id: nodeID{t.side, keys[n.Index]}, aside: asides[n.Index], outputs: t.outputsOf(n.Node)}
		names := []string{n.Node.ID, n.Label()} // the closest last
		if byPath {
			names = append(names, n.Path())
		}
		for _, name := range names {
			if script, ok := t.given.Leaves[name]; ok {
				l.given, l.givenKey = script, name
			}
		}
		if len(l.given.Ticks)+len(l.given.Runs) == 0 {
			l.given.Ticks = bttest.ByTick(p.defaultFor(t, n.Node)).Ticks
		}
		if l.givenKey != "" || !n.Node.Def.Builtin {
			leaves = append(leaves, l)
		}
	}
	return leaves
}

func isPath(key string) bool { return strings.Contains(key, "/") }

func (p *playground) defaultFor(t *tree, n *bough.Node) bough.Status {
	switch {
	case p.files.Scenario != "":
		return cmp.Or(t.given.Default, bough.Success)
	case n.IsCondition():
		return bough.Failure
	}
	return bough.Running
}

// outputsOf lists a leaf's ports that lead to entries, but for those declared as inputs.
func (t *tree) outputsOf(n *bough.Node) (outputs []string) {
	written := *n
	written.Def = nil // so that the file's model speaks, and not the stand-in
	declared := load.Ports(&written, t.doc)
	for _, attr := range n.Attrs {
		at := slices.IndexFunc(declared, func(p bough.Port) bool { return p.Name == attr.Name })
		_, connected := board.ParseKey(attr.Name, attr.Value)
		if connected && analysis.IsPort(attr.Name) && (at < 0 || declared[at].Direction != bough.Input) {
			outputs = append(outputs, attr.Name)
		}
	}
	return outputs
}

func entriesOf(t *tree, keys []identity.Key, m *bough.Instance) (entries []entry) {
	calls := map[string]int{} // how many subtrees a name finds
	for _, n := range t.program.Nodes() {
		if n.Node.Kind == bough.KindSubTree {
			for _, name := range namesOf(n.Node) {
				calls[name]++
			}
		}
	}
	for _, c := range m.Watch().Changes() {
		e := entry{name: c.Name, subtree: c.SubTree, key: c.Name}
		if c.SubTree != nil {
			e.owner, e.key = nodeID{t.side, keys[c.SubTree.Index]}, c.SubTree.Label()+"/"+c.Name
			if calls[c.SubTree.Label()] > 1 {
				e.key = c.SubTree.Path() + "/" + c.Name
			}
		}
		entries = append(entries, e)
	}
	return entries
}

// namesOf returns what a scenario may call a node, besides its path.
func namesOf(n *bough.Node) []string { return slices.Compact([]string{n.ID, n.Label()}) }
