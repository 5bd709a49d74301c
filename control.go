package bough

import "fmt"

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

const (
	// stepLeave ends the run of a catch_on_halt branch.
	stepLeave      = Step(Skipped + 1)
	stepFirstChild = stepLeave + 1
)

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
		t.m.words[t.n.control.active]--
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
	def.bind = func(b *binder, n *node) { b.bindControl(n, template) }
	return def
}

// control is the engine's side of a Controller.
type control struct {
	impl       Controller
	concurrent bool
	active     int32 // the word that counts running children
	resumed    int32 // the word that is 1 while a child that was running is ticked
}

func (b *binder) bindControl(n *node, t template) {
	c := &control{impl: t.bind(b, n).(Controller), concurrent: n.Node.Def.Shape.Concurrent}
	c.active, c.resumed = b.newWords(1), b.newWords(1)
	n.scratch = append(n.scratch, c.active, c.resumed)
	n.control, n.lower, n.mayRun, n.maySkip = c, c.lower, true, true
	if hook, ok := c.impl.(controlHalter); ok {
		n.onHalt = hook.Halt
	}
	if len(n.cells) > 0 {
		b.fail(n, "a control node keeps its state in a Counter, Marks or Timer, not in a State")
	}
}

func (c *control) lower(l *lowering, n *node, k exits) label {
	steps := make([]label, int(stepFirstChild)+len(n.Children))
	copy(steps, k[:])
	l.steps[n] = steps
	next := func(m *Instance, outcome int64) label {
		r := Result{Child: int(outcome >> 3), Status: Status(outcome & 7)}
		c.count(m, &r)
		return steps[c.take(m, n, c.impl.Next(Tick{m, n}, r))]
	}
	for i, child := range n.Children {
		var results exits
		for status := Success; status <= Skipped; status++ {
			if (status != Running || child.mayRun) && (status != Skipped || child.maySkip) {
				results[status] = l.jump(n, int64(i)<<3|int64(status), next)
			}
		}
		steps[TickChild(i)] = l.enter(child, results)
	}
	return l.jump(n, 0, func(m *Instance, _ int64) label {
		return steps[c.take(m, n, c.impl.Tick(Tick{m, n}))]
	})
}

// count keeps the number of running children, so that ending a wide node need not look at each.
func (c *control) count(m *Instance, r *Result) {
	if r.Resumed = m.words[c.resumed] != 0; r.Resumed {
		m.words[c.resumed] = 0
		m.words[c.active]--
	}
	if r.Status == Running {
		m.words[c.active]++
	}
}

// take does the engine's part of a step.
func (c *control) take(m *Instance, n *node, step Step) Step {
	switch child := int(step - stepFirstChild); {
	case 0 <= child && child < len(n.Children):
		if m.IsRunning(n.Children[child]) {
			m.words[c.resumed] = 1
		}
	case step == Step(Running):
		m.returned(n, Running)
	case Step(Success) <= step && step <= Step(Skipped):
		if m.words[c.active] > 0 {
			faults := m.faultCount()
			c.haltChildren(m, n)
			m.abortOnFaultsSince(faults)
		}
		m.move(n, Status(step))
	case step != stepLeave:
		Tick{m, n}.Abort(fmt.Errorf("its step is neither a status nor one of its %d children", len(n.Children)))
	}
	return step
}

func (c *control) haltChildren(m *Instance, n *node) {
	for _, child := range n.Children {
		if m.words[c.active] <= 0 {
			return
		}
		if m.IsRunning(child) {
			m.words[c.active]--
			m.halt(child)
		}
	}
}
