// Package changes says what was edited between two versions of a tree, and
// levels out the edits that would hide whether the order of actions changed.
package changes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/analysis/identity"
)

// Change is one edit.
type Change struct {
	// Verb is "removed", "added", "moved", "renamed", "replaced" or "ports".
	Verb string
	// Pos is where the node is in the second tree or, if it was removed, in the first.
	Pos  bough.Pos
	Text string
}

// Edit is two versions of a tree, with what became of each node.
type Edit struct{ before, after *place }

// place is one place in a version. A node that stands in several has one for each.
type place struct {
	*bough.Node
	parent   *place
	children []*place
	// twin is the same place in the other version, or nil.
	twin  *place
	index int // in the order of the tree
}

// Between pairs the nodes of two trees that are within the engine's limits.
func Between(before, after *bough.Node) Edit {
	olds, nows := places(nil, before, nil), places(nil, after, nil)
	for old, now := range identity.Match(described(olds), described(nows)) {
		if now != identity.None {
			olds[old].twin, nows[now].twin = nows[now], olds[old]
		}
	}
	for _, p := range olds {
		p.pairByPorts()
	}
	return Edit{olds[0], nows[0]}
}

// pairByPorts takes a leaf that is gone for renamed, if a new one beside it has the very same ports.
func (p *place) pairByPorts() {
	if p.twin != nil || len(p.children) > 0 || len(p.settings()) == 0 || p.parent == nil || p.parent.twin == nil {
		return
	}
	for _, other := range p.parent.twin.children {
		if other.twin == nil && len(other.children) == 0 && maps.Equal(p.settings(), other.settings()) {
			p.twin, other.twin = other, p
			return
		}
	}
}

func places(list []*place, n *bough.Node, parent *place) []*place {
	p := &place{Node: n, parent: parent, index: len(list)}
	if parent != nil {
		parent.children = append(parent.children, p)
	}
	list = append(list, p)
	for _, child := range n.Children {
		list = places(list, child, p)
	}
	return list
}

func described(list []*place) (nodes []identity.Node) {
	const leaf, control, subtree = 0, 1, 2
	for _, p := range list {
		n := identity.Node{Parent: identity.None, Kind: leaf, Type: p.ID, Name: p.Name, Settings: fmt.Sprint(p.settings())}
		if p.parent != nil {
			n.Parent = p.parent.index
		}
		if p.Kind == bough.KindSubTree {
			n.Kind = subtree
		} else if len(p.children) > 0 {
			n.Kind = control
		}
		nodes = append(nodes, n)
	}
	return nodes
}

var reserved = facts.Reserved()

// settings returns the ports and guards, without blanks and editors' metadata.
func (p *place) settings() map[string]string {
	settings := map[string]string{}
	for _, attr := range p.Attrs {
		if attr.Value != "" && (analysis.IsPort(attr.Name) || slices.Contains(reserved, attr.Name)) {
			settings[attr.Name] = attr.Value
		}
	}
	return settings
}

// List returns the removals, and then the other changes in the order of the second tree.
// A change in a subtree that is called twice is listed once.
func (e Edit) List() (list []Change) {
	seen := map[Change]bool{}
	add := func(verb string, at *place, text string) {
		if change := (Change{verb, at.Pos, text}); !seen[change] || at.Pos.Line == 0 {
			seen[change], list = true, append(list, change)
		}
	}
	e.before.walk(func(p *place) bool { return p.listIfAlone("removed", "from", add) })
	moved := e.moved()
	e.after.walk(func(p *place) bool {
		if p.twin != nil {
			p.listEdits(moved[p], add)
		}
		return p.listIfAlone("added", "to", add)
	})
	return list
}

type adder func(verb string, at *place, text string)

// walk visits the places from the top, and goes beneath those for which visit says so.
func (p *place) walk(visit func(*place) bool) {
	if visit(p) {
		for _, child := range p.children {
			child.walk(visit)
		}
	}
}

