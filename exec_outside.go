package bough

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/bough/bough/internal/handover"
)

// DefaultGrace is how long a halted action may take to return.
const DefaultGrace = 5 * time.Second

// WithGrace sets how long a halted action may take to return, and cleanup to
// finish, before a tick returns a [*GraceError].
func WithGrace(grace time.Duration) Option {
	return func(m *Instance) { m.ensureOutside().grace = grace }
}

// GraceError says that a halted action has not returned. Actions that are not
// urgent go on waiting for it, and the error comes again after each grace period.
// It also says that cleanup took too long, and has been halted.
type GraceError struct {
	Grace   time.Duration
	cleanup bool
}

// Error gives the grace period; the [Error] around it names the action.
func (e *GraceError) Error() string {
	if e.cleanup {
		return fmt.Sprintf("the cleanup has not finished within %v", e.Grace)
	}
	return fmt.Sprintf("the action was halted and has not returned within %v", e.Grace)
}

// outside is all that an instance has going on outside its tree's ticks.
type outside struct {
	executor Executor
	grace    time.Duration
	ctx      context.Context // the parent of goroutine actions' contexts; never cancelled
	wrappers []func(context.Context, *NodeInfo) context.Context
	pause    pauseState

	tree    queue
	current *queue // the tree's, or that of the cleanup being ticked
	ready   []*Job // free to begin, once the listeners have heard the tick
	// haltCause, while it is set, is why actions are being halted.
	haltCause error

	cleaned []*node    // the TryCatch nodes whose cleanup has begun or ended since the last good tick
	spare   []*cleanup // to be used again
}

// queue is the work of a tree, or of one cleanup, that waits for other work or is waited for.
type queue struct {
	ledger   handover.Ledger
	waiting  []*Job // ticked, and not yet free to begin
	stopping []*Job // halted, and not yet returned
	cleanups []*cleanup
	seen     int // how many of the cleanups have had their chance to begin
}

// displaced is what a halted job and a cleanup have in common.
type displaced struct {
	claim    handover.Claim
	deadline moment // when its grace ends
	overdue  bool
}

func (m *Instance) ensureOutside() *outside {
	if m.outside == nil {
		m.outside = &outside{executor: goroutines{}, grace: DefaultGrace, ctx: context.Background()}
		m.outside.current = &m.outside.tree
		m.wake = make(chan struct{}, 1)
	}
	return m.outside
}

func (m *Instance) isSettled() bool { return m.outside == nil || m.outside.tree.ledger.Empty() }

// isIdle reports whether the end of a tick has nothing to do.
func (o *outside) isIdle() bool {
	return o.tree.ledger.Empty() && len(o.tree.waiting)+len(o.ready)+len(o.cleaned) == 0
}

// currentJob returns where an action keeps the job of its current run.
func (a *action) currentJob(m *Instance) **Job { return &m.cells[a.jobCell].(*cellOf[*Job]).held }

// submit queues the job of an action that has just started.
func (a *action) submit(m *Instance, params any) {
	job := &Job{Node: a.node, Params: params, instance: m, wake: m.wake, cleanup: m.cleaning != nil}
	*a.currentJob(m) = job
	m.outside.current.waiting = append(m.outside.current.waiting, job)
}

// withdraw is the halt of an action that works outside the tick.
func (a *action) withdraw(t Tick) {
	m, job := t.m, *a.currentJob(t.m)
	if job == nil {
		return
	}
	job.withdrawn = true
	if job.done.Load() {
		m.notePanic(job)
	} else if job.begun {
		q := m.outside.current
		job.claim, job.deadline, job.haltCause = q.ledger.Add(a.lane), m.clock.after(m.outside.grace), m.outside.haltCause
		q.stopping = append(q.stopping, job)
		m.outside.executor.Cancel(job)
	}
}

// hasResult reports whether n is outside work that has returned, though the tree has yet to hear of it.
func (m *Instance) hasResult(n *node) bool {
	if n.action == nil || n.action.role != handover.Outside {
		return false
	}
	job := *n.action.currentJob(m)
	return job != nil && job.done.Load()
}

// because runs halt, and gives its cause to the contexts that it cancels.
func (m *Instance) because(cause error, halt func()) {
	if m.extras != nil && m.outside != nil {
		m.outside.haltCause = cause
		defer func() { m.outside.haltCause = nil }()
	}
	halt()
}

// notePanic reports a halted job that panicked. Its result does not count, but a
// panic is no result: the device may never have been stopped.
func (m *Instance) notePanic(job *Job) {
	if _, panicked := job.err.(*PanicError); panicked && job.fatal {
		m.faults = append(m.faults, job.Node.errorOf(job.err))
	}
}

// advance takes out the work that has ended, and begins the cleanup whose way that clears.
// With poll, it also ticks the cleanup that had begun before. Errors wait in m.faults.
func (q *queue) advance(m *Instance, poll bool) {
	if q.ledger.Empty() {
		return
	}
	q.stopping = slices.DeleteFunc(q.stopping, func(job *Job) bool {
		if !job.done.Load() {
			return false
		}
		q.ledger.Remove(job.claim)
		m.notePanic(job)
		return true
	})
	q.advanceCleanups(m, 0, poll)
}

// conclude ends a tick: it reports work that is overdue, and frees the jobs that wait for nothing.
func (q *queue) conclude(m *Instance) {
	q.advance(m, false)
	for _, job := range q.stopping {
		if m.clock.reached(job.deadline) {
			job.deadline, job.overdue = m.clock.after(m.outside.grace), true
			m.clock.wakeBy(job.deadline)
			m.faults = append(m.faults, job.Node.errorOf(&GraceError{Grace: m.outside.grace}))
		}
	}
	// After an error the tree is about to be halted. Cleanup goes on through that, and through a pause.
	held := m.cleaning == nil && (len(m.faults) > 0 || m.clock.isPaused())
	q.waiting = slices.DeleteFunc(q.waiting, func(job *Job) bool {
		if job.withdrawn {
			return true
		}
		a := job.Node.action
		if held || a.isBlocked(m) {
			return false
		}
		a.catcher.noteWork(m)
		m.outside.ready = append(m.outside.ready, job)
		return true
	})
}

func (o *outside) launch() {
	for _, job := range o.ready {
		if !job.withdrawn {
			o.start(job)
		}
	}
	clear(o.ready)
	o.ready = o.ready[:0]
}

// start makes a panic in the executor, or in a context's wrapper, the job's own.
func (o *outside) start(job *Job) {
	defer func() {
		if cause := recover(); cause != nil {
			job.Abort(newPanicError(cause))
		}
	}()
	job.begun = true
	o.executor.Start(job)
}
