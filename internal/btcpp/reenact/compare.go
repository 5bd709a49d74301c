package reenact

import (
	"cmp"
	"context"
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/view/calls"
)

// Difference is where a tree first does something else than was recorded.
type Difference struct {
	// Tick is the recording's, and Played the scenario's.
	Tick   int64
	Played int
	// Recorded and Instead say what each did next, such as "Drive started".
	Recorded, Instead string
	// Err is set, and they are not, if the tree met an error.
	Err error

	alike int // how many calls of that tick went alike
}

// isLaterThan reports whether the tree got further than it did to another difference.
func (d *Difference) isLaterThan(other *Difference) bool {
	return d.Tick > other.Tick || d.Tick == other.Tick && d.alike > other.alike
}

// compare plays the ticks, and returns nil if the tree does as they say.
func compare(ctx context.Context, player *bttest.Player, ticks []tick) (*Difference, error) {
	var reader calls.Reader
	latest := map[*bough.NodeInfo]bough.Status{}
	for i, t := range ticks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		difference := &Difference{Tick: t.number, Played: i + 1}
		trace, err := player.Tick()
		if err != nil {
			difference.Tick, difference.Err = cmp.Or(t.number, ticks[min(1, len(ticks)-1)].number), err
			difference.alike = -1
			return difference, nil
		}
		recorded, played := skipAlike(deeds(t.calls), deeds(reader.Read(trace)), latest)
		// A log may end within a tick, and does not show that a tree was skipped.
		isCut := i == len(ticks)-1 && t.status == bough.Running && len(recorded) == 0
		endsAlike := trace.Status == t.status || trace.Status == bough.Skipped && t.status == bough.Running
		if t.number != 0 && !isCut && (len(recorded)+len(played) > 0 || !endsAlike) {
			difference.alike = len(deeds(t.calls)) - len(recorded)
			difference.Recorded, difference.Instead = next(recorded, t.status), next(played, trace.Status)
			return difference, nil
		}
	}
	return nil, nil
}

// deeds returns the calls of leaves that a log shows. It cannot tell a guard's answer from the leaf's.
func deeds(made []calls.Call) (shown []calls.Call) {
	for _, call := range made {
		goesOn := call.Kind == bough.Resume && call.Status == bough.Running
		if len(call.Node.Children) > 0 || goesOn || call.Status == bough.Skipped {
			continue
		}
		if call.Kind == bough.Bypass {
			call.Kind = bough.Start
		}
		shown = append(shown, call)
	}
	return shown
}

// skipAlike returns two lists of calls from where they differ. It keeps each played leaf's latest result.
func skipAlike(recorded, played []calls.Call, latest map[*bough.NodeInfo]bough.Status) (_, _ []calls.Call) {
	for ; len(played) > 0; played = played[1:] {
		call := played[0]
		if len(recorded) > 0 && eventOf(recorded[0]) == eventOf(call) {
			recorded = recorded[1:]
		} else if call.Status != latest[call.Node] || !mayGoUnlogged(call) {
			break
		}
		latest[call.Node] = call.Status
	}
	return recorded, played
}

// mayGoUnlogged reports whether a leaf's parent may ask it again without a reset, so that
// the same answer changes no status.
func mayGoUnlogged(call calls.Call) bool {
	if call.Kind != bough.Start || call.Status == bough.Running || call.Node.Parent == nil {
		return false
	}
	return analysis.Facts(call.Node.Parent.Node).Flow != facts.InOrder && len(call.Node.Parent.Children) > 1
}

var verbs = map[bough.Status]string{0: "was halted", bough.Running: "started", bough.Success: "succeeded", bough.Failure: "failed"}

// next says what comes next in a tick with a status.
func next(rest []calls.Call, status bough.Status) string {
	if len(rest) == 0 {
		return fmt.Sprintf("the tree returned %s", status)
	}
	return rest[0].Node.Label() + " " + verbs[rest[0].Status]
}

func eventOf(call calls.Call) bttest.Event {
	return bttest.Event{Node: call.Node.Label(), Kind: call.Kind, Status: call.Status}
}
