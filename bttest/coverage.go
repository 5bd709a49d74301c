package bttest

import (
	"bufio"
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/plain"
)

// Coverage gathers what the nodes of trees did, over any number of runs on one
// goroutine. The zero Coverage is ready.
type Coverage struct {
	trees     []*covered
	byKey     map[uint64]*covered
	bySource  map[source][]*deeds // with no count of twins
	absolutes map[string]string   // by a file's name
}

type covered struct {
	nodes []*bough.NodeInfo
	did   []deeds
}

// deeds is a set of the things that a node can do.
type deeds uint8

const (
	ran deeds = 1 << iota
	succeeded
	failed
	halted
)

var deedNames = []string{"ran", "succeeded", "failed", "halted"}

// Option makes an instance count. The halts at the end of a run do not.
func (c *Coverage) Option() bough.Option {
	return func(m *bough.Instance) {
		tree := c.of(m.Program())
		m.Listen(func(trace *bough.Trace) {
			if !trace.Between && len(trace.Program.Nodes()) == len(tree.did) {
				for _, e := range trace.Events {
					tree.did[e.Node] |= deedOf(e)
				}
			}
		})
	}
}

func deedOf(e bough.Event) deeds {
	switch {
	case e.Kind == bough.Start:
		return ran
	case e.Kind == bough.Halt:
		return halted
	case e.Kind == bough.Finish && e.Status == bough.Success:
		return succeeded
	case e.Kind == bough.Finish && e.Status == bough.Failure:
		return failed
	}
	return 0
}

// of knows a tree again by its file and shape, since each run compiles it anew.
func (c *Coverage) of(program *bough.Program) *covered {
	hash := fnv.New64a()
	io.WriteString(hash, c.absolute(program.Root().Pos.File))
	for _, n := range program.Nodes() {
		fmt.Fprintln(hash, n.Label(), n.Node.Pos.Line, n.End)
	}
	key := hash.Sum64()
	if c.byKey[key] == nil {
		c.add(key, program.Nodes())
	}
	return c.byKey[key]
}

func (c *Coverage) add(key uint64, nodes []*bough.NodeInfo) {
	if c.byKey == nil {
		c.byKey, c.bySource = map[uint64]*covered{}, map[source][]*deeds{}
	}
	tree := &covered{nodes, make([]deeds, len(nodes))}
	c.byKey[key] = tree
	c.trees = append(c.trees, tree)
	for i, n := range nodes {
		at := c.sourceOf(n.Node)
		c.bySource[at] = append(c.bySource[at], &tree.did[i])
	}
}

// Ran counts the nodes that ran, and all that there are: those of the trees that were
// played, and of the others given. A node counts once, however many trees call it.
func (c *Coverage) Ran(others ...*bough.Node) (count, total int) {
	hasRun := map[source]bool{}
	for _, root := range others {
		for _, at := range c.sourcesOf(root) {
			hasRun[at] = false
		}
	}
	for _, tree := range c.trees {
		sources := c.sourcesOf(tree.nodes[0].Node)
		for _, n := range tree.nodes {
			at := sources[n.Node]
			if at.pos.Line == 0 {
				at = source{label: n.Path()}
			}
			hasRun[at] = hasRun[at] || tree.did[n.Index]&ran != 0
		}
	}
	for _, yes := range hasRun {
		if yes {
			count++
		}
	}
	return count, len(hasRun)
}

// Played reports whether a node that a file holds has run, in any tree.
func (c *Coverage) Played(n *bough.Node) bool {
	return slices.ContainsFunc(c.bySource[c.sourceOf(n)], func(did *deeds) bool { return *did&ran != 0 })
}

// source is where a node is written.
type source struct {
	pos   bough.Pos
	label string
	twins int // the nodes before it in its tree that have its line and its label
}

func (c *Coverage) sourceOf(n *bough.Node) source {
	return source{pos: bough.Pos{File: c.absolute(n.Pos.File), Line: n.Pos.Line}, label: n.Label()}
}

// absolute asks the system once for each file, and not for each node.
func (c *Coverage) absolute(file string) string {
	if c.absolutes == nil {
		c.absolutes = map[string]string{}
	}
	if c.absolutes[file] == "" {
		c.absolutes[file], _ = filepath.Abs(file) // it fails only with no working directory
	}
	return c.absolutes[file]
}

// sourcesOf places each node of a tree, and of those that it calls.
func (c *Coverage) sourcesOf(root *bough.Node) map[*bough.Node]source {
	sources := map[*bough.Node]source{}
	var visit func(n *bough.Node, seen map[source]int)
	visit = func(n *bough.Node, seen map[source]int) {
		if _, placed := sources[n]; placed {
			return
		}
		at := c.sourceOf(n)
		sources[n] = source{at.pos, at.label, seen[at]}
		seen[at]++
		if n.Kind == bough.KindSubTree {
			seen = map[source]int{}
		}
		for _, child := range n.Children {
			visit(child, seen)
		}
	}
	visit(root, map[source]int{})
	return sources
}

// Write reports, for each tree, how many nodes ran, and which never ran, succeeded,
// failed or were halted. Nodes beneath one that never ran are counted, not listed.
func (c *Coverage) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, tree := range c.trees {
		root := tree.nodes[0]
		fmt.Fprintf(out, "coverage of %s: %d of %d nodes ran, %d succeeded, %d failed, %d halted\n",
			plain.Text(cmp.Or(root.Node.Pos.File, root.Label())), tree.count(ran), len(tree.nodes), tree.count(succeeded), tree.count(failed), tree.count(halted))
		for _, n := range tree.nodes {
			if lack := tree.lack(n); lack != "" {
				fmt.Fprintln(out, " ", &bough.Error{Pos: n.Node.Pos, Err: fmt.Errorf("%s never %s", n.Label(), lack)})
			}
		}
	}
	return out.Flush()
}

func (t *covered) count(deed deeds) (count int) {
	for _, did := range t.did {
		if did&deed != 0 {
			count++
		}
	}
	return count
}

// lack words what a node could have done and did not.
func (t *covered) lack(n *bough.NodeInfo) string {
	if n.Parent != nil && t.did[n.Parent.Index]&ran == 0 {
		return ""
	}
	if t.did[n.Index]&ran == 0 {
		return deedNames[0]
	}
	var names []string
	for i, name := range deedNames {
		if (t.did[n.Index]|excused(n.Node))&(1<<i) == 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", never ")
}

// excused is what a node cannot do. A halt is asked of actions alone, since it reaches them through their parents.
func excused(n *bough.Node) (set deeds) {
	possible := analysis.Possible(n)
	if !possible.Has(facts.Success) {
		set |= succeeded
	}
	if !possible.Has(facts.Failure) {
		set |= failed
	}
	if !possible.Has(facts.Running) || n.IsCondition() || len(n.Children) > 0 {
		set |= halted
	}
	return set
}
