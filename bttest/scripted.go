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

// part is the script of one leaf, and how far that leaf is in its present run.
type part struct {
	*tally
	cursor load.Cursor
}

// tally counts for all the leaves that share a script and a label.
type tally struct {
	load.Script[Result]
	outputs map[string]any // written on success
}

func (s scripted) Tick(t bough.Tick, _ any) bough.Status {
	result := Result{Status: cmp.Or(s.player.scenario.Default, bough.Success)}
	part := &s.player.parts[t.Node().Index]
	if part.tally == nil {
		return result.Status
	}
	if len(part.Runs)+len(part.Ticks) > 0 {
		result = part.Next(&part.cursor, s.player.ticks, t.Starting())
	}
	if result.Status == bough.Success {
		s.write(t, part.outputs)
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
