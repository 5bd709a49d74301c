package check

import (
	"fmt"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
)

// reading is one node's read of one entry.
type reading struct {
	reader *bough.Node
	key    string
}

// reportUnwritten reports an entry that nothing writes, once however many calls lead to its reader.
func (l *linter) reportUnwritten(e *entry, cure string) {
	read := reading{e.reader, e.key}
	if l.unwritten[read] {
		return
	}
	l.unwritten[read] = true
	if e.holdsName {
		cure = "as it stands the port takes the name from that entry; leave out the braces to write the entry itself"
	}
	l.report(e.reader, ruleUnwrittenKey, "%s needs the entry %q, which nothing sets; %s", e.reader.Label(), e.key, cure)
}

// reportPrivate is for an entry of a subtree that its call does not connect.
func (l *linter) reportPrivate(call *bough.Node, inner *blackboard, e *entry) {
	if l.unwritten[reading{e.reader, e.key}] {
		return
	}
	cure := fmt.Sprintf("a subtree has a blackboard of its own, so add %s=\"{%[1]s}\" to the call of %s at %s", e.key, call.ID, call.Pos)
	if meant := inner.meant(e.key); meant != "" {
		cure = fmt.Sprintf("did you mean %q?", meant)
	} else if !analysis.IsPort(e.key) {
		cure = "a name that begins with an underscore is the subtree's own, so set it there or rename it"
	}
	l.reportUnwritten(e, cure)
}

// meant returns the entry, set somewhere, that a key is likely a slip for, or "".
func (b *blackboard) meant(key string) string {
	if b.settable == nil {
		b.settable = lookalikesOf(func(yield func(string) bool) {
			for _, e := range b.entries {
				if (e.written || e.touched) && !yield(e.key) {
					return
				}
			}
		})
	}
	return b.settable.meant(key)
}

// checkKeys follows the entries of a tree that nothing calls. The program may set any of
// them, so one that the tree does not set is a mistake only if something more says so.
func (l *linter) checkKeys(root *bough.Node) {
	own, top := l.blackboardOf(root), &blackboard{byKey: map[string]*entry{}}
	for _, e := range own.entries {
		top.add(strings.TrimPrefix(e.key, "@"), *e)
	}
	for _, key := range l.Inputs {
		top.add(strings.TrimPrefix(key, "@"), entry{written: true})
	}
	for _, e := range top.entries {
		l.checkTypes(e)
		if !e.unwritten() || own.open {
			continue
		}
		if meant := top.meant(e.key); meant != "" {
			l.reportUnwritten(e, fmt.Sprintf("did you mean %q?", meant))
		} else if l.Inputs != nil || e.holdsName {
			l.reportUnwritten(e, "set it before this node, or have the program set it and list it as an input")
		}
	}
}

// checkCallLiterals finds calls that pass the name of an entry where they mean its value, as version 3 allowed.
func (l *linter) checkCallLiterals(caller *blackboard, call *bough.Node) {
	for _, attr := range call.Attrs {
		if e := caller.byKey[attr.Value]; e != nil && e.written && analysis.IsPort(attr.Name) {
			l.report(call, ruleBraces, "%s=%q passes that text, and not the entry of that name; write \"{%[2]s}\"", attr.Name, attr.Value)
		}
	}
}

// checkUnconnected is for ports that no model describes. One that is alone with a
// subtree's entry, while the caller sets one of that name, likely means to read the caller's.
func (l *linter) checkUnconnected(caller *blackboard, call *bough.Node) {
	if analysis.Is(call, facts.Autoremap, true) {
		return
	}
	inner, mapped := l.blackboardOf(call.Children[0]), attributeNames(call)
	for _, e := range inner.entries {
		if len(e.users) != 1 || e.written || e.reader != nil || strings.HasPrefix(e.key, "@") {
			continue
		}
		if outer := caller.byKey[e.key]; outer != nil && outer.written && !mapped[e.key] {
			l.reportPrivate(call, inner, &entry{key: e.key, reader: e.users[0]})
		}
	}
}
