package bough

import "fmt"

// control is the engine's side of a Controller.
type control struct {
	impl Controller
	// census is a word that counts running children, so that ending a wide node need not look at each.
	census int32
}

// A running child leaves the census while it is ticked, and wasRunning stands in for it.
const wasRunning, oneRunning = 1, 2

func (b *binder) bindControl(n *node, t template) {
	c := &control{impl: t.bind(b, n).(Controller), census: b.newWords(1)}
	n.scratch = append(n.scratch, c.census)
	n.control, n.lower, n.mayRun, n.maySkip = c, c.lower, true, true
	if hook, ok := c.impl.(controlHalter); ok {
		n.onHalt = hook.Halt
	}
	if len(n.cells) > 0 {
		b.fail(n, "a control node keeps its state in a Counter, Marks or Timer, not in a State")
	}
}

// junction is a control node in one lowering: where each of its steps leads.
type junction struct {
	impl     Controller
	node     *node
	census   int32
	exits    exits
	branches []branch
}

// branch is a child, with all that ticking it needs close at hand.
type branch struct {
	place         int32
	start, resume label
	mark, size    int64
}

// A junction is called with a child's index and status, or with this when the node itself is ticked.
const entering = -1

func (c *control) lower(l *lowering, n *node, k exits) label {
	j := &junction{impl: c.impl, node: n, census: c.census, exits: k, branches: make([]branch, len(n.Children))}
	l.junctions[n] = j
	for i, child := range n.Children {
		var results exits
		for status := Success; status <= Skipped; status++ {
			if (status != Running || child.mayRun) && (status != Skipped || child.maySkip) {
				results[status] = l.add(op{code: opSteer, node: n, junction: j, from: int64(i), len: int64(status)})
			}
		}
		start, resume := l.startOrResume(child, results)
		j.branches[i] = branch{child.place, start, resume, child.mark, child.size}
	}
	return l.add(op{code: opSteer, node: n, junction: j, from: entering})
}

// likely guesses where steer leads: to the next child, or out with this one's status.
func (j *junction) likely(child int, status Status) [3]label {
	if child == entering {
		status = Running
	}
	if child+1 == len(j.branches) {
		return [3]label{j.exits[status], j.exits[Running], j.exits[Success]}
	}
	return [3]label{j.branches[child+1].resume, j.branches[child+1].start, j.exits[status]}
}

// steer asks the Controller for its next step, and says where that leads.
func (j *junction) steer(m *Instance, child int, status Status) label {
	var step Step
	census := &m.words[j.census]
	if child == entering {
		step = j.impl.Tick(Tick{m, j.node})
	} else {
		resumed := *census&wasRunning != 0
		if *census &^= wasRunning; status == Running {
			*census += oneRunning
		}
		step = j.impl.Next(Tick{m, j.node}, Result{child, status, resumed})
	}
	if next := uint(step - stepFirstChild); next < uint(len(j.branches)) {
		b := &j.branches[next]
		if uint64(m.words[b.place]-b.mark) >= uint64(b.size) {
			return b.start
		}
		*census += wasRunning - oneRunning
		return b.resume
	}
	if step == Step(Running) {
		m.returned(j.node, Running)
		return j.exits[Running]
	}
	return j.finish(m, step)
}

func (j *junction) finish(m *Instance, step Step) label {
	n := j.node
	if step == stepLeave {
		return anyEnd
	}
	if step < Step(Success) || step > Step(Skipped) {
		Tick{m, n}.Abort(fmt.Errorf("its step is neither a status nor one of its %d children", len(n.Children)))
	}
	if m.words[j.census] >= oneRunning {
		faults, reason := m.faultCount(), m.takeReason()
		n.control.haltChildren(m, n)
		m.abortOnFaultsSince(faults)
		Tick{m, n}.Fail(reason) // it belongs to the node's Finish, which now follows the halts
	}
	m.move(n, Status(step))
	return j.exits[step]
}

func (c *control) haltChildren(m *Instance, n *node) {
	for _, child := range n.Children {
		if m.words[c.census] < oneRunning {
			return
		}
		if m.IsRunning(child) {
			m.words[c.census] -= oneRunning
			m.halt(child)
		}
	}
}
