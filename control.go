package bough

import "github.com/bough/bough/internal/analysis/facts"

// Controller is a control node or decorator written in Go. It does not call its
// children: it tells the engine which to tick next, so that a tick can be saved,
// explored and traced inside it too.
//
// When it returns anything but Running, the engine halts the children that still
// run and clears its state. It may also have a hook, Halt(t Tick), which runs
// after its children are halted.
type Controller interface {
	// Tick is called when the node is ticked.
	Tick(t Tick) Step
	// Next is called with the result of each child that it asked for.
	Next(t Tick, r Result) Step
}

// Result is what came of ticking a child.
type Result struct {
	Child   int
	Status  Status
	Resumed bool // the child was running before this tick of it
}

// Step is a [Controller]'s next move: [TickChild] or [Return].
type Step int

// The steps below this one are statuses.
const stepFirstChild = Step(Skipped + 1)

// TickChild ticks child i, counted from 0.
func TickChild(i int) Step {
	if i < 0 {
		return -1
	}
	return stepFirstChild + Step(i)
}

// Return ends the node's tick with a status.
func Return(status Status) Step {
	if !status.valid() {
		return 0
	}
	return Step(status)
}

// Children returns how many children the node has.
func (t Tick) Children() int { return len(t.n.Children) }

// ChildRunning reports whether child i is running.
func (t Tick) ChildRunning(i int) bool { return t.m.IsRunning(t.n.Children[i]) }

// HaltChild halts child i if it is running, and releases it.
func (t Tick) HaltChild(i int) {
	child := t.n.Children[i]
	if t.m.IsRunning(child) {
		t.n.control.census(t.m).remove()
		t.m.haltBeneath(child.place, t.n)
	}
	t.m.clearWords(child.held)
}

// Control declares a control node from a struct. Its [In], [Out], [Counter], [Marks]
// and [Timer] fields are filled in, on a copy for each place in a tree. Give
// the node its children with [Node.Over].
func Control(id string, shape Shape, impl Controller) *Node {
	return controlDef(id, KindControl, shape, impl).New()
}

// Decorator declares a [Control] node with one child.
func Decorator(id string, impl Controller) *Node {
	return controlDef(id, KindDecorator, oneChild, impl).New()
}

type controlHalter interface{ Halt(Tick) }

func controlDef(id string, kind Kind, shape Shape, impl Controller) *Def {
	def := &Def{ID: id, Kind: kind, Shape: shape}
	template := declare(def, impl)
	checkHook[controlHalter](def, impl)
	def.bindWith(func(b *binder, n *node) { b.bindControl(n, template) })
	return def
}

func (b *binder) bindControl(n *node, t template) {
	c := &control{impl: t.bind(b, n).(Controller), words: b.newWords(1), loops: n.Node.Def.Facts.Flow != facts.OwnChoice}
	b.newVariable(n, variable{name: "@next", count: 1}, oneRun) // the second of c.words
	n.scratch = append(n.scratch, c.words)
	n.control, n.mayRun, n.maySkip = c, true, true
	b.recipeOf(n).lower = c.lower
	if hook, ok := c.impl.(controlHalter); ok {
		n.onHalt = hook.Halt
	}
	if len(n.cells) > 0 {
		b.fail(n, "a control node keeps its state in a Counter, Marks or Timer, not in a State")
	}
}

// lower sends each result of each child back to the Controller.
func (c *control) lower(l *lowering, n *node, out exits) label {
	j := &junction{control: *c, node: n, exits: out, branches: make([]branch, len(n.Children))}
	l.junctions[n] = j
	for i, child := range n.Children {
		var results exits
		for status := Success; status <= Skipped; status++ {
			if status == Running && !child.mayRun || status == Skipped && !child.maySkip {
				continue
			}
			results[status] = l.add(op{code: opSteer, node: n, junction: j, child: int32(i), status: status})
			if n.catcher != nil && child == n.catcher.branch() {
				// As cleanup it runs by itself, and its result is for no one.
				results[status] = l.inRange(n, n.catcher.stage, only(cleanupBegun), l.ends[status], results[status])
			}
		}
		start, resume := l.waysInto(child, results)
		j.branches[i] = branch{child.place, start, resume, child.marks}
	}
	return l.add(op{code: opSteer, node: n, junction: j, child: entering})
}
