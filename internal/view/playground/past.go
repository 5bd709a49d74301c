package playground

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/view/calls"
)

// A choice must leave the past as it was. That takes care where a script counts calls, and
// all the more where several leaves count together: if one leaves, the others' turns shift.
// So each of them is given a script of its own, with the results that it was dealt.

// counter is a script, and the leaves that count their calls on it.
type counter struct {
	script load.Script[bttest.Result]
	starts int
	hands  []*hand
}

// hand is what one leaf was dealt.
type hand struct {
	*leaf
	counter *counter
	cursor  load.Cursor
	dealt   bttest.Leaf // both by tick and by run
}

// keepPast adds to a step the scripts that its choices need in a tree.
func keepPast(t *tree, before edits, s *step) {
	counters := countersOf(t, before)
	maps.DeleteFunc(counters, func(_ sharing, c *counter) bool {
		return !slices.ContainsFunc(c.hands, func(h *hand) bool { return s.choices[h.id].status != 0 })
	})
	if len(counters) == 0 {
		return
	}
	hands := map[int]*hand{}
	for _, c := range counters {
		for _, h := range c.hands {
			hands[h.Index] = h
		}
	}
	deal(t, hands, s.tick-1)
	for _, h := range hands {
		s.scripts[h.id] = h.ownScript(s.tick-1, s.choices[h.id].status != 0)
	}
}

// sharing is the same for leaves that count together.
type sharing struct {
	key, label string
	alone      *leaf
}

func countersOf(t *tree, e edits) map[sharing]*counter {
	counters := map[sharing]*counter{}
	for _, l := range t.leaves {
		part, shared := e.partOf(l), sharing{key: l.givenKey, label: l.Label()}
		if !part.countsCalls() {
			continue
		}
		if part.edited {
			shared.alone = l
		}
		if counters[shared] == nil {
			counters[shared] = &counter{script: load.Script[bttest.Result]{Ticks: part.Ticks, Runs: part.Runs}}
		}
		c := counters[shared]
		c.hands = append(c.hands, &hand{leaf: l, counter: c})
	}
	return counters
}

// deal plays the tree's first ticks again, to see which leaf had which results.
func deal(t *tree, hands map[int]*hand, ticks int) {
	for _, h := range hands {
		h.dealt.Ticks = make([][]bttest.Result, ticks)
	}
	if t.sound <= 0 {
		return
	}
	player, _ := bttest.NewPlayer(t.root, t.played) // as it was made before
	var reader calls.Reader
	for i := range min(ticks, t.sound) {
		trace, _ := player.Tick()
		for _, call := range reader.Read(trace) {
			if h := hands[call.Node.Index]; h != nil && (call.Kind == bough.Start || call.Kind == bough.Resume) {
				h.take(i+1, call.Kind == bough.Start)
			}
		}
	}
}

func (h *hand) take(tick int, starting bool) {
	c := h.counter
	h.dealt.Ticks[tick-1] = append(h.dealt.Ticks[tick-1], c.script.Next(&h.cursor, tick, starting))
	if starting && len(c.script.Runs) > 0 {
		h.dealt.Runs = append(h.dealt.Runs, load.Nth(c.script.Runs, c.starts))
		c.starts++
	}
}

// ownScript has what the leaf was dealt, and then the rest of the shared script. It goes
// by ticks if a choice is to follow.
func (h *hand) ownScript(ticks int, chosen bool) bttest.Leaf {
	shared, own := h.counter.script, bttest.Leaf{Outputs: h.given.Outputs}
	if len(shared.Runs) > 0 && !chosen {
		own.Runs = slices.Concat(h.dealt.Runs, shared.Runs[min(h.counter.starts, len(shared.Runs)-1):])
		return own
	}
	rest := shared.Ticks
	if len(rest) == 0 {
		rest = [][]bttest.Result{shared.Runs[0][:1]}
	}
	own.Ticks = slices.Concat(h.dealt.Ticks, rest[min(ticks, len(rest)-1):])
	for i, results := range own.Ticks {
		if results == nil { // it was not called
			own.Ticks[i] = load.Nth(rest, i)[:1]
		}
	}
	return own
}
