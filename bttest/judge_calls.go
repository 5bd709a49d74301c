package bttest

import (
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/view/calls"
)

// counted is an event that must happen some number of times.
type counted struct {
	Event
	want Count
	got  int
}

func countsOf(s *Scenario) (counts []*counted) {
	for _, key := range slices.Sorted(maps.Keys(s.Expect.Calls)) {
		e := parseEvent(key)
		e.line = s.lines[place{"expect.calls", key}]
		counts = append(counts, &counted{Event: e, want: s.Expect.Calls[key]})
	}
	return counts
}

// count fails in the tick that has one event too many.
func (j *judge) count(trace *bough.Trace, made []calls.Call) {
	if len(j.counts) == 0 {
		return
	}
	var exceeded []*counted
	for _, call := range made {
		for _, key := range j.keys(call.Node) {
			for _, c := range j.countsByNode[key] {
				if !j.matches(c.Event, call) {
					continue
				}
				c.got++
				if c.got == c.want.Most+1 {
					exceeded = append(exceeded, c)
				}
			}
		}
	}
	for _, c := range exceeded {
		j.fail(c.line, trace.Tick, "the count of [%s] has reached %d, want %s", c.Event, c.got, c.want)
	}
}

func (j *judge) checkCounts(last *bough.Trace) {
	for _, c := range j.counts {
		if c.got < c.want.Least {
			j.fail(c.line, last.Tick, "the run ended with a count of %d for [%s], want %s", c.got, c.Event, c.want)
		}
	}
}
