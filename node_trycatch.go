package bough

import (
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/why"
)

// TryCatch runs all but its last child as a [Sequence]. If one fails, it runs the
// last and then fails. With("catch_on_halt", true) also runs the last child, as
// cleanup, if the others are halted after their work has begun.
func TryCatch(children ...*Node) *Node { return tryCatchDef.New(children...) }

var tryCatchDef = explainedAs(why.TryCatch, builtinControl("TryCatch", Shape{Min: 2, Max: -1}, &tryCatch{}, facts.Node{
	Flow: facts.WithRemedy, Ports: facts.Ports{RemedyOnHalt: "catch_on_halt"},
}))

type tryCatch struct {
	CatchOnHalt In[bool] `bt:"catch_on_halt" default:"false" doc:"Run the last child if the others are halted"`

	current, skipped Counter
	cleanup          cleanupWords
}

func (c *tryCatch) Tick(t Tick) Step {
	if catcher := t.n.catcher; catcher != nil {
		if t.Starting() && t.m.code.hasActions {
			t.m.words[catcher.idle] = 1
		}
		if t.m.words[catcher.stage] != noCleanup {
			return Return(Running) // its last run is still being cleaned up
		}
	}
	return TickChild(c.current.Get(t))
}

func (c *tryCatch) Next(t Tick, r Result) Step {
	catch := t.Children() - 1
	switch {
	case r.Status == Running:
		return Return(Running)
	case r.Child == catch:
		return Return(Failure)
	case r.Status == Failure:
		c.current.Set(t, catch)
		return TickChild(catch)
	case r.Status == Skipped:
		c.skipped.Add(t, 1)
	}
	switch {
	case c.skipped.Get(t) == catch:
		return Return(Skipped)
	case r.Child+1 == catch:
		return Return(Success)
	}
	return TickChild(c.current.Add(t, 1))
}

func (c *tryCatch) Halt(t Tick) {
	catching := c.current.Get(t) == t.Children()-1
	if wanted, _ := c.CatchOnHalt.Lookup(t); wanted && !catching {
		t.n.catcher.cleanUp(t.m)
	}
}

// cleanupWords is a field that makes its node a catcher, if it may have to clean up.
type cleanupWords struct{}

func (*cleanupWords) describe(*fieldSpec) {}

func (*cleanupWords) bind(b *binder, n *node, _ fieldSpec) {
	if mayCleanUp(n) {
		b.needsExtras = true
		n.catcher = &catcher{
			node:  n,
			idle:  b.newVariable(n, variable{name: "idle", count: 1}, oneRun),
			stage: b.newVariable(n, variable{name: "cleaning", count: 1}, untilReset),
		}
	}
}
