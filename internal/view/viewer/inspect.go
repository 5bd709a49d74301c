package viewer

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis/identity"
	"github.com/bough/bough/internal/view/render"
)

// inspection is what there is to tell of one node after a tick.
type inspection struct {
	Reasons []reason `json:"reasons"`
	// Ports is nil if the tick has no values to show.
	Ports []port `json:"ports"`
}

func (r Run) inspect(tick int64, node identity.Key) inspection {
	frames := r.framesOf(tick)
	if len(frames) == 0 {
		return inspection{Reasons: []reason{}}
	}
	program := frames[0].Trace.Program
	place := slices.Index(r.Keys.Of(render.OfProgram(program)), node)
	if place < 0 {
		return inspection{Reasons: []reason{}}
	}
	told := inspection{Reasons: orEmpty(r.why(frames[len(frames)-1], place))}
	if !r.LacksValues {
		told.Ports = portsOf(program.Nodes()[place], frames)
	}
	return told
}

// why explains a node's latest start and end by a frame, in order.
func (r Run) why(now *btrecord.Frame, place int) (reasons []reason) {
	const most = 4
	state := now.Nodes[place]
	for _, index := range slices.Compact([]int64{min(state.Started, state.Ended), max(state.Started, state.Ended)}) {
		if f := r.Recording.Frame(index); f.Index == index && f.Trace.Program == now.Trace.Program {
			reasons = append(reasons, r.reasonsIn(f, place, most)...)
		}
	}
	last := len(reasons) - 1
	switch {
	case state.Running && (last < 0 || reasons[last].Status != "running"):
		reasons = append(reasons, remark(0, "running", "Running since "+r.before(state.Started)))
	case state.Running:
		reasons[last].Took = new(timeOf(now.Time) - *reasons[last].Time)
	case state.End != 0 && (last < 0 || reasons[last].Status == "running"):
		reasons = append(reasons, remark(0, statusAfter(state), "It last ended "+r.before(state.Ended)))
	}
	return reasons[max(0, len(reasons)-most):]
}

// before names the first tick that is held from a frame on.
func (r Run) before(index int64) string {
	return fmt.Sprintf("before tick %d", r.Recording.Frame(index).Trace.Tick)
}

// reasonsIn explains the last few starts and ends of a node in a frame.
func (r Run) reasonsIn(f *btrecord.Frame, place, most int) (reasons []reason) {
	var events []int
	for i, e := range f.Trace.Events {
		if int(e.Node) == place && e.Kind != bough.Resume {
			events = append(events, i)
		}
	}
	for n := max(0, len(events)-most); n < len(events); n++ {
		told := r.explain(f, events[n])
		told.Time = new(timeOf(f.Time))
		if kind := f.Trace.Events[events[n]].Kind; n == 0 && kind != bough.Start {
			told.Took = r.lengthOfRun(f, place)
		}
		reasons = append(reasons, told)
	}
	return reasons
}

// lengthOfRun returns how long a node had been running by a frame, if its start is held.
func (r Run) lengthOfRun(f *btrecord.Frame, place int) *millis {
	before := r.Recording.Frame(f.Index - 1)
	if before.Index == f.Index || before.Trace.Program != f.Trace.Program || !before.Nodes[place].Running {
		return nil
	}
	start := r.Recording.Frame(before.Nodes[place].Started)
	if start.Index != before.Nodes[place].Started || !slices.Contains(start.Trace.Events, bough.Event{Node: int32(place), Kind: bough.Start}) {
		return nil
	}
	return new(lengthOf(f.Time.Sub(start.Time)))
}
