package playground

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/bough/bough/bttest"
)

func parsePeriod(text string) (time.Duration, error) {
	period, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || period <= 0 {
		return 0, fmt.Errorf("a period is a length of time with its unit, such as 100ms or 2s, and not %q", text)
	}
	return period, nil
}

// periodAt returns the period that holds at a tick.
func (e edits) periodAt(given *bttest.Scenario, tick int) time.Duration {
	period := given.Period
	for _, s := range e.steps {
		if s.tick <= tick {
			period = cmp.Or(s.period, period)
		}
	}
	return period
}

// timesFor lists the times of the ticks, up to the last that does not follow at the last period.
func (e edits) timesFor(given *bttest.Scenario) (times []time.Duration) {
	uneven, steps := len(given.Times), map[int]step{}
	for _, s := range e.steps {
		steps[s.tick] = s
		if s.wait > 0 {
			uneven = max(uneven, s.tick)
		} else if s.period > 0 && s.tick > 2 {
			uneven = max(uneven, s.tick-1)
		}
	}
	var now, chosen time.Duration
	for i := range uneven {
		s := steps[i+1]
		chosen = cmp.Or(s.period, chosen)
		switch {
		case i == 0 && len(given.Times) > 0:
			now = given.Times[0]
		case i == 0:
		case i < len(given.Times):
			now += cmp.Or(s.wait, chosen, given.Times[i]-given.Times[i-1])
		default:
			now += cmp.Or(s.wait, chosen, given.Period, bttest.DefaultPeriod)
		}
		times = append(times, now)
	}
	return times
}

// timerAfter returns how long after a tick the first timer of any tree is due, or zero.
func (p *playground) timerAfter(tick int) (wait time.Duration) {
	for _, t := range p.trees {
		if 0 < tick && tick <= len(t.timers) && t.timers[tick-1] > 0 {
			wait = min(cmp.Or(wait, t.timers[tick-1]), t.timers[tick-1])
		}
	}
	return wait
}