// listIfAlone lists a place that has no twin, and reports whether there is more to say beneath it.
func (p *place) listIfAlone(verb, preposition string, add adder) bool {
	if p.twin != nil {
		return true
	}
	var leaves, kept []string
	p.walk(func(below *place) bool {
		if below.twin != nil {
			kept = append(kept, below.Label())
		} else if below != p && len(below.children) == 0 {
			leaves = append(leaves, below.Label())
		}
		return below.twin == nil
	})
	text := p.title()
	if len(kept) > 0 {
		add(verb, p, text+" around "+listed(kept))
		return true
	}
	if len(leaves) > 0 {
		text += "[" + listed(leaves) + "]"
	}
	if p.parent != nil {
		text += " " + preposition + " " + p.parent.Label()
	}
	add(verb, p, text)
	return false
}

func listed(labels []string) string {
	const most = 5
	if len(labels) <= most {
		return strings.Join(labels, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(labels[:most], ", "), len(labels)-most)
}

func (p *place) title() string {
	if p.Name == "" || p.Name == p.ID {
		return p.ID
	}
	return p.Name + " (" + p.ID + ")"
}

func (p *place) listEdits(moved bool, add adder) {
	old := p.twin
	if moved {
		add("moved", p, p.Label()+" "+p.whereabouts())
	}
	if old.ID != p.ID && (old.Def != nil || p.Def != nil) && p.Kind != bough.KindSubTree {
		add("replaced", p, old.title()+" by "+p.title())
	} else if old.title() != p.title() {
		add("renamed", p, old.title()+" to "+p.title())
	}
	if edits := settingEdits(old.settings(), p.settings()); len(edits) > 0 {
		add("ports", p, p.Label()+": "+strings.Join(edits, ", "))
	}
}

func (p *place) whereabouts() string {
	if p.parent == nil {
		return "to the top"
	}
	at := slices.Index(p.parent.children, p)
	if at == 0 {
		return "to the start of " + p.parent.Label()
	}
	return "after " + p.parent.children[at-1].Label() + " in " + p.parent.Label()
}

func settingEdits(old, now map[string]string) (edits []string) {
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if now[name] == "" {
			edits = append(edits, fmt.Sprintf("-%s=%q", name, old[name]))
		} else if now[name] != old[name] {
			edits = append(edits, fmt.Sprintf("%s=%q -> %q", name, old[name], now[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if old[name] == "" {
			edits = append(edits, fmt.Sprintf("+%s=%q", name, now[name]))
		}
	}
	return edits
}

// anchor returns the nearest place above that both versions have, or nil.
func (p *place) anchor() *place {
	if p.parent == nil || p.parent.twin != nil {
		return p.parent
	}
	return p.parent.anchor()
}

// moved finds the places under another anchor, and the fewest that explain a new order under the same.
func (e Edit) moved() map[*place]bool {
	moved, stayed := map[*place]bool{}, map[*place][]*place{}
	e.after.walk(func(p *place) bool {
		if p.twin == nil {
			return true
		}
		moved[p] = true
		if old, now := p.twin.anchor(), p.anchor(); old == nil && now == nil || old != nil && old.twin == now {
			stayed[now] = append(stayed[now], p)
		}
		return true
	})
	for _, siblings := range stayed {
		for _, p := range longestInOrder(siblings) {
			delete(moved, p)
		}
	}
	return moved
}

// longestInOrder returns as many of the places as can be, whose twins come in the same order.
func longestInOrder(siblings []*place) (run []*place) {
	var ends []*place // of the best run of each length
	before := map[*place]*place{}
	for _, p := range siblings {
		length, _ := slices.BinarySearchFunc(ends, p, func(a, b *place) int { return a.twin.index - b.twin.index })
		if length > 0 {
			before[p] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, nil)
		}
		ends[length] = p
	}
	for p := ends[len(ends)-1]; p != nil; p = before[p] {
		run = append(run, p)
	}
	return run
}
