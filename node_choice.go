package bough

import (
	"fmt"
	"slices"

	"github.com/bough/bough/internal/snapshot"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/why"
)

// IfThenElse ticks its first child until that finishes, then the second if it
// succeeded, or the optional third if it failed.
func IfThenElse(children ...*Node) *Node { return ifThenElseDef.New(children...) }

// WhileDoElse is an [IfThenElse] that asks its first child on every tick, and
// halts the other branch before it ticks the chosen one.
func WhileDoElse(children ...*Node) *Node { return whileDoElseDef.New(children...) }

// Switch ticks the child whose case equals variable, such as "{mode}", or else
// its last child. It takes 2 to 6 cases, and one child more.
func Switch(variable string, cases []any, children ...*Node) *Node {
	n := switchDefs[min(max(len(cases), minCases), maxCases)].New(children...).With("variable", variable)
	for i, value := range cases {
		n = n.With(casePort(i), value)
	}
	return n
}

// Precondition starts its child only if the script holds, and else returns otherwise.
func Precondition(script string, otherwise Status, child *Node) *Node {
	return preconditionDef.New(child).With("if", script).With("else", otherwise.String())
}

const minCases, maxCases = 2, 6

var (
	ifThenElseDef   = builtinLowered("IfThenElse", KindControl, Shape{Min: 2, Max: 3}, ifThenElse{}, facts.Node{Flow: facts.ByFirstChild})
	whileDoElseDef  = builtinControl("WhileDoElse", Shape{Min: 2, Max: 3}, whileDoElse{}, facts.Node{Flow: facts.ByFirstChild, Reactive: true})
	preconditionDef = builtinDecorator("Precondition", &precondition{}, facts.Node{
		OnSuccess: facts.Success, OnFailure: facts.Failure, Instead: facts.Any, Asks: true,
		Ports: facts.Ports{Question: "if", Instead: "else"},
	})
	switchDefs = func() (defs [maxCases + 1]*Def) {
		for cases := minCases; cases <= maxCases; cases++ {
			defs[cases] = builtinControl(fmt.Sprint("Switch", cases), Shape{Min: cases + 1, Max: cases + 1}, &switcher{}, facts.Node{
				Flow: facts.OwnChoice, Reactive: true, Asks: true, Ports: facts.Ports{Cases: "case_"},
			})
			for i := range cases {
				defs[cases].addPort(Port{Name: casePort(i), Direction: Input})
			}
		}
		return defs
	}()
)

type ifThenElse struct{}

func (ifThenElse) lower(l *lowering, n *node, out exits) label {
	answers := out
	answers[Success] = l.start(n.Children[1], out)
	if len(n.Children) == 3 {
		answers[Failure] = l.start(n.Children[2], out)
	}
	return l.start(n.Children[0], answers)
}

type whileDoElse struct{}

func (whileDoElse) Tick(Tick) Step { return TickChild(0) }

func (whileDoElse) Next(t Tick, r Result) Step {
	const do, otherwise = 1, 2
	switch hasElse := t.Children() > otherwise; {
	case r.Child == 0 && r.Status == Success:
		if hasElse {
			t.HaltChild(otherwise)
		}
		return TickChild(do)
	case r.Child == 0 && r.Status == Failure && hasElse:
		t.HaltChild(do)
		return TickChild(otherwise)
	}
	return Return(r.Status)
}

type precondition struct {
	If   code       `bt:"if" doc:"A script that is asked whenever the child would start"`
	Else In[Status] `bt:"else" default:"FAILURE" doc:"What to return if it does not hold"`
	passOn
}

func (p *precondition) Tick(t Tick) Step {
	if t.ChildRunning(0) || p.If.holds(t) {
		return TickChild(0)
	}
	return Return(p.Else.Get(t))
}

type switcher struct {
	Variable rawPort `bt:"variable" doc:"The value to compare with each case"`
	cases    casePorts
	chosen   Counter `counts:"child"`
	passOn
}

func (s *switcher) Tick(t Tick) Step {
	match := len(s.cases)
	if value := s.Variable.load(t); value.IsSet() {
		for i := range s.cases {
			if candidate := s.cases[i].load(t); candidate.IsSet() && board.Alike(value, candidate, t.m.code.enums) {
				match = i
				break
			}
		}
	}
	if before := s.chosen.Get(t); before != match {
		t.HaltChild(before)
		s.chosen.Set(t, match)
	}
	return TickChild(match)
}

type casePorts []source

func casePort(i int) string { return fmt.Sprint("case_", i+1) }

func (*casePorts) describe(*fieldSpec) {}

func (c *casePorts) bind(b *binder, n *node, _ fieldSpec) {
	for _, port := range n.Node.Def.Ports[1:] {
		*c = append(*c, b.bindSource(n, fieldSpec{Port: port}))
	}
}

// TryCatch runs all but its last child as a [Sequence]. If one fails, it runs the
// last and then fails. With("catch_on_halt", true) also runs the last child, as
// cleanup, if the others are halted after their work has begun.
func TryCatch(children ...*Node) *Node { return tryCatchDef.New(children...) }

var tryCatchDef = explainedAs(why.TryCatch, builtinControl("TryCatch", Shape{Min: 2, Max: -1}, &tryCatch{}, facts.Node{
	Flow: facts.WithRemedy, Ports: facts.Ports{RemedyOnHalt: "catch_on_halt"},
}))

type tryCatch struct {
	CatchOnHalt In[bool] `bt:"catch_on_halt" default:"false" doc:"Run the last child if the others are halted"`

	current Counter `counts:"child"`
	skipped Counter
	_       cleanupWords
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
	if mayCleanUp(n) && len(n.Children) > 0 {
		b.needsExtras = true
		n.catcher = &catcher{
			node:  n,
			idle:  b.newVariable(n, variable{name: "idle", count: 1}, oneRun),
			stage: b.newVariable(n, variable{name: snapshot.CleaningField, count: 1}, untilReset),
		}
		isUrgent := func(n *node) bool { return n.action != nil && n.action.urgent }
		n.catcher.isUrgent = slices.ContainsFunc(b.nodes[n.catcher.branch().Index:n.End], isUrgent)
	}
}
