package explore

import (
	"time"

	"github.com/bough/bough/internal/explore/zone"
)

// clock lets time pass between ticks: by the period, or else by any amount.
type clock struct {
	// zone is the number of the zone that the timers are in. Zero has none.
	zone int

	zones []*zone.Zone
	known map[string]int
	size  int
	key   []byte
}

// timer is one of a tree's.
type timer struct {
	stepper
	index int
}

func (m *machine) timers(yield func(id int, t timer) bool) {
	id := 0
	for _, s := range m.sides {
		for i := range s.stepper.Timers() {
			if !yield(id, timer{s.stepper, i}) {
				return
			}
			id++
		}
	}
}

func (c *clock) wait(m *machine) {
	if m.Period > 0 && !m.coarse.timers {
		for _, s := range m.sides {
			s.stepper.Advance(m.Period)
		}
		return
	}
	var set []zone.Timer
	var timers []timer
	for id, t := range m.timers {
		// One that is too long for a zone is left as it is, and so never expires.
		if left, pending := t.Timer(t.index); pending && left < zone.Longest {
			set, timers = append(set, zone.Timer{ID: id, Length: left}), append(timers, t)
		} else {
			m.duties.timer(id, true)
		}
	}
	hasExpired := c.expire(m, set)
	for i, t := range set {
		expired := hasExpired(t.ID)
		timers[i].Decide(timers[i].index, expired)
		m.duties.timer(t.ID, expired || t.Length > 0)
		if m.record != nil {
			m.record.sightings = append(m.record.sightings, zone.Sighting{Timer: t, Expired: expired})
		}
	}
}

// expire chooses which of the timers that are set expire before the next tick.
func (c *clock) expire(m *machine, set []zone.Timer) (hasExpired func(id int) bool) {
	maybe := func() bool { return m.choices.choose(2) == 1 }
	if m.coarse.timers || len(set) == 0 {
		c.zone = 0
		return func(int) bool { return maybe() }
	}
	if c.zones == nil {
		c.zones, c.known = []*zone.Zone{{}}, map[string]int{"": 0}
	}
	next := c.zones[c.zone].With(set).Wait(maybe)
	c.key = next.AppendKey(c.key[:0])
	number, known := c.known[string(c.key)]
	if !known {
		rows := len(next.Timers()) + 1
		number, c.zones = len(c.zones), append(c.zones, next)
		c.known[string(c.key)], c.size = number, c.size+2*bytesPerIdentity+len(c.key)+8*rows*(rows+1)
	}
	c.zone = number
	return func(id int) bool { return !next.Has(id) }
}

// Times returns when each tick of a run comes, at the usual gap where it can.
// It is for a search with no period, and reports false if no such times are found.
func Times(run []Tick, usual time.Duration) ([]time.Duration, bool) {
	sightings := make([][]zone.Sighting, len(run))
	for i, tick := range run {
		sightings[i] = tick.sightings
	}
	return zone.Schedule(sightings, usual)
}
