package viewer

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/view/render"
)

// Happening is a kind of event to look for.
type Happening string

var happenings = map[Happening]func(bough.Event) bool{
	"change":  func(e bough.Event) bool { return e.Kind != bough.Resume },
	"halt":    func(e bough.Event) bool { return e.Kind == bough.Halt },
	"failure": isFailure,
}

// seek returns the nearest tick after q.Tick, or before it, at which q.Want happens to
// q.Node, or with none to any action. An error counts as a failure, at any kind of node.
// It returns -1 if there is none.
func (r Run) seek(q Request) int64 {
	held, wanted := r.Recording.Range(), r.testFor(q)
	if !q.Back {
		for f := range r.Recording.Scan(btrecord.Range{From: r.Recording.IndexOfTick(q.Tick + 1), To: held.To}) {
			if wanted(f) {
				return f.Tick
			}
		}
		return -1
	}
	// Frames can only be read forward, so it goes back by stretches, each twice the last.
	found := int64(-1)
	for to, length := r.Recording.IndexOfTick(q.Tick), int64(4096); found < 0 && to > held.From; to, length = to-length, 2*length {
		for f := range r.Recording.Scan(btrecord.Range{From: to - length, To: to}) {
			if wanted(f) {
				found = f.Tick
			}
		}
	}
	return found
}

func (r Run) testFor(q Request) func(btrecord.Glance) bool {
	happens := happenings[q.Want]
	var program *bough.Program
	var meant []bool // by node
	return func(f btrecord.Glance) bool {
		if f.Program != program {
			program, meant = f.Program, make([]bool, len(f.Program.Nodes()))
			for i, key := range r.Keys.Of(render.OfProgram(program)) {
				meant[i] = key == q.Node || q.Node == "" && program.Nodes()[i].Node.IsAction()
			}
		}
		if q.Want == "failure" && f.AtFault != nil && (q.Node == "" || meant[f.AtFault.Index]) {
			return true
		}
		return happens != nil && slices.ContainsFunc(f.Events, func(e bough.Event) bool { return meant[e.Node] && happens(e) })
	}
}
