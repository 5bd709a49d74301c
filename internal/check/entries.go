package check

import (
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// entry is how a tree, with those that it calls, uses one blackboard entry.
type entry struct {
	key     string
	reader  *bough.Node   // the first node that surely reads it
	written bool          // some node surely writes it
	touched bool          // some node may: its ports are not known
	users   []*bough.Node // the first two nodes whose ports refer to it in an unknown direction
	cppType string        // as the first port that is known to have one reads it
}

func (e *entry) unwritten() bool { return e.reader != nil && !e.written && !e.touched }

// blackboard is the entries that a tree names. Each tree's is worked out once, and then mapped through each call.
type blackboard struct {
	entries  []*entry
	byKey    map[string]*entry
	settable lookalikes    // of the entries that may be set; made when first needed
	open     bool          // some node may write entries that it does not name
	calls    []*bough.Node // the tree's own SubTree nodes
}

func (b *blackboard) entry(key string) *entry {
	e := b.byKey[key]
	if e == nil {
		e = &entry{key: key}
		b.byKey[key], b.entries = e, append(b.entries, e)
	}
	return e
}

func (b *blackboard) add(key string, use entry) {
	e := b.entry(key)
	if e.reader == nil {
		e.reader = use.reader
	}
	if len(e.users) < 2 {
		e.users = append(e.users, use.users...)
	}
	if e.cppType == "" {
		e.cppType = use.cppType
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
	}
	return b
}

func (l *linter) gather(b *blackboard, n *bough.Node) {
	for _, attr := range n.Attrs {
		_, isKey := board.ParseKey(attr.Name, attr.Value)
		switch {
		case n.IsScript(attr.Name) && !isKey:
			l.gatherScript(b, n, attr.Value)
		case isPort(attr.Name) && !isCall(n):
			l.gatherPort(b, n, attr)
		}
	}
	switch {
	case isCall(n):
		l.gatherCall(b, n)
	case n.Kind == bough.KindSubTree:
		b.open = b.open || is(n, autoremap, true)
	default:
		for _, child := range n.Children {
			l.gather(b, child)
		}
	}
}

func (l *linter) gatherScript(b *blackboard, n *bough.Node, source string) {
	uses := l.uses(source)
	for _, key := range uses.Reads {
		// Capitals are the custom for enums, which the program registers.
		if key != strings.ToUpper(key) || key == strings.ToLower(key) {
			b.add(key, entry{reader: n})
		}
	}
	for _, key := range uses.Tested {
		b.add(key, entry{touched: true})
	}
	// A plain "=" or "+=" fails on an entry that nothing has made.
	for _, key := range uses.Assigns {
		b.add(key, entry{reader: n})
	}
	for _, key := range uses.Creates {
		b.add(key, entry{written: true})
	}
}

func (l *linter) gatherPort(b *blackboard, n *bough.Node, attr bough.Attr) {
	direction, cppType := l.portOf(n, attr.Name)
	key, isKey := board.ParseKey(attr.Name, attr.Value)
	bare := strings.TrimSpace(attr.Value)
	switch setsByName := typeOf(n) == "SetBlackboard" && attr.Name == "output_key"; {
	case setsByName && !isKey, direction == bough.Output && !isKey:
		b.add(bare, entry{written: true})
	case !isKey && typeOf(n) != "" && attr.Name == "entry":
		b.add(bare, entry{reader: n})
	case !isKey && typeOf(n) == "":
		b.add(bare, entry{touched: true}) // a user's node may take an entry by name
	case !isKey:
	case direction == 0:
		b.add(key, entry{touched: true, users: []*bough.Node{n}})
	case direction == bough.Input:
		b.add(key, entry{reader: n, cppType: cppType})
	default:
		b.add(key, entry{written: true})
	}
}

// portOf returns a port's direction and C++ type, as far as they are known.
func (l *linter) portOf(n *bough.Node, name string) (bough.Direction, string) {
	if n.Def != nil {
		for _, port := range n.Def.Ports {
			if port.Name == name {
				return port.Direction, peerType(n, name)
			}
		}
	} else if model := l.doc.Model(n.ID); model != nil && n.Kind != bough.KindSubTree {
		port := l.declarationOf(model).ports[name]
		return port.Direction, port.Type
	}
	return 0, ""
}

// gatherCall maps the entries of a called tree to its caller's.
func (l *linter) gatherCall(b *blackboard, call *bough.Node) {
	b.calls = append(b.calls, call)
	inner, shares := l.blackboardOf(call.Children[0]), is(call, autoremap, true)
	b.open = b.open || inner.open && shares
	mapped, sharesPrivate := map[string]bool{}, is(call, "_sharePrivate", true)
	for _, attr := range call.Attrs {
		if !isPort(attr.Name) {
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
			l.checkLiteral(call, attr, e)
		}
	}
	for _, e := range inner.entries {
		switch {
		case mapped[e.key]:
		case strings.HasPrefix(e.key, "@"), shares && (isPort(e.key) || sharesPrivate):
			b.add(e.key, *e)
		case e.unwritten() && !inner.open:
			l.reportPrivate(call, inner, e)
		}
	}
}
