package reenact

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
)

// expectation holds how the ticks ended and, if the tree differs, the tick where it does.
func expectation(ticks []tick, difference *Difference) bttest.Expect {
	const most = 8
	last := len(ticks) - 1
	var expect bttest.Expect
	if ticks[last].status != bough.Running { // else the log may end within the tick
		expect.Status = ticks[last].status
	}
	for i := last; i >= 0 && len(expect.Order) < most && ticks[i].number != 0; i-- {
		for _, call := range slices.Backward(deeds(ticks[i].calls)) {
			isLong := call.Kind != bough.Start || call.Status == bough.Running
			if (isLong || i == last) && !call.Node.Node.Def.Builtin && !isGuarded(call.Node) && len(expect.Order) < most {
				expect.Order = append(expect.Order, eventOf(call))
			}
		}
	}
	slices.Reverse(expect.Order)
	if difference != nil && difference.Err == nil {
		expect.Ticks = map[int]bttest.TickExpect{difference.Played: wholeTick(ticks[difference.Played-1])}
	}
	return expect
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
