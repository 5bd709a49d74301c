package bttest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bough/bough"
)

// scripted is the stand-in for a leaf.
type scripted struct {
	Ports  bough.AnyPorts
	player *Player
}

// part is the script of one leaf, and how far that leaf is in its present run.
type part struct {
	*tally
	run, step int
}

// tally counts for all the leaves that share a script and a label.
type tally struct {
	Leaf
	tick, calls, starts int
}

func (s scripted) Tick(t bough.Tick, _ any) bough.Status {
	result := Result{Status: cmp.Or(s.player.scenario.Default, bough.Success)}
	part := &s.player.parts[t.Node().Index]
	if part.tally == nil {
		return result.Status
	}
	if len(part.Runs)+len(part.Ticks) > 0 {
		result = part.next(s.player.ticks, t.Starting())
	}
	if result.Status == bough.Success {
		s.write(t, part.Outputs)
	}
	s.write(t, result.Outputs)
	return result.Status
}

func (s scripted) write(t bough.Tick, outputs map[string]any) {
	if len(outputs) == 0 {
		return
	}
	for _, port := range slices.Sorted(maps.Keys(outputs)) {
		s.Ports.Set(t, port, outputs[port])
	}
}

func (p *part) next(tick int, starting bool) Result {
	if len(p.Runs) > 0 {
		if p.step++; starting {
			p.run, p.step = p.starts, 0
			p.starts++
		}
		return nth(nth(p.Runs, p.run), p.step)
	}
	if p.calls++; p.tick != tick {
		p.tick, p.calls = tick, 0
	}
	return nth(nth(p.Ticks, tick-1), p.calls)
}

// nth returns an item of a list whose last item repeats.
func nth[T any](list []T, i int) T { return list[min(i, len(list)-1)] }
