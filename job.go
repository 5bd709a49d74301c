package bough

import (
	"context"
	"sync/atomic"
)

// Executor does the work of actions outside the tick: by default on a goroutine
// for each, but as well in another process or on another machine. The engine
// calls it on the ticking goroutine, in handover order, so it must not block.
type Executor interface {
	// Start begins a job. The executor calls Finish or Abort on it, once.
	Start(job *Job)
	// Cancel asks a job to stop. The next action waits until it has finished.
	Cancel(job *Job)
}

// WithExecutor has executor run the instance's [Go], [Task] and [Remote] actions.
func WithExecutor(executor Executor) Option {
	if executor == nil {
		executor = goroutines{}
	}
	return func(m *Instance) { m.ensureOutside().executor = executor }
}

// WithActionContext lets wrap add to the context of each goroutine action. It is
// called on the ticking goroutine, after the listeners.
func WithActionContext(wrap func(ctx context.Context, action *NodeInfo) context.Context) Option {
	return func(m *Instance) {
		if h := m.ensureOutside(); wrap != nil {
			h.wrappers = append(h.wrappers, wrap)
		}
	}
}

// Job is one run of an action outside the tick.
type Job struct {
	Node *NodeInfo
	// Params holds the inputs: a [Task]'s *P, a [Remote]'s map[string]any, or nil.
	Params any

	instance *Instance
	wake     chan struct{}
	cancel   context.CancelCauseFunc

	cleanup, begun, withdrawn bool
	haltCause                 error
	displaced

	ended   atomic.Bool // claimed by the first Finish or Abort
	done    atomic.Bool // publishes the three below
	outputs any
	err     error
	fatal   bool
}

// Urgent reports whether the job's action is marked with [Node.Urgent].
func (j *Job) Urgent() bool { return j.Node.action.urgent }

// Cleanup reports whether the job is a step of the cleanup that catch_on_halt started.
func (j *Job) Cleanup() bool { return j.cleanup }

// Finish ends the job: its action succeeds if err is nil, and else fails. The
// outputs have the type of Params, or are nil. Any goroutine may call it.
func (j *Job) Finish(outputs any, err error) { j.end(outputs, err, false) }

// Abort ends the job with an error that is no failure: the next tick returns it.
func (j *Job) Abort(err error) { j.end(nil, err, true) }

func (j *Job) end(outputs any, err error, fatal bool) {
	if j.ended.CompareAndSwap(false, true) {
		j.outputs, j.err, j.fatal = outputs, err, fatal
		j.done.Store(true)
		signal(j.wake)
	}
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// goroutines is the default Executor.
type goroutines struct{}

func (goroutines) Start(job *Job) {
	m, work := job.instance, job.Node.Node.Def.Work
	if work.Run == nil {
		job.Abort(errNoExecutor)
		return
	}
	ctx := context.WithValue(m.outside.ctx, pauseKey{}, &m.outside.pause)
	for _, wrap := range m.outside.wrappers {
		ctx = wrap(ctx, job.Node)
	}
	ctx, job.cancel = context.WithCancelCause(ctx)
	go func(agent any) {
		var err error
		returned := false
		defer func() {
			job.cancel(nil)
			if returned {
				job.Finish(job.Params, err)
			} else if cause := recover(); cause != nil {
				job.Abort(newPanicError(cause))
			} else {
				job.Abort(errGoexit)
			}
		}()
		err = work.Run(ctx, agent, job.Params)
		returned = true
	}(m.agent)
}

func (goroutines) Cancel(job *Job) {
	if job.cancel != nil {
		job.cancel(job.haltCause)
	}
}
