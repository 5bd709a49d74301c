package check

import (
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

// entry is how a tree, with those that it calls, uses one blackboard entry.
type entry struct {
	key       string
	reader    *bough.Node   // the first node that surely reads it
	holdsName bool          // the reader takes from it the name of the entry to set
	written   bool          // some node surely writes it
	touched   bool          // some node may: its ports are not known
	users     []*bough.Node // the first two nodes whose ports refer to it in an unknown direction
	typed     []typedUse    // the first port of each type that refers to it, in the order of the tree
}

// typedUse is a port whose C++ type is known.
type typedUse struct {
	node *bough.Node
	port string
	typ  cppType
}

// mostTypes bounds the types that are kept of one entry.
const mostTypes = 4

func (e *entry) unwritten() bool { return e.reader != nil && !e.written && !e.touched }

// mention is a literal on an input whose type is the user's own.
type mention struct {
	typedUse
	text string
}

// blackboard is the entries that a tree names. Each tree's is worked out once, and then mapped through each call.
type blackboard struct {
	entries  []*entry
	byKey    map[string]*entry
	settable lookalikes // of the entries that may be set; made when first needed
	mentions []mention
	open     bool          // some node may write entries that it does not name
	calls    []*bough.Node // the tree's own SubTree nodes whose entries were followed
}

func (b *blackboard) entry(key string) *entry {
	e := b.byKey[key]
	if e == nil {
		e = &entry{key: key}
		b.byKey[key] = e
		b.entries = append(b.entries, e)
	}
	return e
}

func (b *blackboard) add(key string, use entry) {
	e := b.entry(key)
	if e.reader == nil {
		e.reader, e.holdsName = use.reader, use.holdsName
	}
	if len(e.users) < 2 {
		e.users = append(e.users, use.users...)
	}
	for _, typed := range use.typed {
		if len(e.typed) < mostTypes && !slices.ContainsFunc(e.typed, func(known typedUse) bool { return known.typ == typed.typ }) {
			e.typed = append(e.typed, typed)
		}
	}
	e.written, e.touched = e.written || use.written, e.touched || use.touched
}

func (l *linter) blackboardOf(root *bough.Node) *blackboard {
	b := l.blackboards[root]
	if b == nil {
		b = &blackboard{byKey: map[string]*entry{}}
		l.blackboards[root] = b
		l.gather(b, root)
		for _, call := range b.calls {
			l.checkCallLiterals(b, call)
			l.checkUnconnected(b, call)
		}
		l.checkMentions(b)
	}
	return b
}

func (l *linter) gather(b *blackboard, n *bough.Node) {
	for _, use := range l.entriesOf(n) {
		l.gatherUse(b, n, use)
	}
	switch {
	case isCall(n):
		l.gatherCall(b, n)
	case n.Kind == bough.KindSubTree:
		b.open = b.open || analysis.Is(n, facts.Autoremap, true)
	default:
		for _, child := range n.Children {
			l.gather(b, child)
		}
	}
}

// entriesOf is [analysis.Entries], with the directions that the file's model gives the node's ports.
func (l *linter) entriesOf(n *bough.Node) (uses []analysis.Use) {
	if n.Def != nil {
		return analysis.Entries(n)
	}
	for _, attr := range n.Attrs {
		if n.IsScript(attr.Name) {
			uses = append(uses, analysis.ScriptEntries(n, attr.Name, attr.Value)...)
		} else if analysis.IsPort(attr.Name) {
			direction, _ := l.portOf(n, attr.Name)
			uses = append(uses, analysis.PortEntries(n, bough.Port{Name: attr.Name, Direction: direction}, attr.Value)...)
		}
	}
	return uses
}

func (l *linter) gatherUse(b *blackboard, n *bough.Node, use analysis.Use) {
	_, typ := l.portOf(n, use.Port.Name)
	if typ != "" && !use.InScript && !use.ByName {
		b.add(use.Key, entry{typed: []typedUse{{n, use.Port.Name, typ}}})
	}
	if use.Access == analysis.Mentions && use.Port.Direction != 0 && typ.isUsers() {
		b.mentions = append(b.mentions, mention{typedUse{n, use.Port.Name, typ}, use.Key})
	}
	switch use.Access {
	case analysis.Reads, analysis.ReadsScript:
		isSignal := use.Port.Name == analysis.Facts(n).Ports.Signal // which need never come
		if !isSignal && (!use.InScript || !l.isEnum(use.Key)) {
			b.add(use.Key, entry{reader: n})
		}
	case analysis.ReadsName:
		b.add(use.Key, entry{reader: n, holdsName: use.Port.Name == analysis.Facts(n).Ports.Sets})
	case analysis.Assigns:
		b.add(use.Key, entry{reader: n})
	case analysis.Writes, analysis.ReadsAndWrites:
		b.add(use.Key, entry{written: true})
	case analysis.Tests, analysis.Mentions:
		b.add(use.Key, entry{touched: true})
	case analysis.Passes:
		b.add(use.Key, entry{touched: true, users: []*bough.Node{n}})
	}
}

// isEnum goes by the custom of capitals for the enums that the program registers and the project does not list.
func (l *linter) isEnum(name string) bool {
	_, listed := l.Enums[name]
	return listed || name == strings.ToUpper(name) && name != strings.ToLower(name)
}

// portOf returns a port's direction and C++ type, as far as they are known.
func (l *linter) portOf(n *bough.Node, name string) (bough.Direction, cppType) {
	if n.Def != nil {
		for _, port := range n.Def.Ports {
			if port.Name == name {
				return port.Direction, peerType(n, name)
			}
		}
	} else if model := l.doc.Model(n.ID); model != nil && n.Kind != bough.KindSubTree {
		port := l.declarationOf(model).ports[name]
		return port.direction, port.typ
	}
	return 0, ""
}

// followInFull is how many entries are followed through a document's calls. Each call
// costs all the entries of its tree, so a small file could take minutes and gigabytes.
const followInFull = 1_000_000

// gatherCall maps the entries of a called tree to its caller's.
func (l *linter) gatherCall(b *blackboard, call *bough.Node) {
	inner, shares := l.blackboardOf(call.Children[0]), analysis.Is(call, facts.Autoremap, true)
	b.open = b.open || inner.open && shares
	mapped, sharesPrivate := map[string]bool{}, analysis.Is(call, facts.SharePrivate, true)
	for _, attr := range call.Attrs {
		if !analysis.IsPort(attr.Name) {
			continue
		}
		mapped[attr.Name] = true
		e := inner.byKey[attr.Name]
		if e == nil {
			e = &entry{touched: true} // a leaf may use it without a port
		}
		if outer, isKey := board.ParseKey(attr.Name, attr.Value); isKey {
			b.add(outer, *e)
			b.add(outer, entry{touched: inner.open})
		} else {
			l.checkCallNumber(call, attr, e)
		}
	}
	l.followed += len(inner.entries)
	if l.followed > followInFull {
		b.open = true
		return
	}
	b.calls = append(b.calls, call)
	for _, e := range inner.entries {
		switch {
		case mapped[e.key]:
		case strings.HasPrefix(e.key, "@"), shares && (analysis.IsPort(e.key) || sharesPrivate):
			b.add(e.key, *e)
		default:
			l.checkTypes(e)
			if e.unwritten() && !inner.open {
				l.reportPrivate(call, inner, e)
			}
		}
	}
}
