package bough

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// DefaultGrace is how long a halted action may take to return.
const DefaultGrace = 5 * time.Second

// WithGrace sets how long a halted action may take to return, and cleanup to
// finish, before a tick returns a [*GraceError].
func WithGrace(grace time.Duration) Option {
	return func(m *Instance) { m.ensureHandover().grace = grace }
}

// GraceError says that a halted action has not returned. Actions that are not
// urgent go on waiting for it, and the error comes again after each grace period.
type GraceError struct{ Grace time.Duration }

// Error gives the grace period; the [Error] around it names the action.
func (e *GraceError) Error() string {
	return fmt.Sprintf("the action was halted and has not returned within %v", e.Grace)
}

// handover keeps an action's work from beginning while work that was halted goes on.
type handover struct {
	executor Executor
	grace    time.Duration
	ctx      context.Context // the parent of goroutine actions' contexts; never cancelled
	wrappers []func(context.Context, *NodeInfo) context.Context
	pause    pauseState

	waiting   []*Job // ticked, and not yet free to begin
	ready     []*Job // free to begin, once the listeners have heard the tick
	displaced []*Job // halted and not yet returned, and cleanup
}

func (m *Instance) ensureHandover() *handover {
	if m.handover == nil {
		m.handover = &handover{executor: goroutines{}, grace: DefaultGrace, ctx: context.Background()}
		m.ensureWake()
	}
	return m.handover
}

func (m *Instance) ensureWake() {
	if m.wake == nil {
		m.wake = make(chan struct{}, 1)
	}
}

// displace deals with the job of an action that is halted.
func (h *handover) displace(m *Instance, job *Job) {
	job.withdrawn = true
	switch {
	case m.cleaning > 0 && !job.begun:
		job.cleanup = true
		h.displaced = append(h.displaced, job)
	case job.done.Load():
		m.notePanic(job)
	case job.begun:
		job.deadline = m.clock.after(h.grace)
		h.displaced = append(h.displaced, job)
		h.executor.Cancel(job)
	}
}

// notePanic reports a halted job that panicked. Its result does not count, but a
// panic is no result: the device may never have been stopped.
func (m *Instance) notePanic(job *Job) {
	if _, panicked := job.err.(*PanicError); panicked && job.fatal {
		m.faults = append(m.faults, job.Node.errorOf(job.err))
	}
}

// advance decides which jobs may begin. Errors wait in m.faults.
func (h *handover) advance(m *Instance) {
	if len(h.displaced) > 0 {
		h.forgetReturned(m)
		h.beginCleanup(m)
		h.enforceGrace(m)
	}
	h.waiting = slices.DeleteFunc(h.waiting, func(job *Job) bool {
		if job.withdrawn {
			return true
		}
		if len(m.faults) > 0 || m.clock.isPaused() || !job.urgent && slices.ContainsFunc(h.displaced, job.waitsFor) {
			return false
		}
		h.begin(m, job)
		return true
	})
}

func (h *handover) forgetReturned(m *Instance) {
	h.displaced = slices.DeleteFunc(h.displaced, func(job *Job) bool {
		switch {
		case !job.done.Load():
			return false
		case job.cleanup && job.fatal:
			m.faults = append(m.faults, job.Node.errorOf(job.err))
		default:
			m.notePanic(job)
		}
		return true
	})
}

// beginCleanup begins cleanup in the order that it was asked for.
func (h *handover) beginCleanup(m *Instance) {
	for i := 0; i < len(h.displaced); i++ {
		job := h.displaced[i]
		blocks := func(other *Job) bool { return other.begun && job.waitsFor(other) }
		if job.begun || !job.urgent && slices.ContainsFunc(h.displaced, blocks) {
			continue
		}
		job.deadline = m.clock.after(h.grace)
		h.begin(m, job)
		if job.start != nil {
			h.displaced = slices.Delete(h.displaced, i, i+1)
			i--
		}
	}
}

func (h *handover) enforceGrace(m *Instance) {
	for _, job := range h.displaced {
		if !job.begun || !m.clock.reached(job.deadline) || slices.Contains(h.ready, job) {
			continue
		}
		if job.cleanup {
			job.cleanup = false
			h.executor.Cancel(job)
		}
		job.deadline, job.overdue = m.clock.after(h.grace), true
		m.clock.wakeBy(job.deadline)
		m.faults = append(m.faults, job.Node.errorOf(&GraceError{h.grace}))
	}
}

// begin runs a Start hook at once, and readies any other job for launch.
func (h *handover) begin(m *Instance, job *Job) {
	switch {
	case job.start == nil:
		job.begun = job.cleanup
		h.ready = append(h.ready, job)
	case job.cleanup:
		job.begun = true
		faults := job.startAndHalt()
		m.faults = append(m.faults, faults...)
	default:
		job.begun = true
		m.protect(job.Node, job.start)
		m.clock.wakeBy(0)
	}
}

// startAndHalt runs the hooks of a cleanup that nothing will poll, and returns their errors.
func (j *Job) startAndHalt() (faults Errors) {
	m := j.instance // after a Swap, one that holds the old tree's state
	m.protect(j.Node, j.start)
	if j.halt != nil {
		m.protect(j.Node, j.halt)
	}
	m.forgetAllButJob(j.Node)
	faults, m.faults = m.faults, nil
	return faults
}

// forgetAllButJob clears what a cleanup's hooks left, though the node may be waiting to run again.
func (m *Instance) forgetAllButJob(n *node) {
	m.clearWords(n.scratch)
	for _, cell := range n.cells[:len(n.cells)-1] {
		m.cells[cell].reset()
	}
}

func (h *handover) launch() {
	for _, job := range h.ready {
		if !job.withdrawn || job.cleanup {
			h.start(job)
		}
	}
	clear(h.ready)
	h.ready = h.ready[:0]
}

// start makes a panic in the executor, or in a context's wrapper, the job's own.
func (h *handover) start(job *Job) {
	defer func() {
		if cause := recover(); cause != nil {
			job.Abort(newPanicError(cause))
		}
	}()
	job.begun = true
	h.executor.Start(job)
}

// waitsFor is false only if the two are on different branches of a parallel node
// that has been running ever since the other was halted.
func (j *Job) waitsFor(other *Job) bool {
	if j.Node.program != other.Node.program {
		return true
	}
	common := j.Node
	for !common.Contains(other.Node) {
		common = common.Parent
	}
	return !common.isParallel() || other.left != nil && other.left.Contains(common)
}

func (h *handover) parallelEnded(n *node) {
	for _, job := range h.displaced {
		if job.Node.program == n.program && n.Contains(job.Node) && (job.left == nil || n.Contains(job.left)) {
			job.left = n
		}
	}
}
