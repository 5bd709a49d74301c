package bttest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
)

// scripted is the stand-in for a leaf.
type scripted struct {
	Ports  bough.AnyPorts
	player *Player
}

// part is the script of one node, and how far that node is in its present run.
type part struct {
	*tally
	cursor load.Cursor
	turn   turn // of a control node
	// onStart is told what is on a leaf's ports.
	onStart []func(ports map[string]any)
	starts  bool       // its Start hook has just run
	job     *bough.Job // its latest, if it works outside
}

// tally counts for all the leaves that share a script and a label.
type tally struct {
	load.Script[Result]
	outputs map[string]any
}

// next returns the result of a call, or the fallback if the node's script has none.
func (p *part) next(tick int, starting bool, fallback Result) Result {
	if p.tally == nil || len(p.Runs)+len(p.Ticks) == 0 {
		return fallback
	}
	return p.Next(&p.cursor, tick, starting)
}

func (s *Scenario) defaultResult() Result { return Result{Status: cmp.Or(s.Default, bough.Success)} }

func (s scripted) Tick(t bough.Tick, _ any) bough.Status {
	part := &s.player.parts[t.Node().Index]
	starting := t.Starting() || part.starts
	part.starts = false
	if starting {
		for _, tell := range part.onStart {
			tell(maps.Collect(s.Ports.All(t)))
		}
	}
	result := part.next(s.player.ticks, starting, s.player.scenario.defaultResult())
	if part.tally != nil && result.Status == bough.Success {
		setPorts(t, s.Ports, part.outputs)
	}
	setPorts(t, s.Ports, result.Outputs)
	return result.Status
}

func setPorts(t bough.Tick, ports bough.AnyPorts, outputs map[string]any) {
	if len(outputs) == 0 {
		return
	}
	for _, port := range slices.Sorted(maps.Keys(outputs)) {
		ports.Set(t, port, outputs[port])
	}
}
