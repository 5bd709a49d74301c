package check

import "slices"

// checkTypes finds the ports that cannot share an entry. The first to name it gives it its type.
func (l *linter) checkTypes(e *entry) {
	if len(e.typed) == 0 {
		return
	}
	first := e.typed[0]
	for _, use := range e.typed[1:] {
		// BehaviorTree.CPP takes the ports of one node in no fixed order.
		if first.typ.clashes(use.typ) || first.node == use.node && use.typ.clashes(first.typ) {
			l.reportClash(e.key, first, use)
		}
	}
}

func (l *linter) reportClash(key string, first, use typedUse) {
	r := l.surely(ruleTypeClash)
	switch {
	case first.node.Def == nil && use.node.Def == nil: // both types are the models'
	case first.node.Def != nil && use.node.Def != nil:
		if !l.forVersion4() {
			return // bough's own nodes convert
		}
		r = rulePortable
	case !l.forVersion4() && !first.typ.isUsers() && !use.typ.isUsers():
		return // so does one of them, between plain types
	}
	l.report(use.node, r, "%s of %s takes the entry %q as %s, but %s of %s at %s has made it %s; give each type an entry of its own",
		use.port, use.node.ID, key, use.typ.article(), first.port, first.node.ID, first.node.Pos, first.typ.article())
}

// checkMentions finds an entry's name, without braces, on an input that takes the entry's type and no text.
func (l *linter) checkMentions(b *blackboard) {
	for _, m := range b.mentions {
		if slices.ContainsFunc(b.byKey[m.text].typed, func(use typedUse) bool { return use.typ == m.typ }) && !l.doc.IsVersion3(m.node.Pos.File) {
			l.report(m.node, ruleBraces, "%s=%q passes that text, and not the entry of that name; write \"{%[2]s}\"", m.port, m.text)
		}
	}
}
