package viewer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
)

type entry struct {
	// Owner heads the entries that are not the root's: "Globals", or the path of a subtree.
	Owner  string `json:"owner"`
	Name   string `json:"name"`
	Value  string `json:"value"`
	Was    string `json:"was"`
	Change string `json:"change"`
	// Late says that it changed after the tick and before the next, as in a halt.
	Late bool `json:"late"`
}

// address is where an entry is.
type address struct {
	owner int // the index of a SubTree node, or one of these two
	name  string
}

const (
	theRoot    = -2
	theGlobals = -1
)

// values is an entry's text before a tick, after it, and before the next. It is empty while unset.
type values struct{ before, after, last string }

// valuesOver returns the entries of a tick's frames.
func valuesOver(frames []*btrecord.Frame) map[address]values {
	all := map[address]values{}
	for at, e := range entriesOf(frames[0]) {
		v := values{before: valueText(e.Value), after: valueText(e.Value)}
		if e.Changed {
			v.before = valueText(e.Before)
		}
		all[at] = v
	}
	for at, e := range entriesOf(frames[len(frames)-1]) {
		all[at] = values{all[at].before, all[at].after, valueText(e.Value)}
	}
	return all
}

func entriesOf(f *btrecord.Frame) map[address]btrecord.Entry {
	entries := map[address]btrecord.Entry{}
	for _, e := range f.Blackboard {
		entries[address{theRoot, e.Name}] = e
	}
	for _, e := range f.Globals {
		entries[address{theGlobals, e.Name}] = e
	}
	for _, e := range f.SubTrees {
		entries[address{e.SubTree.Index, e.Name}] = e
	}
	return entries
}

// blackboard lists a tick's entries. Of a long list it leaves out the subtrees that did not run.
func blackboard(frames []*btrecord.Frame) (entries []entry) {
	const few = 200
	all, last := valuesOver(frames), frames[len(frames)-1]
	if len(last.SubTrees) > few {
		maps.DeleteFunc(all, func(at address, _ values) bool { return at.owner >= 0 && !tookPart(last.Nodes[at.owner], frames[0]) })
	}
	inOrder := func(a, b address) int { return cmp.Or(a.owner-b.owner, strings.Compare(a.name, b.name)) }
	for _, at := range slices.SortedFunc(maps.Keys(all), inOrder) {
		entries = append(entries, entryAt(last.Trace.Program, at, all[at]))
	}
	return entries
}

func entryAt(program *bough.Program, at address, v values) entry {
	e := entry{Name: plain.Text(at.name), Value: v.last, Was: v.before, Late: v.last != v.after}
	if at.owner == theGlobals {
		e.Owner = "Globals"
	} else if at.owner != theRoot {
		e.Owner = plain.Text(program.Nodes()[at.owner].Path())
	}
	if e.Late {
		e.Was = v.after
	}
	switch {
	case e.Was == e.Value:
		e.Was = ""
	case e.Was == "":
		e.Change = "added"
	case e.Value == "":
		e.Change = "removed"
	default:
		e.Change = "changed"
	}
	return e
}

func valueText(value any) string {
	const most = 1000
	text := plain.Clip(btrecord.Entry{Value: value}.Text(), most)
	if _, isText := value.(string); isText {
		text = `"` + text + `"`
	}
	return plain.Text(text)
}

// port is a port or script of a node, with the entries that it names.
type port struct {
	Name    string  `json:"name"`
	Text    string  `json:"text"`
	Entries []entry `json:"entries"`
}

// portsOf gives each of a node's ports its entries as they stood after a tick. In a
// script they go by the names that it uses; one that is not set is left out, as it may be an enum.
func portsOf(n *bough.NodeInfo, frames []*btrecord.Frame) []port {
	all, attrs, uses := valuesOver(frames), render.Ports(n.Node), analysis.Entries(n.Node)
	for _, use := range uses {
		if !slices.ContainsFunc(attrs, func(a bough.Attr) bool { return a.Name == use.Port.Name }) {
			attrs = append(attrs, bough.Attr{Name: use.Port.Name, Value: use.Port.Default})
		}
	}
	ports := make([]port, len(attrs))
	for i, attr := range attrs {
		ports[i] = port{plain.Text(attr.Name), plain.Text(attr.Value), []entry{}}
		for _, use := range usesOf(attr, uses) {
			at := addressOf(n, use.Key, all)
			e := entryAt(frames[0].Trace.Program, at, all[at])
			e.Name = ""
			if use.InScript {
				e.Name = plain.Text(use.Key)
			}
			if (!use.InScript || all[at] != values{}) && !slices.Contains(ports[i].Entries, e) {
				ports[i].Entries = append(ports[i].Entries, e)
			}
		}
	}
	return ports
}

func usesOf(attr bough.Attr, all []analysis.Use) []analysis.Use {
	if key, ok := board.ParseKey(attr.Name, attr.Value); ok {
		return []analysis.Use{{Key: key}}
	}
	return slices.DeleteFunc(slices.Clone(all), func(u analysis.Use) bool { return u.Port.Name != attr.Name || u.Access == analysis.Mentions })
}

// addressOf finds the entry that a key means at a node. A global is the root's if there are no others.
func addressOf(n *bough.NodeInfo, key string, all map[address]values) address {
	subtree, name := n.Entry(key)
	if subtree != nil {
		return address{subtree.Index, name}
	}
	if _, has := all[address{theGlobals, name}]; has && isGlobal(n, key) {
		return address{theGlobals, name}
	}
	return address{theRoot, name}
}

// isGlobal reports whether a key that leads out of every subtree has an "@" on its way.
func isGlobal(n *bough.NodeInfo, key string) bool {
	for call := n.Parent; call != nil && !strings.HasPrefix(key, "@"); call = call.Parent {
		value, _ := call.Node.Attr(key)
		if outer, ok := board.ParseKey(key, value); ok && call.Node.Kind == bough.KindSubTree {
			key = outer
		}
	}
	return strings.HasPrefix(key, "@")
}
