// Package zone follows timers through ticks that may be spaced in any way.
//
// A [Zone] holds all the times left that some spacing could have given a few timers, as a
// bound on the difference of each two. That is exact, and there are only finitely many.
// [Schedule] then finds one spacing for a run.
package zone

import (
	"encoding/binary"
	"math"
	"slices"
	"time"
)

// Longest is the longest timer that a zone can hold: about 18 years.
const Longest = time.Duration(1 << 59)

// bound is twice a number of nanoseconds, plus one if the difference may equal it.
type bound int64

const unbounded bound = math.MaxInt64

func atMost(d time.Duration) bound { return bound(d)*2 + 1 }
func below(d time.Duration) bound  { return bound(d) * 2 }

func (a bound) plus(b bound) bound {
	if a == unbounded || b == unbounded {
		return unbounded
	}
	return a&^1 + b&^1 + a&b&1
}

// Zone is a set of times left. The zero Zone has no timers.
type Zone struct {
	timers []int // in rising order
	// bounds holds, for each two rows, the tightest bound on the first's time left less the
	// second's. Row 0 stands for no time at all, and row i+1 for timers[i].
	bounds []bound
}

func (z *Zone) at(i, j int) *bound { return &z.bounds[i*(len(z.timers)+1)+j] }

// Timers returns those in the zone. Do not change the slice.
func (z *Zone) Timers() []int { return z.timers }

// Has reports whether a timer is in the zone.
func (z *Zone) Has(timer int) bool { return slices.Contains(z.timers, timer) }

// Timer is one that is set at the end of a tick. Its Length is zero unless it started in that tick.
type Timer struct {
	ID     int
	Length time.Duration
}

// With returns the zone of just these timers, given in rising order.
func (z *Zone) With(timers []Timer) *Zone {
	// Each row is an old one plus an offset: one that starts is that far from row 0.
	rows, offsets := make([]int, len(timers)+1), make([]time.Duration, len(timers)+1)
	next := &Zone{bounds: make([]bound, len(rows)*len(rows))}
	for i, t := range timers {
		next.timers, offsets[i+1] = append(next.timers, t.ID), t.Length
		if t.Length == 0 {
			rows[i+1] = slices.Index(z.timers, t.ID) + 1
		}
	}
	for i := range rows {
		for j := range rows {
			between := atMost(0)
			if rows[i] != rows[j] {
				between = *z.at(rows[i], rows[j])
			}
			*next.at(i, j) = between.plus(atMost(offsets[i] - offsets[j]))
		}
	}
	return next
}

// Wait lets any time pass, and returns the zone of the timers that have yet to expire.
// It asks expires about each timer that may or may not have. The receiver is spoilt.
func (z *Zone) Wait(expires func() bool) *Zone {
	for i := range z.timers {
		*z.at(0, i+1) = unbounded
	}
	var left []Timer
	for i, timer := range z.timers {
		row := i + 1
		mayExpire, mayLast := z.allows(row, 0, atMost(0)), z.allows(0, row, below(0))
		if !mayLast || mayExpire && expires() {
			z.tighten(row, 0, atMost(0))
		} else {
			z.tighten(0, row, below(0))
			left = append(left, Timer{ID: timer})
		}
	}
	return z.With(left)
}

func (z *Zone) allows(i, j int, b bound) bool { return z.at(j, i).plus(b) >= atMost(0) }

func (z *Zone) tighten(from, to int, b bound) {
	for i := range len(z.timers) + 1 {
		for j := range len(z.timers) + 1 {
			*z.at(i, j) = min(*z.at(i, j), z.at(i, from).plus(b).plus(*z.at(to, j)))
		}
	}
}

// AppendKey adds bytes that are equal only for equal zones.
func (z *Zone) AppendKey(key []byte) []byte {
	if len(z.timers) == 0 {
		return key
	}
	key = binary.AppendUvarint(key, uint64(len(z.timers)))
	for _, timer := range z.timers {
		key = binary.AppendUvarint(key, uint64(timer))
	}
	for _, b := range z.bounds {
		key = binary.AppendVarint(key, int64(b))
	}
	return key
}
