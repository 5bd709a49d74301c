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
	// Time is when it happened. Took is the length of the run that it ends, or that still goes on.
	Time *millis `json:"time,omitempty"`
	Took *millis `json:"took,omitempty"`
}

// remark is a reason that points at no node.
func remark(tick int64, status, text string) reason {
	return reason{Tick: tick, Status: status, Text: text, Place: -1, Because: -1}
}

func (r Run) explain(f *btrecord.Frame, event int) reason {
	cause := f.Trace.Why(event)
	told := reason{Tick: f.Trace.Tick, Status: statusOf(f.Trace.Events[event]), Text: plain.Text(cause.Text), Place: cause.Node.Index, Because: -1}
	if cause.Because == nil {
		return told
	}
	told.Because = cause.Because.Index
	if then, failure := r.earlierFailure(f, cause.Because); failure >= 0 {
		earlier := r.explain(then, failure)
		told.Text, told.Because = told.Text+": "+earlier.Text, earlier.Because
	}
	return told
}

// earlierFailure finds the child's failure that a node such as TryCatch has only now
// acted on, as [bough.Instance.WhyFailed] does for a live instance. It gives -1 for none.
func (r Run) earlierFailure(f *btrecord.Frame, n *bough.NodeInfo) (then *btrecord.Frame, event int) {
	own := lastFailure(f.Trace, n)
	if own < 0 || !n.Node.Def.Builtin || f.Trace.Why(own).Because != n {
		return nil, -1
	}
	var failed *bough.NodeInfo
	latest := f.Nodes[n.Index].Started
	for _, child := range n.Children {
		if s := f.Nodes[child.Index]; s.Status == bough.Failure && latest <= s.Ended && s.Ended < f.Index {
			failed, latest = child, s.Ended
		}
	}
	if failed == nil {
		return nil, -1
	}
	then = r.Recording.Frame(latest)
	if then.Index != latest {
		return nil, -1 // it was dropped
	}
	return then, lastFailure(then.Trace, failed)
}

// lastFailure returns the position of a node's last failure among the events, or -1.
func lastFailure(trace *bough.Trace, n *bough.NodeInfo) int {
	for i, e := range slices.Backward(trace.Events) {
		if trace.Node(e) == n && e.Status == bough.Failure {
			return i
		}
	}
	return -1
}

// headlines tells what a person would ask about first: errors, halts, and the tree's failure.
func (r Run) headlines(frames []*btrecord.Frame) (lines []reason) {
	for _, f := range frames {
		switch trace := f.Trace; {
		case trace.Err != nil:
			lines = append(lines, errorHeadline(f))
		case trace.Between && slices.Contains(trace.Events, bough.Event{Node: 0, Kind: bough.Halt}):
			lines = append(lines, remark(trace.Tick, "halted", "The tree was halted after this tick"))
		default:
			lines = append(lines, r.tickHeadlines(f)...)
		}
	}
	return lines
}

func errorHeadline(f *btrecord.Frame) reason {
	line := remark(f.Trace.Tick, "error", plain.Text(f.Trace.Err.Error()))
	if f.AtFault != nil {
		line.Place = f.AtFault.Index
	}
	return line
}

func (r Run) tickHeadlines(f *btrecord.Frame) (lines []reason) {
	const mostHalts = 3
	trace, halts := f.Trace, 0
	for i, e := range trace.Events {
		if e.Kind == bough.Halt && len(trace.Node(e).Children) == 0 {
			halts++
			if halts <= mostHalts {
				lines = append(lines, r.explain(f, i))
			}
		} else if e.Node == 0 && e.Status == bough.Failure {
			lines = append(lines, r.explain(f, i))
		}
	}
	if halts > mostHalts {
		lines = append(lines, remark(trace.Tick, "halted", fmt.Sprintf("%d actions were halted in all", halts)))
	}
	return lines
}
