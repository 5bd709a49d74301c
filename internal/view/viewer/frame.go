package viewer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/plain"
)

// frame is a run just after one tick, and after anything done before the next.
type frame struct {
	Tree       string   `json:"tree"`
	Dropped    bool     `json:"dropped"`
	Time       string   `json:"time"`
	Marks      []mark   `json:"marks"`
	Headlines  []reason `json:"headlines"`
	Blackboard []entry  `json:"blackboard"`
}

type mark struct {
	Place  int    `json:"place"`
	Status string `json:"status"`
	// Halted stays set if the node started again.
	Halted bool `json:"halted"`
}

type entry struct {
	// Owner heads the entries that are not the root's: "Globals", or the path of a subtree.
	Owner  string `json:"owner"`
	Name   string `json:"name"`
	Value  string `json:"value"`
	Was    string `json:"was"`
	Change string `json:"change"`
}

func (r Run) frame(tick int64) frame {
	f := frame{Tree: fingerprint(r.treeAt(tick)), Marks: []mark{}, Headlines: []reason{}, Blackboard: []entry{}}
	frames := r.framesOf(tick)
	if len(frames) == 0 {
		_, last := r.ticks()
		f.Dropped = 0 < tick && tick < last
		return f
	}
	f.Time = timeText(frames[0].Time)
	f.Marks, f.Headlines = orEmpty(marks(frames)), orEmpty(r.headlines(frames))
	for _, e := range frames[0].Blackboard {
		f.Blackboard = append(f.Blackboard, entryOf("", e))
	}
	for _, e := range frames[0].Globals {
		f.Blackboard = append(f.Blackboard, entryOf("Globals", e))
	}
	for _, e := range subtreeEntries(frames[0]) {
		f.Blackboard = append(f.Blackboard, entryOf(e.SubTree.Path(), e))
	}
	return f
}

// subtreeEntries leaves out, of a long list, the subtrees that did not run in the frame.
func subtreeEntries(f *btrecord.Frame) []btrecord.Entry {
	const few = 200
	if len(f.SubTrees) <= few {
		return f.SubTrees
	}
	return slices.DeleteFunc(f.SubTrees, func(e btrecord.Entry) bool {
		state := f.Nodes[e.SubTree.Index]
		return !state.Running && (state.End == 0 || state.Ended != f.Index)
	})
}

// framesOf returns the frame of a tick, and of what was done to its tree before the next:
// the first few frames and the last, since a cleanup may take thousands.
func (r Run) framesOf(tick int64) (frames []*btrecord.Frame) {
	const most = 4
	from, to := r.Recording.IndexOfTick(tick), r.Recording.IndexOfTick(tick+1)
	for i := from; i < to; i++ {
		if len(frames) == most {
			i = to - 1
		}
		f := r.Recording.Frame(i)
		if f.Index != i || len(frames) > 0 && f.Trace.Program != frames[0].Trace.Program {
			break
		}
		frames = append(frames, f)
	}
	return frames
}

// marks has the nodes that run after some frames, and those that ended in them.
func marks(frames []*btrecord.Frame) (marks []mark) {
	states := frames[len(frames)-1].Nodes
	halted := make([]bool, len(states))
	for _, f := range frames {
		for _, e := range f.Trace.Events {
			halted[e.Node] = halted[e.Node] || e.Kind == bough.Halt
		}
	}
	for place, state := range states {
		switch {
		case state.Running:
			marks = append(marks, mark{place, "running", halted[place]})
		case state.End != 0 && state.Ended >= frames[0].Index:
			marks = append(marks, mark{place, statusOf(bough.Event{Kind: state.End, Status: state.Status}), halted[place]})
		}
	}
	return marks
}

// statusOf names the state that an event leaves its node in.
func statusOf(e bough.Event) string {
	switch e.Kind {
	case bough.Start, bough.Resume:
		return "running"
	case bough.Halt:
		return "halted"
	case bough.Abort:
		return "error"
	}
	return strings.ToLower(e.Status.String())
}

// timeText writes a virtual clock, which begins at the epoch, as the time since then.
func timeText(t time.Time) string {
	if t.Year() == 1970 {
		return fmt.Sprintf("%.3f s", t.Sub(time.Unix(0, 0)).Seconds())
	}
	return t.Format("Jan 2 15:04:05.000 MST")
}

func entryOf(owner string, e btrecord.Entry) entry {
	shown := entry{Owner: plain.Text(owner), Name: plain.Text(e.Name), Value: valueText(e.Value), Was: valueText(e.Before)}
	switch {
	case !e.Changed:
	case e.Before == nil:
		shown.Change = "added"
	case e.Value == nil:
		shown.Change = "removed"
	default:
		shown.Change = "changed"
	}
	return shown
}

func valueText(value any) string {
	const most = 1000
	text := plain.Clip(btrecord.Entry{Value: value}.Text(), most)
	if _, isText := value.(string); isText {
		text = `"` + text + `"`
	}
	return plain.Text(text)
}
