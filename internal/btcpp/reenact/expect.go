package reenact

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
)

// expectation holds how the ticks ended and, if the tree differs, the tick where it does.
func expectation(ticks []tick, difference *Difference) bttest.Expect {
	expect := bttest.Expect{Order: lastDeeds(ticks)}
	// A log may end within a tick, so RUNNING is expected only where nothing else can be.
	if status := ticks[len(ticks)-1].status; status != bough.Running || len(expect.Order) == 0 {
		expect.Status = status
	}
	if difference != nil && difference.Err == nil {
		expect.Ticks = map[int]bttest.TickExpect{difference.Played: wholeTick(ticks[difference.Played-1])}
	}
	return expect
}

// lastDeeds returns what the user's leaves did in the last tick that has any of that, and
// before it what their long actions did.
func lastDeeds(ticks []tick) (events []bttest.Event) {
	const most = 8
	for i := len(ticks) - 1; i >= 0 && len(events) < most && ticks[i].number != 0; i-- {
		isLast := len(events) == 0
		for _, call := range slices.Backward(deeds(ticks[i].calls)) {
			isLong := call.Kind != bough.Start || call.Status == bough.Running
			if (isLong || isLast) && !call.Node.Node.Def.Builtin && !isGuarded(call.Node) && len(events) < most {
				events = append(events, eventOf(call))
			}
		}
	}
	slices.Reverse(events)
	return events
}

// isGuarded reports whether a result that a log gives a leaf may be its guard's.
func isGuarded(n *bough.NodeInfo) bool {
	_, fails := n.Node.Attr("_failureIf")
	_, succeeds := n.Node.Attr("_successIf")
	return fails || succeeds
}

func wholeTick(t tick) bttest.TickExpect {
	expect := bttest.TickExpect{Status: t.status, Events: []bttest.Event{}}
	for _, call := range t.calls {
		if call.OfLeaf() {
			expect.Events = append(expect.Events, eventOf(call))
		}
	}
	return expect
}
