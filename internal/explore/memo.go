package explore

import (
	"github.com/bough/bough/internal/explore/stepping"
)

// memo holds, in order, the choices of this tick that someone may ask for again: a
// condition's answer, and whatever one tree has been told and the other has not.
// It stays empty for one tree, whose every question gets an answer of its own.
type memo []answer

type answer struct {
	question
	choice int
}

type question struct {
	calls  int // how many actions were called or halted before it: each changes the world
	class  int // the leaf's identity, or draws
	values int // the identity of the values at its ports
	part   int // 0 for the status, then one for each port, or its negative for the clearing; for a draw, its number
	cause  cause
	// lasts says that it is no condition's, and so may be asked wherever a tree is.
	lasts bool
}

// cause says why a stand-in is asked.
type cause uint8

const (
	ordinary cause = iota
	askHook
	haltHook
	workingJob
	awaitedJob
	haltedJob
	laterDecision // of a control node, in the same call
	aboutKinds
	aboutAttempts
	aboutErrors
)

// draws is the class of questions that chance answers. No leaf has it.
const draws = 0

func (m memo) find(q question) (int, bool) {
	// It seldom holds more than a few, and a diff does little else than look here.
	for i := range m {
		if order := m[i].compare(&q); order >= 0 {
			return i, order == 0
		}
	}
	return len(m), false
}

func (a *question) compare(b *question) int {
	switch {
	case a.calls != b.calls:
		return a.calls - b.calls
	case a.class != b.class:
		return a.class - b.class
	case a.values != b.values:
		return a.values - b.values
	case a.part != b.part:
		return a.part - b.part
	}
	return int(a.cause) - int(b.cause)
}

// tidy drops the answers that nobody can ask for, and counts calls from the tree
// that is behind, so that states with the same future become equal.
func (m *memo) tidy(sides []*side) {
	behind := -1
	for _, s := range sides {
		if s.at != ended && (behind < 0 || s.calls < behind) {
			behind = s.calls
		}
	}
	kept := (*m)[:0]
	for _, a := range *m {
		if sides[0].needs(a.question) || sides[len(sides)-1].needs(a.question) {
			a.calls -= behind
			kept = append(kept, a)
		}
	}
	*m = kept
	for _, s := range sides {
		s.calls = max(s.calls-behind, 0)
	}
}

func (s *side) needs(q question) bool {
	switch {
	case s.at == ended || s.calls != q.calls:
		return s.at != ended && s.calls < q.calls
	case q.lasts:
		return true
	case q.class == draws:
		return s.draws <= q.part
	}
	return s.mayAsk(q.class)
}

func (m memo) save(buf []byte) []byte {
	buf = stepping.Append(buf, len(m))
	for _, a := range m {
		buf = stepping.Append(buf, a.calls, a.class, a.values, a.part, int(a.cause), stepping.Flag(a.lasts), a.choice)
	}
	return buf
}

func (m *memo) load(in *stepping.Reader) {
	*m = (*m)[:0]
	for range in.Next() {
		q := question{int(in.Next()), int(in.Next()), int(in.Next()), int(in.Next()), cause(in.Next()), in.Next() != 0}
		*m = append(*m, answer{q, int(in.Next())})
	}
}
