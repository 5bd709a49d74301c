package viewer

import (
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

// frame is a run just after one tick, and after anything done before the next.
type frame struct {
	Tree       string   `json:"tree"`
	Dropped    bool     `json:"dropped"`
	Time       *millis  `json:"time"`
	Marks      []mark   `json:"marks"`
	Headlines  []reason `json:"headlines"`
	Blackboard []entry  `json:"blackboard"`
}

type mark struct {
	Place  int    `json:"place"`
	Status string `json:"status"`
	// Also is how an earlier run in the tick went wrong, if the node then started again.
	Also []string `json:"also,omitempty"`
}

func (r Run) frame(tick int64) frame {
	f := frame{Tree: fingerprint(r.treeAt(tick)), Marks: []mark{}, Headlines: []reason{}, Blackboard: []entry{}}
	frames := r.framesOf(tick)
	if len(frames) == 0 {
		_, last := r.ticks()
		f.Dropped = 0 < tick && tick < last
		return f
	}
	f.Time = new(timeOf(frames[0].Time))
	f.Marks, f.Headlines, f.Blackboard = orEmpty(marks(frames)), orEmpty(r.headlines(frames)), orEmpty(blackboard(frames))
	return f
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
	mishaps, atFault := map[int][]string{}, map[int]bool{}
	for _, f := range frames {
		if f.AtFault != nil {
			atFault[f.AtFault.Index] = true
		}
		for _, e := range f.Trace.Events {
			place := int(e.Node)
			if (e.Kind == bough.Halt || isFailure(e)) && !slices.Contains(mishaps[place], statusOf(e)) {
				mishaps[place] = append(mishaps[place], statusOf(e))
			}
		}
	}
	for place, state := range states {
		if tookPart(state, frames[0]) {
			status := statusAfter(state)
			if atFault[place] {
				status = "error"
			}
			also := slices.DeleteFunc(mishaps[place], func(s string) bool { return s == status })
			marks = append(marks, mark{place, status, also})
		}
	}
	return marks
}

// tookPart reports whether a node runs, or has ended in a frame or since.
func tookPart(state btrecord.NodeState, since *btrecord.Frame) bool {
	return state.Running || state.End != 0 && state.Ended >= since.Index
}

func isFailure(e bough.Event) bool { return e.Status == bough.Failure || e.Kind == bough.Abort }

func statusAfter(state btrecord.NodeState) string {
	if state.Running {
		return "running"
	}
	return statusOf(bough.Event{Kind: state.End, Status: state.Status})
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

// millis is a time since the Unix epoch, or a length of time. The page writes it in its reader's zone.
type millis float64

func timeOf(t time.Time) millis { return millis(t.UnixMicro()) / 1000 }

func lengthOf(d time.Duration) millis { return millis(d) / millis(time.Millisecond) }
