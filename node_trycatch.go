package bough

import "github.com/bough/bough/internal/analysis/facts"

// TryCatch runs all but its last child as a [Sequence]. If one fails, it runs the
// last and then fails. With("catch_on_halt", true) also ticks the last child
// once if the others are halted.
func TryCatch(children ...*Node) *Node { return tryCatchDef.New(children...) }

var tryCatchDef = builtinControl("TryCatch", Shape{Min: 2, Max: -1}, &tryCatch{}, facts.Node{
	Flow: facts.WithRemedy, Ports: facts.Ports{RemedyOnHalt: "catch_on_halt"},
})

type tryCatch struct {
	CatchOnHalt In[bool] `bt:"catch_on_halt" default:"false" doc:"Tick the last child once if the others are halted"`

	current, skipped, cleaning Counter
}

func (c *tryCatch) Tick(t Tick) Step { return TickChild(c.current.Get(t)) }

func (c *tryCatch) Next(t Tick, r Result) Step {
	catch := t.Children() - 1
	switch {
	case c.cleaning.Get(t) != 0:
		return stepLeave
	case r.Status == Running:
		return Return(Running)
	case r.Child == catch:
		return Return(Failure)
	case r.Status == Failure:
		c.current.Set(t, catch)
		return TickChild(catch)
	case r.Status == Skipped && c.skipped.Add(t, 1) == catch:
		return Return(Skipped)
	case r.Child+1 == catch:
		return Return(Success)
	}
	return TickChild(c.current.Add(t, 1))
}

func (c *tryCatch) Halt(t Tick) {
	catch := t.Children() - 1
	if wanted, _ := c.CatchOnHalt.Lookup(t); wanted && c.current.Get(t) != catch {
		c.cleaning.Set(t, 1)
		t.cleanUp(catch)
	}
}

// cleanUp ticks a child once in the middle of a halt, and then halts it too.
func (t Tick) cleanUp(i int) {
	m, child := t.m, t.n.Children[i]
	m.equip()
	m.cleaning++
	defer func() {
		if cause := recover(); cause != nil {
			m.abandon(child, cause)
		}
		m.cleaning--
	}()
	m.code.run(m, m.code.junctions[t.n].branches[i].start)
	m.halt(child)
}
