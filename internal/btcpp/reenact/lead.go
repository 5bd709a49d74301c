package reenact

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/view/calls"
)

// leadTo makes up a tick that leaves running the nodes that ran before the first one
// recorded, given their states after it. It returns nil if the tree started in that.
func leadTo(first tick, after []btrecord.NodeState, program *bough.Program) *tick {
	l := lead{ran: make([]bool, len(after))}
	for i, state := range after {
		l.ran[i] = state.Running
	}
	for _, call := range slices.Backward(first.calls) {
		l.ran[call.Node.Index] = call.Kind == bough.Resume || call.Kind == bough.Halt
	}
	if !l.ran[0] {
		return nil
	}
	l.run(program.Nodes()[0])
	return &tick{time: first.time, status: bough.Running, calls: l.calls, entries: first.entries}
}

type lead struct {
	ran   []bool // by node
	calls []calls.Call
}

func (l *lead) add(n *bough.NodeInfo, status bough.Status) {
	l.calls = append(l.calls, calls.Call{Node: n, Kind: bough.Start, Status: status})
}

// run leaves a node running, and its children that ran.
func (l *lead) run(n *bough.NodeInfo) {
	l.add(n, bough.Running)
	known := analysis.Facts(n.Node)
	place := slices.IndexFunc(n.Children, func(child *bough.NodeInfo) bool { return l.ran[child.Index] })
	for i, child := range n.Children {
		switch {
		case l.ran[child.Index]:
			l.run(child)
		case place < 0 && i == 0 && len(n.Children) == 1:
			l.answer(child, bough.Success) // a loop between two rounds, or a RateController
		case known.Flow == facts.SideBySide && (i < place || !known.Staged):
			l.answer(child, bough.Success)
		case i > place:
		case known.Flow == facts.ByFirstChild && i == 0:
			l.answer(child, successIf(place == 1))
		case known.Flow == facts.WithRemedy:
			l.answer(child, successIf(place < len(n.Children)-1))
		case known.While != 0:
			l.answer(child, successIf(known.While == facts.Success))
		}
	}
}

// answer has a node succeed or fail, by the plainest way.
func (l *lead) answer(n *bough.NodeInfo, status bough.Status) {
	l.add(n, status)
	known := analysis.Facts(n.Node)
	if known.OnSuccess == facts.Failure && known.OnFailure == facts.Success {
		status = successIf(status == bough.Failure)
	}
	for _, child := range n.Children {
		l.answer(child, status)
		if known.Flow == facts.InOrder && !known.While.Has(facts.Of(status)) {
			return
		}
	}
}

func successIf(ok bool) bough.Status {
	if ok {
		return bough.Success
	}
	return bough.Failure
}
