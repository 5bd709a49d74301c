package bough

const urgentAttr = "_urgent"

// Urgent lets an action begin without waiting for displaced actions to return.
// It is for an emergency stop, which must not wait for the drive that it interrupts.
func (n *Node) Urgent() *Node { return n.With(urgentAttr, true) }

// jobCell holds the job of an action's current run. Snapshots leave it out, which
// is why work that was in flight starts again.
type jobCell struct {
	State[*Job]
	urgent bool
}

func (b *binder) newJobCell(n *node) jobCell {
	b.bindFlag(n, urgentAttr)
	b.hasJobs = true
	c := jobCell{urgent: flag(n.Node, urgentAttr)}
	c.allocate(b, n, oneRun)
	return c
}

func (c jobCell) submit(t Tick, job *Job) Status {
	job.Node, job.instance, job.wake, job.urgent = t.n, t.m, t.m.wake, c.urgent
	*c.Of(t) = job
	t.m.handover.waiting = append(t.m.handover.waiting, job)
	return t.m.returned(t.n, Running)
}

// bindWork makes a node an action that works outside the tick.
func (b *binder) bindWork(n *node, ports jobPorts) {
	current := b.newJobCell(n)
	n.mayRun = true
	n.lower = lowerCall(func(m *Instance) Status {
		t := Tick{m, n}
		job := *current.Of(t)
		switch {
		case job == nil:
			return current.submit(t, &Job{Params: ports.read(t)})
		case !job.done.Load():
			return Running
		case job.fatal:
			*current.Of(t) = nil // or the halt that follows would report it too
			t.Abort(job.err)
		}
		if job.outputs != nil {
			ports.write(t, job.outputs, job.err != nil)
		}
		if job.err != nil {
			return m.returned(n, t.Fail(job.err))
		}
		return m.returned(n, Success)
	})
	n.onHalt = func(t Tick) {
		if job := *current.Of(t); job != nil {
			t.m.handover.displace(t.m, job)
		}
	}
}

// afterHandover holds back a polled action, and its hooks, until its Start hook has run.
func (b *binder) afterHandover(n *node, start func(Tick), poll func(*Instance) Status) func(*Instance) Status {
	current := b.newJobCell(n)
	halt, pause := n.onHalt, n.onPause
	n.restarts = true
	n.onHalt = func(t Tick) {
		switch job := *current.Of(t); {
		case job == nil:
		case !job.begun:
			job.halt = halt
			t.m.handover.displace(t.m, job)
		case halt != nil:
			halt(t)
		}
	}
	if pause != nil {
		n.onPause = func(t Tick, paused bool) {
			if job := *current.Of(t); job != nil && job.begun {
				pause(t, paused)
			}
		}
	}
	return func(m *Instance) Status {
		switch job := *current.Of(Tick{m, n}); {
		case job == nil:
			return current.submit(Tick{m, n}, &Job{start: start})
		case !job.begun:
			return Running
		}
		return poll(m)
	}
}
