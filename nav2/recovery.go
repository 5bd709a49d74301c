package nav2

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis/facts"
)

// RecoveryNode runs action and, each time that it fails, runs recover and tries
// again, up to retries times.
func RecoveryNode(retries int, action, recover *bough.Node) *bough.Node {
	return recoveryNode.Over(action, recover).With("number_of_retries", retries)
}

// RoundRobin is a Fallback that, after a success, begins at the following child.
// Unless it wraps around, it fails once its last child finishes.
func RoundRobin(wrapAround bool, children ...*bough.Node) *bough.Node {
	return roundRobinNode.Over(children...).With("wrap_around", wrapAround)
}

var (
	recoveryNode = known(bough.Control("RecoveryNode", bough.Shape{Min: 2, Max: 2}, &recovery{}), facts.Node{
		Flow: facts.WithRemedy, Ports: facts.Ports{Rounds: "number_of_retries"},
	})
	roundRobinNode = known(bough.Control("RoundRobin", someChildren, &roundRobin{}), facts.Node{
		Flow: facts.OwnChoice, While: facts.Failure,
	})
)

type recovery struct {
	Retries bough.In[int] `bt:"number_of_retries" default:"1" doc:"How many times to recover"`

	current   bough.Counter `counts:"items"` // by its place, a child is the action or the recovery
	recovered bough.Counter
	limit     bough.Counter // as this tick began: a child that raises it must not prolong the tick
}

func (n *recovery) Tick(t bough.Tick) bough.Step {
	n.limit.Set(t, n.retries(t))
	return n.proceed(t)
}

func (n *recovery) proceed(t bough.Tick) bough.Step {
	if n.recovered.Get(t) > n.limit.Get(t) {
		return bough.Return(bough.Failure)
	}
	return bough.TickChild(n.current.Get(t))
}

func (n *recovery) Next(t bough.Tick, r bough.Result) bough.Step {
	const action, remedy = 0, 1
	switch {
	case r.Child == action && r.Status == bough.Failure && n.recovered.Get(t) < n.limit.Get(t):
		n.current.Set(t, remedy)
	case r.Child == remedy && r.Status == bough.Success:
		n.current.Set(t, action)
		n.recovered.Add(t, 1)
	case r.Child == remedy && r.Status == bough.Skipped:
		return bough.Return(bough.Failure)
	default:
		n.limit.Set(t, 0)
		return bough.Return(r.Status)
	}
	t.HaltChild(r.Child)
	return n.proceed(t)
}

// retries falls back to the default as Nav2 does, for a count that it cannot read.
func (n *recovery) retries(t bough.Tick) int {
	if retries, ok := n.Retries.Lookup(t); ok && retries >= 0 {
		return retries
	}
	return 1
}

type roundRobin struct {
	WrapAround bough.In[bool] `bt:"wrap_around" default:"false" doc:"Go on from the last child to the first"`

	current bough.Counter `keep:"always" counts:"child"`
	failed  bough.Counter
	skipped bough.Counter // in this tick
}

func (n *roundRobin) Tick(t bough.Tick) bough.Step { return bough.TickChild(n.current.Get(t)) }

func (n *roundRobin) Next(t bough.Tick, r bough.Result) bough.Step {
	switch r.Status {
	case bough.Running:
		n.skipped.Set(t, 0)
		return bough.Return(bough.Running)
	case bough.Failure:
		n.failed.Add(t, 1)
	case bough.Skipped:
		n.skipped.Add(t, 1)
	}
	next := (r.Child + 1) % t.Children()
	n.current.Set(t, next)
	if wraps, _ := n.WrapAround.Lookup(t); next != 0 || wraps {
		if r.Status == bough.Success {
			return bough.Return(bough.Success)
		}
		if n.failed.Get(t)+n.skipped.Get(t) < t.Children() {
			return bough.TickChild(next)
		}
	}
	n.current.Set(t, 0)
	if n.skipped.Get(t) == t.Children() {
		return bough.Return(bough.Skipped)
	}
	return bough.Return(bough.Failure)
}

func (n *roundRobin) Halt(t bough.Tick) { n.current.Set(t, 0) }
