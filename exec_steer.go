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

// MaxRounds is how often control nodes may go back to a child in one tick. After that,
// each that tries to returns Running instead, and goes on from there in the next tick.
const MaxRounds = 10_000

// control is the engine's side of a Controller.
type control struct {
	impl Controller
	// words is the first of two: the census, and the child that is put off to the next tick, plus one.
	words int32
	// loops is false for a node that tries each child at most once in a run, in whatever order.
	loops bool
	// The attempts of the actions beneath it.
	firstAttempt, endAttempt int
}

// census counts a Controller's running children, so that ending a wide node need not
// look at each. A child is left out while it is ticked, and a flag says that it was running.
type census int64

const (
	resumingChild census = 1
	runningChild  census = 2
)

func (c *control) census(m *Instance) *census { return (*census)(&m.words[c.words]) }
func (c *control) putOff(m *Instance) *int64  { return &m.words[c.words+1] }

func (c *census) anyRunning() bool { return *c >= runningChild }
func (c *census) add()             { *c += runningChild }
func (c *census) remove()          { *c -= runningChild }
func (c *census) clear()           { *c = 0 }

// resume takes out a running child that is about to be ticked.
func (c *census) resume() { *c += resumingChild - runningChild }

// hear notes what a child returned, and reports whether it had been running.
func (c *census) hear(status Status) (resumed bool) {
	resumed = *c&resumingChild != 0
	*c &^= resumingChild
	if status == Running {
		c.add()
	}
	return resumed
}

// junction is a Controller's node in one lowering: where each of its steps leads.
type junction struct {
	control
	node     *node
	exits    exits
	branches []branch
}

// branch is a child, with all that ticking it needs close at hand.
type branch struct {
	place         int32
	start, resume label
	marks         marks
}

// A junction is called with a child's index and status, or with this when the node itself is ticked.
const entering = -1

// steer asks the Controller for its next step, and says where that leads.
func (j *junction) steer(m *Instance, child int, status Status) label {
	var step Step
	census := j.census(m)
	if child != entering {
		step = j.impl.Next(Tick{m, j.node}, Result{child, status, census.hear(status)})
	} else if putOff := j.putOff(m); *putOff == 0 {
		step = j.impl.Tick(Tick{m, j.node})
	} else {
		step = TickChild(int(*putOff - 1))
		*putOff = 0
	}
	next := int(step - stepFirstChild)
	switch {
	case uint(next) >= uint(len(j.branches)):
		return j.leave(m, step)
	case next <= child && j.loops:
		if m.rounds == MaxRounds {
			return j.yield(m, next)
		}
		j.beginRound(m)
	}
	b := &j.branches[next]
	if !b.marks.has(m.words[b.place]) {
		return b.start
	}
	census.resume()
	return b.resume
}

func (j *junction) beginRound(m *Instance) {
	m.rounds++
	if !m.IsRunning(j.node) {
		return
	}
	// What began in the last round says nothing of the rivals that this one starts anew.
	for i := j.firstAttempt; i < j.endAttempt; i++ {
		if j.node.Contains(m.code.attemptedUnder[i]) {
			m.attempts()[i] = 0
		}
	}
}

// yield ends the node's tick, and leaves a child for the next.
func (j *junction) yield(m *Instance, child int) label {
	*j.putOff(m) = int64(child + 1)
	Tick{m, j.node}.TickAfter(0)
	return j.leave(m, Return(Running))
}

// leave ends the node's tick with the status that a step gives.
func (j *junction) leave(m *Instance, step Step) label {
	n := j.node
	switch {
	case step == Step(Running):
		m.returned(n, Running)
	case step < Step(Success) || step > Step(Skipped):
		Tick{m, n}.Abort(fmt.Errorf("its step is neither a status nor one of its %d children", len(n.Children)))
	case j.census(m).anyRunning():
		j.finishOverChildren(m, Status(step))
	default:
		m.move(n, Status(step))
	}
	return j.exits[step]
}

// finishOverChildren ends a node some of whose children still run.
func (j *junction) finishOverChildren(m *Instance, status Status) {
	faults, reason := m.faultCount(), m.takeReason()
	j.haltChildren(m, j.node)
	if j.node.fork != nil {
		m.outside.current.ledger.End(j.node.fork) // now, so that the cleanup of one lane waits for the others
	}
	m.afterHalts(faults)
	Tick{m, j.node}.Fail(reason) // it belongs to the node's Finish, which now follows the halts
	m.move(j.node, status)
}

func (c *control) haltChildren(m *Instance, n *node) {
	census := c.census(m)
	for _, child := range n.Children {
		if !census.anyRunning() {
			return
		}
		if m.IsRunning(child) {
			census.remove()
			m.halt(child)
		}
	}
}
