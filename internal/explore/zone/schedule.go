package zone

import "time"

// Sighting is a timer that was set at the end of a tick, and whether it had expired by the next.
type Sighting struct {
	Timer
	Expired bool
}

// rule says that one tick comes at least so long after another. The time may be negative.
type rule struct {
	tick, other int
	after       time.Duration
}

// Schedule returns a time for each tick of a run that gives its sightings, or false if it
// finds none. Ticks come at the usual gap where they can, and else at the roundest that serves.
func Schedule(run [][]Sighting, usual time.Duration) ([]time.Duration, bool) {
	for _, try := range []struct{ gap, margin time.Duration }{
		{usual, time.Millisecond}, {10 * time.Millisecond, time.Millisecond}, {time.Millisecond, time.Millisecond},
		{time.Microsecond, time.Microsecond}, {0, time.Microsecond}, {0, time.Nanosecond},
	} {
		if times, ok := earliest(len(run), rulesOf(run, try.gap, try.margin)); ok {
			return times, true
		}
	}
	return nil, false
}

// rulesOf keeps ticks a gap apart, and a timer that has not expired a margin short of its end.
func rulesOf(run [][]Sighting, gap, margin time.Duration) (rules []rule) {
	type start struct {
		tick   int
		length time.Duration
	}
	starts := map[int]start{}
	for tick := 1; tick < len(run); tick++ {
		rules = append(rules, rule{tick, tick - 1, gap})
		for _, seen := range run[tick-1] {
			if seen.Length > 0 {
				starts[seen.ID] = start{tick - 1, seen.Length}
			}
			if s := starts[seen.ID]; seen.Expired {
				rules = append(rules, rule{tick, s.tick, s.length})
			} else {
				rules = append(rules, rule{s.tick, tick, margin - s.length})
			}
		}
	}
	return rules
}

// earliest puts off ticks until all rules are kept. If that does not end, they contradict each other.
func earliest(ticks int, rules []rule) ([]time.Duration, bool) {
	times := make([]time.Duration, ticks)
	for range ticks + 1 {
		settled := true
		for _, r := range rules {
			if due := times[r.other] + r.after; times[r.tick] < due {
				times[r.tick], settled = due, false
			}
		}
		if settled || times[0] > 0 {
			return times, settled
		}
	}
	return nil, false
}
