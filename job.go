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
	return func(m *Instance) { m.ensureHandover().executor = executor }
}

// WithActionContext lets wrap add to the context of each goroutine action. It is
// called on the ticking goroutine, after the listeners.
func WithActionContext(wrap func(ctx context.Context, action *NodeInfo) context.Context) Option {
	return func(m *Instance) {
		if h := m.ensureHandover(); wrap != nil {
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
	// start is set if the job is a polled action's Start hook.
	start, halt func(Tick)
	cancel      context.CancelFunc

	urgent, cleanup           bool
	begun, withdrawn, overdue bool
	deadline                  moment // once displaced, when its grace ends
	left                      *node  // the outermost parallel node above it that has ended since

	ended   atomic.Bool // claimed by the first Finish or Abort
	done    atomic.Bool // publishes the three below
	outputs any
	err     error
	fatal   bool
}

// Urgent reports whether the job's action is marked with [Node.Urgent].
func (j *Job) Urgent() bool { return j.urgent }

// Cleanup reports whether catch_on_halt started the job. No snapshot holds such a
// job, so an executor that moves an instance elsewhere lets it finish first.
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
	ctx := context.WithValue(m.handover.ctx, pauseKey{}, &m.handover.pause)
	for _, wrap := range m.handover.wrappers {
		ctx = wrap(ctx, job.Node)
	}
	ctx, job.cancel = context.WithCancel(ctx)
	go func(agent any) {
		var err error
		returned := false
		defer func() {
			job.cancel()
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
		job.cancel()
	}
}
