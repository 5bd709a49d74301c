package explore

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/script"
)

// timeline gives their values to the functions that look at other ticks.
//
// Those that look back remember a value. Those that look ahead guess theirs, and leave a
// promise that the next tick must keep: a tick that breaks one is void. An until that is
// promised again and again, and never comes true, is a duty that is put off for ever.
// So in a fair run every guess was right, and any expression may use any of them.
type timeline struct {
	m       *machine
	entries *[]*board.Entry
	past    []*memory
	future  []*guess
	values  []board.Value // that prev has held, by their number
	numbers identities
	// enough is where the counts of the script being compiled stop; zero for nowhere.
	enough int
}

// memory is one call of prev or count.
type memory struct {
	of     *script.Script
	counts bool
	enough int
	kept   int  // the count, or the number of the value
	next   int  // what prev will keep, once all have had their look at this tick
	added  bool // the count has this tick in it
}

// guess is one call of next, or of until or its likes.
type guess struct {
	// It is true if goal is now, or if while is now and it is again in the next tick.
	// With once, it is true if goal is in the next tick.
	while, goal func() (bool, error)
	once        bool
	// before is what the last tick was promised of this one, and ahead what this is of the next.
	before, ahead verdict
}

// verdict is true, false, or neither.
type verdict byte

const (
	notKnown verdict = iota
	yes
	no
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

type value = func() (board.Value, error)

func (t *timeline) forms() map[string]script.Form {
	anyway := func() (bool, error) { return true, nil }
	return map[string]script.Form{
		"prev":  {Args: 1, Echo: true, Bind: func(args []*script.Script) value { return t.prev(args[0]) }},
		"count": {Args: 1, Bind: func(args []*script.Script) value { return t.count(args[0]) }},
		"next": {Args: 1, Bind: func(args []*script.Script) value {
			return asValue(t.foresee(&guess{goal: t.test(args[0]), once: true}))
		}},
		"until": {Args: 2, Bind: func(args []*script.Script) value {
			return asValue(t.foresee(&guess{while: t.test(args[0]), goal: t.test(args[1])}))
		}},
		"eventually": {Args: 1, Bind: func(args []*script.Script) value {
			return asValue(t.foresee(&guess{while: anyway, goal: t.test(args[0])}))
		}},
		"always": {Args: 1, Bind: func(args []*script.Script) value {
			return asValue(not(t.foresee(&guess{while: anyway, goal: not(t.test(args[0]))})))
		}},
	}
}

func (t *timeline) test(s *script.Script) func() (bool, error) {
	return func() (bool, error) { return s.Test(*t.entries) }
}

func not(test func() (bool, error)) func() (bool, error) {
	return func() (bool, error) {
		holds, err := test()
		return !holds, err
	}
}

func asValue(test func() (bool, error)) value {
	return func() (board.Value, error) {
		holds, err := test()
		return board.OfBool(holds), err
	}
}

func (t *timeline) foresee(g *guess) func() (bool, error) {
	t.future = append(t.future, g)
	return func() (bool, error) { return t.holds(g) }
}

func (t *timeline) holds(g *guess) (bool, error) {
	if !g.once {
		reached, err := g.goal()
		if reached || err != nil {
			return reached, err
		}
		lasts, err := g.while()
		if !lasts || err != nil {
			return false, err
		}
	}
	if g.ahead == notKnown {
		g.ahead = verdictOf(t.m.choices.choose(2) == 1)
	}
	return g.ahead == yes, nil
}

// keepsPromises reports whether this tick is as the last one guessed.
func (t *timeline) keepsPromises() (bool, error) {
	for _, g := range t.future {
		if g.before == notKnown {
			continue
		}
		now := g.goal
		if !g.once {
			now = func() (bool, error) { return t.holds(g) }
		}
		holds, err := now()
		if verdictOf(holds) != g.before || err != nil {
			return false, err
		}
	}
	return true, nil
}

// The numbers that prev keeps, other than those of values.
const firstTick, noValue, firstValue = 0, 1, 2

var errNoValue = errors.New("it had no value in the tick before")

func (t *timeline) prev(of *script.Script) value {
	m := &memory{of: of}
	t.past = append(t.past, m)
	return func() (board.Value, error) {
		switch m.kept {
		case firstTick:
			return board.OfBool(false), nil
		case noValue:
			return board.Value{}, errNoValue
		}
		return t.values[m.kept-firstValue], nil
	}
}

func (t *timeline) count(of *script.Script) value {
	m := &memory{of: of, counts: true, enough: t.enough}
	t.past = append(t.past, m)
	return func() (board.Value, error) {
		err := t.addTick(m)
		return board.Of(m.kept), err
	}
}

func (t *timeline) addTick(m *memory) error {
	if m.added {
		return nil
	}
	m.added = true
	holds, err := m.of.Test(*t.entries)
	if holds && (m.enough == 0 || m.kept < m.enough) {
		m.kept++
	}
	return err
}

// endTick remembers the tick, and makes its guesses into promises. It reports whether there are any.
func (t *timeline) endTick(finished bool) (promises bool, err error) {
	for _, m := range t.past {
		if m.counts {
			err = cmp.Or(err, t.addTick(m))
		} else {
			m.next = t.numberOf(m.of)
		}
	}
	for _, m := range t.past {
		if !m.counts {
			m.kept = m.next
		} else if finished {
			m.kept = 0
		}
	}
	for i, g := range t.future {
		g.before = g.ahead
		promises = promises || g.ahead != notKnown
		if !g.once {
			t.m.duties.note(toComeTrue, i, g.ahead != yes)
		}
	}
	return promises, err
}

// numberOf keeps an error for when the value is asked for, which it may never be.
func (t *timeline) numberOf(s *script.Script) int {
	value, err := s.Run(*t.entries)
	if err != nil {
		return noValue
	}
	t.numbers.buf = fmt.Appendf(t.numbers.buf[:0], "%T %#[1]v", value.Any())
	number := t.numbers.number(t.numbers.buf)
	if number > len(t.values) {
		t.values = append(t.values, value)
	}
	return number - 1 + firstValue
}

func (t *timeline) save(buf []byte) []byte {
	for _, m := range t.past {
		buf = stepping.Append(buf, m.kept)
	}
	for _, g := range t.future {
		buf = append(buf, byte(g.before))
	}
	return buf
}

func (t *timeline) load(in *stepping.Reader) {
	for _, m := range t.past {
		m.kept, m.added = int(in.Next()), false
	}
	for _, g := range t.future {
		g.before, g.ahead = verdict(in.Next()), notKnown
	}
}
