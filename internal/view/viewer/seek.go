package viewer

import (
	"slices"
	"sort"

	"github.com/bough/bough/btrecord"
)

// seek returns the nearest tick after, or before, the given one at which a node starts
// or ends; if place is negative, at which an action is halted. It returns -1 for none.
func (r Run) seek(tick int64, place int, back bool) int64 {
	happens := r.hasHalt
	if place >= 0 {
		happens = r.changeOf(place, tick)
	}
	// Bisect for the shortest reach from the tick that holds such a frame.
	held := r.Recording.Range()
	edge := r.Recording.IndexOfTick(tick + 1)
	room := held.To - edge
	reach := func(n int) (btrecord.Range, int64) {
		return btrecord.Range{From: edge, To: edge + int64(n) + 1}, edge + int64(n)
	}
	if back {
		edge = r.Recording.IndexOfTick(tick)
		room = edge - held.From
		reach = func(n int) (btrecord.Range, int64) {
			return btrecord.Range{From: edge - int64(n) - 1, To: edge}, edge - int64(n) - 1
		}
	}
	n := sort.Search(int(room), func(n int) bool {
		within, _ := reach(n)
		return happens(within)
	})
	if n == int(room) {
		return -1
	}
	_, index := reach(n)
	return r.Recording.Frame(index).Trace.Tick
}

func (r Run) hasHalt(within btrecord.Range) bool {
	return slices.ContainsFunc(r.Recording.Timeline(within, 1), func(lane btrecord.Lane) bool {
		return slices.ContainsFunc(lane.Spans, func(s btrecord.Span) bool { return s.Halted > 0 })
	})
}

// changeOf returns a test of whether a node of a tick's tree starts or ends in a range.
// Another tree counts as a change.
func (r Run) changeOf(place int, tick int64) func(btrecord.Range) bool {
	origin := r.Recording.Frame(r.Recording.IndexOfTick(tick))
	return func(within btrecord.Range) bool {
		f := r.Recording.Frame(within.To - 1)
		if f.Trace.Program != origin.Trace.Program || place >= len(f.Nodes) {
			return true
		}
		state := f.Nodes[place]
		return state.Running && state.Started >= within.From || state.End != 0 && state.Ended >= within.From
	}
}
