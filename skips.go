package bough

import "slices"

// skipOnlyIfAllDo is for nodes that are skipped when all their children are. If
// that can happen, the node gets a word to remember that one of them was not.
func (b *binder) skipOnlyIfAllDo(n *node) {
	n.maySkip = !slices.ContainsFunc(n.Children, func(child *node) bool { return !child.maySkip })
	if n.maySkip {
		b.newVariable(n, variable{name: "acted", count: 1}, oneRun)
	}
}

// skips lowers the uses of that word. Without it, they cost nothing.
type skips struct {
	l       *lowering
	n       *node
	tracked bool
	word    int32
}

func (l *lowering) trackSkips(n *node) skips {
	if len(n.variables) == 0 {
		return skips{}
	}
	return skips{l, n, true, n.variables[0].at}
}

func (s skips) acted(next label) label { return s.set(1, next) }
func (s skips) reset(next label) label { return s.set(0, next) }

func (s skips) set(value int64, next label) label {
	if !s.tracked {
		return next
	}
	return s.l.set(s.n, s.word, value, next)
}

// exhausted is where the node goes after its last child.
func (s skips) exhausted(done, skipped label) label {
	if !s.tracked {
		return done
	}
	return s.l.inRange(s.n, s.word, only(1), s.reset(done), skipped)
}
