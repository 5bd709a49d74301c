package bttest

import (
	"cmp"
	"strings"
	"time"

	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

// timeOfTick returns the time of the tick that is about to be played.
func (p *Player) timeOfTick() time.Time {
	switch s := p.scenario; {
	case p.ticks <= len(s.Times):
		return time.Unix(0, 0).UTC().Add(s.Times[p.ticks-1])
	case p.ticks > 1:
		return p.now.Add(cmp.Or(s.Period, DefaultPeriod))
	}
	return p.now
}

func (r *reader) times(n *yaml.Node) (times []time.Duration) {
	var last time.Duration
	for _, item := range yamldoc.Items(n) {
		at, err := time.ParseDuration(strings.ReplaceAll(item.Value, " ", ""))
		if err != nil {
			r.Fail(item, "a tick's time needs its unit, such as 120ms or 2s, and is not %s", yamldoc.Describe(item))
		} else if at < last {
			r.Fail(item, "time cannot go back from %v to %v", last, at)
		}
		times, last = append(times, at), max(last, at)
	}
	return times
}
