package viewer

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/plain"
)

// reason explains one event.
type reason struct {
	Tick   int64  `json:"tick"`
	Status string `json:"status"`
	Text   string `json:"text"`
	// Place is the node that it happened to, and Because the one that brought it about; -1 for none.
	Place   int `json:"place"`
	Because int `json:"because"`
}

func explain(trace *bough.Trace, event int) reason {
	cause := trace.Why(event)
	r := reason{trace.Tick, statusOf(trace.Events[event]), plain.Text(cause.Text), cause.Node.Index, -1}
	if cause.Because != nil {
		r.Because = cause.Because.Index
	}
	return r
}

// why explains a node's latest start and end by a tick, in order.
func (r Run) why(tick int64, place int) (reasons []reason) {
	const most = 4
	frames := r.framesOf(tick)
	if len(frames) == 0 || place < 0 || place >= len(frames[0].Nodes) {
		return nil
	}
	state := frames[len(frames)-1].Nodes[place]
	for _, index := range slices.Compact([]int64{min(state.Started, state.Ended), max(state.Started, state.Ended)}) {
		f := r.Recording.Frame(index)
		if f.Index != index || f.Trace.Program != frames[0].Trace.Program {
			continue
		}
		for i, e := range f.Trace.Events {
			if int(e.Node) == place && e.Kind != bough.Resume {
				reasons = append(reasons, explain(f.Trace, i))
			}
		}
	}
	return reasons[max(0, len(reasons)-most):]
}

// headlines tells what a person would ask about first: errors, halts, and the tree's failure.
func headlines(frames []*btrecord.Frame) (lines []reason) {
	for _, f := range frames {
		switch trace := f.Trace; {
		case trace.Err != nil:
			lines = append(lines, reason{trace.Tick, "error", plain.Text(trace.Err.Error()), -1, -1})
		case trace.Between:
			lines = append(lines, reason{trace.Tick, "halted", "The tree was halted after this tick", -1, -1})
		default:
			lines = append(lines, tickHeadlines(trace)...)
		}
	}
	return lines
}

func tickHeadlines(trace *bough.Trace) (lines []reason) {
	const mostHalts = 3
	halts := 0
	for i, e := range trace.Events {
		if e.Kind == bough.Halt && len(trace.Node(e).Children) == 0 {
			if halts++; halts <= mostHalts {
				lines = append(lines, explain(trace, i))
			}
		} else if e.Node == 0 && e.Status == bough.Failure {
			lines = append(lines, explain(trace, i))
		}
	}
	if halts > mostHalts {
		lines = append(lines, reason{trace.Tick, "halted", fmt.Sprintf("%d actions were halted in all", halts), -1, -1})
	}
	return lines
}
