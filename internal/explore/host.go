package explore

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/explore/stepping"
)

// host writes entries between ticks.
//
// Choosing a value for each before every tick would multiply the states. So where what an
// entry held before cannot matter, its value is chosen late: only when the tick comes to a
// node that uses it. It is then as if the host had written that before the tick.
type host struct {
	early, late []*input
	// judged are the late ones that a property reads.
	judged    []*input
	wandering []*input

	written int    // how many of the early ones it has dealt with in this tick
	chosen  []byte // for each late one, 1 if it has its value for this tick
}

// input is an entry that the host may write before each tick.
type input struct {
	key     string
	domain  []any
	entries []*board.Entry // one for each tree
	lefts   []*leftover    // likewise, for an early one
	number  int            // among the late ones

	// optional says that an early one may be left unset.
	optional bool

	// wanders says that its value is chosen afresh in each step, if it is set: see [coarseness].
	wanders bool
	// byHost says that it is set as a tick begins, and alwaysWritten that it is in every step.
	byHost, alwaysWritten bool
}

func (in *input) write(m *machine, value any) {
	for _, entry := range in.entries {
		_ = entry.Store(board.Of(value)) // connect has tried every value
	}
	if m != nil && m.record != nil {
		m.record.Writes[in.key] = value
	}
}

// writeNext gives the next early entry one of its values or, if it has one, may leave
// it as it is. It reports false if none is left.
func (h *host) writeNext(m *machine) bool {
	if h.written == len(h.early) {
		return false
	}
	in := h.early[h.written]
	h.written++
	mayLeave := stepping.Flag(!in.isOwed())
	if choice := m.choices.choose(len(in.domain)+mayLeave) - mayLeave; choice >= 0 {
		in.write(m, in.domain[choice])
	}
	return true
}

// isOwed reports whether an early entry is needed and unset, other than by the engine's clearing it.
func (in *input) isOwed() bool {
	for i, entry := range in.entries {
		if !in.optional && !entry.IsSet() && in.lefts[i].writer() != byClearing {
			return true
		}
	}
	return false
}

// needed returns a late entry that a step has come to before it had its value, or nil.
func (h *host) needed(s *side, events []bough.Event, endsTick bool) *input {
	if len(h.late) == 0 {
		return nil
	}
	for _, e := range events {
		if in := h.firstOpen(s.leaves[e.Node].touches); in != nil {
			return in
		}
	}
	if endsTick {
		return h.firstOpen(h.judged)
	}
	return nil
}

func (h *host) firstOpen(inputs []*input) *input {
	for _, in := range inputs {
		if h.chosen[in.number] == 0 {
			return in
		}
	}
	return nil
}

func (h *host) writeLate(m *machine, in *input) {
	h.chosen[in.number] = 1
	if !in.wanders || in.hasValue() {
		in.write(m, in.domain[m.choices.choose(len(in.domain))])
	}
}

func (in *input) hasValue() bool { return in.alwaysWritten || in.entries[0].Load().IsSet() }

// endStep lets go of the values that wander.
func (h *host) endStep() {
	for _, in := range h.wandering {
		h.chosen[in.number] = 0
		if in.hasValue() {
			in.write(nil, in.domain[0])
		}
	}
}

// isOpen reports whether the tick has no value for a root entry, and so holds one that stands for none.
func (h *host) isOpen(key string) bool {
	return slices.ContainsFunc(h.late, func(in *input) bool { return in.key == key && h.chosen[in.number] == 0 })
}

func (h *host) endTick() {
	h.written = 0
	for _, in := range h.late {
		if in.byHost {
			in.write(nil, in.domain[0])
		}
	}
	clear(h.chosen)
}

func (h *host) addLate(in *input) {
	in.number = len(h.late)
	h.late, h.chosen = append(h.late, in), append(h.chosen, 0)
	if in.wanders {
		h.wandering = append(h.wandering, in)
	}
	if in.byHost {
		in.write(nil, in.domain[0])
	}
}

func (h *host) keys() (keys []string) {
	for _, in := range slices.Concat(h.early, h.late) {
		if in.byHost {
			keys = append(keys, in.key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (h *host) save(buf []byte) []byte { return append(stepping.Append(buf, h.written), h.chosen...) }

func (h *host) load(in *stepping.Reader) {
	h.written = int(in.Next())
	in.Fill(h.chosen)
}
