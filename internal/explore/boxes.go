package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/script"
)

// blackBox marks a leaf that stands for a whole branch. It is never run.
var blackBox = bough.Do("BlackBox", func(any) error { return nil }).Def

// boxer describes a tree again for a coarse search, with a black box for each branch
// that makes no difference but by its result.
type boxer struct {
	*verifier
	withScripts bool
	// kept counts, before each index, the nodes that cannot be in a box.
	kept []int
	// requires holds, by node, the entries that must be set for its scripts not to fail.
	requires [][]*use
}

func (m *machine) withBlackBoxes(withScripts bool) *bough.Node {
	v := m.judge.(*verifier)
	b := boxer{v, withScripts, make([]int, len(v.leaves)+1), make([][]*use, len(v.leaves))}
	for i := range v.leaves {
		b.kept[i+1] = b.kept[i]
		if !b.mayBox(&v.leaves[i]) {
			b.kept[i+1]++
		}
	}
	// A box cannot halt work within itself, which the nodes outside might have to wait for.
	waitsMatter := slices.ContainsFunc(v.leaves, func(l leaf) bool { return !b.isBox(l.node) && l.seesWaiting() })
	return b.describe(v.program.Nodes()[0], !waitsMatter)
}

func (b *boxer) isBox(n *bough.NodeInfo) bool { return b.kept[n.End] == b.kept[n.Index] }

func (b *boxer) describe(n *bough.NodeInfo, withBoxes bool) *bough.Node {
	if withBoxes && b.isBox(n) {
		return b.box(n)
	}
	var children []*bough.Node
	for _, child := range n.Children {
		children = append(children, b.describe(child, withBoxes))
	}
	node := n.Node.Over(children...)
	if l := &b.leaves[n.Index]; l.isStandIn() {
		node.Def = l.declared
	}
	return node
}

// box has a guard that always holds, and that is an error in any tick in which an entry which the branch requires is not set.
func (b *boxer) box(n *bough.NodeInfo) *bough.Node {
	var reads []string
	for _, u := range slices.Concat(b.requires[n.Index:n.End]...) {
		reads = append(reads, fmt.Sprintf("@%s == %#v && false", u.name, b.m.domains[u.name][0]))
	}
	slices.Sort(reads)
	box := &bough.Node{ID: n.Node.ID, Name: n.Node.Name, Kind: bough.KindAction, Def: blackBox, Pos: n.Node.Pos}
	if len(reads) == 0 {
		return box
	}
	return box.While(strings.Join(append(slices.Compact(reads), "true"), " || "))
}

// mayBox is false if a property looks at a node, or if it may meet an error or change an entry that is followed.
func (b *boxer) mayBox(l *leaf) bool {
	n := l.node
	hasUnknownCode := !l.isStandIn() && !n.Node.Def.Builtin && !n.Node.Def.Facts.Known()
	isRanked := slices.ContainsFunc(n.Node.Attrs, func(attr bough.Attr) bool { return isRank(attr.Name) })
	if len(b.watchers[n.Index]) > 0 || hasUnknownCode || isRanked {
		return false
	}
	for attribute, source := range scriptsOf(n) {
		if !b.withScripts || !b.isSafe(n, attribute, source) {
			return false
		}
	}
	return !slices.ContainsFunc(analysis.Entries(n.Node), func(found analysis.Use) bool {
		return !found.InScript && !b.isHarmless(l, found)
	})
}

// isHarmless judges the use of an entry by a port.
func (b *boxer) isHarmless(l *leaf, found analysis.Use) bool {
	if found.Access == analysis.Mentions {
		return true
	}
	u, ports := b.uses.of(entryAt(l.node, found.Key)), l.node.Node.Def.Facts.Ports
	mayChange := !u.read || b.m.mayWander(u) && u.isTheHosts()
	switch {
	case l.isStandIn():
		return mayChange || !slices.ContainsFunc(l.outputs, func(out output) bool { return out.port == found.Port.Name })
	case found.Access == analysis.Reads:
		return ports.Cases != "" || found.Port.Name == ports.Watches || found.Port.Name == ports.Copies
	case found.Access == analysis.Writes:
		return ports.Sets != "" && mayChange
	}
	return found.Access == analysis.Unsets && !u.read
}

// mostTrials bounds the combinations of values that a script is tried with.
const mostTrials = 4096

// isSafe reports whether a script runs with no error whatever its entries hold, and writes
// only what the host might have. It tries each combination.
func (b *boxer) isSafe(n *bough.NodeInfo, attribute, source string) bool {
	var used []*use
	var entries []*board.Entry
	compiled, err := script.Compile(source, script.Env{Enums: b.stepper.Enums(), Slot: func(key string) int {
		u := b.uses.of(entryAt(n, key))
		if !slices.Contains(used, u) {
			used, entries = append(used, u), append(entries, new(board.Entry))
		}
		return slices.Index(used, u)
	}})
	// A halt does not ask the box's guard.
	runsInHalts := attribute == "_onHalted" || b.leaves[n.Index].isUnder(func(above, _ *bough.NodeInfo) bool { return above.Node.Def.Facts.Ports.RemedyOnHalt != "" })
	mayBeCleared := func(u *use) bool { return u.left != nil }
	if err != nil || slices.ContainsFunc(used, b.isFollowed) || runsInHalts && slices.ContainsFunc(used, mayBeCleared) {
		return false
	}
	for _, u := range used {
		if !u.isTheHosts() {
			b.requires[n.Index] = append(b.requires[n.Index], u)
		}
	}
	var values odometer
	for trials, more := 0, true; more; trials, more = trials+1, values.next() {
		for i, u := range used {
			domain := b.m.domains[u.name]
			entries[i].Reset(board.Of(domain[values.choose(len(domain))]))
		}
		if isForEffect(n, attribute) {
			_, err = compiled.Run(entries)
		} else {
			_, err = compiled.Test(entries)
		}
		if err != nil || trials == mostTrials {
			return false
		}
	}
	return true
}

// isFollowed is false of a root entry that wanders, and that no node unsets.
func (b *boxer) isFollowed(u *use) bool {
	return u.subtree != nil || u.unset || !b.m.mayWander(u) || !u.isTheHosts() && (u.written || slices.Contains(b.m.domains[u.name], nil))
}
