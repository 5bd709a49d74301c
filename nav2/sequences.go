package nav2

import (
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// PipelineSequence is a Sequence that goes on ticking the children that it has
// passed. It fails when any child does, and succeeds when the last one does.
func PipelineSequence(children ...*bough.Node) *bough.Node { return pipelineNode.Over(children...) }

// NonblockingSequence ticks every child on every tick. It fails when one does, and
// succeeds when all do in the same tick.
func NonblockingSequence(children ...*bough.Node) *bough.Node {
	return nonblockingNode.Over(children...)
}

// PersistentSequence is a Sequence that keeps its place in a blackboard entry, such
// as "{step}", so that a halt does not lose it. The entry must be set first.
func PersistentSequence(place string, children ...*bough.Node) *bough.Node {
	return persistentNode.Over(children...).With("current_child_idx", place)
}

var (
	pipelineNode = known(bough.Control("PipelineSequence", sideBySide, &pipeline{}), facts.Node{
		Flow: facts.SideBySide, Staged: true, CutsShort: facts.Finished, StatusOnly: true,
	})
	nonblockingNode = known(bough.Control("NonblockingSequence", sideBySide, &nonblocking{}), facts.Node{
		Flow: facts.SideBySide, CutsShort: facts.Failure, StatusOnly: true,
	})
	persistentNode = known(bough.Control("PersistentSequence", someChildren, &persistent{}), facts.Node{
		Flow: facts.InOrder, While: facts.Success, Ports: facts.Ports{Place: "current_child_idx"},
	})
)

type pipeline struct {
	front   bough.Counter `counts:"child"` // the furthest child that has run
	skipped bough.Counter // in this tick
}

func (p *pipeline) Tick(bough.Tick) bough.Step { return bough.TickChild(0) }

func (p *pipeline) Next(t bough.Tick, r bough.Result) bough.Step {
	if r.Status == bough.Skipped {
		p.skipped.Add(t, 1)
	}
	switch {
	case r.Status == bough.Failure:
		return bough.Return(bough.Failure)
	case r.Status == bough.Running && r.Child >= p.front.Get(t):
		p.front.Set(t, r.Child)
		p.skipped.Set(t, 0)
		return bough.Return(bough.Running)
	case p.skipped.Get(t) == t.Children():
		return bough.Return(bough.Skipped)
	case r.Child+1 == t.Children():
		return bough.Return(bough.Success)
	}
	return bough.TickChild(r.Child + 1)
}

type nonblocking struct {
	running, skipped bough.Counter // in this tick
}

func (n *nonblocking) Tick(bough.Tick) bough.Step { return bough.TickChild(0) }

func (n *nonblocking) Next(t bough.Tick, r bough.Result) bough.Step {
	switch r.Status {
	case bough.Running:
		n.running.Set(t, 1)
	case bough.Skipped:
		n.skipped.Add(t, 1)
	}
	switch {
	case r.Status == bough.Failure:
		return bough.Return(bough.Failure)
	case n.skipped.Get(t) == t.Children():
		return bough.Return(bough.Skipped)
	case r.Child+1 < t.Children():
		return bough.TickChild(r.Child + 1)
	case n.running.Get(t) == 0:
		return bough.Return(bough.Success)
	}
	n.running.Set(t, 0)
	n.skipped.Set(t, 0)
	return bough.Return(bough.Running)
}

type persistent struct {
	Place bough.InOut[int] `bt:"current_child_idx,required" doc:"The entry that holds the index of the current child"`
}

func (p *persistent) Tick(t bough.Tick) bough.Step {
	child := p.Place.Get(t)
	if child < 0 {
		t.Abort(fmt.Errorf("current_child_idx is %d", child))
	}
	// Whoever moved the entry has taken the turn from the child that ran.
	if !t.Starting() && (child >= t.Children() || !t.ChildRunning(child)) {
		for other := range t.Children() {
			t.HaltChild(other)
		}
	}
	return p.from(t, child)
}

func (p *persistent) Next(t bough.Tick, r bough.Result) bough.Step {
	switch r.Status {
	case bough.Running:
		return bough.Return(bough.Running)
	case bough.Failure:
		p.Place.Set(t, 0)
		return bough.Return(bough.Failure)
	}
	p.Place.Set(t, r.Child+1)
	return p.from(t, r.Child+1)
}

func (p *persistent) from(t bough.Tick, child int) bough.Step {
	if child < t.Children() {
		return bough.TickChild(child)
	}
	p.Place.Set(t, 0)
	return bough.Return(bough.Success)
}
