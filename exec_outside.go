package bough

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bough/bough/internal/board/portable"

	"github.com/bough/bough/internal/handover"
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

	mu       sync.Mutex // guards progress
	progress any        // what was published and is yet to be written
	hasNews  atomic.Bool
	written  any // what was last written of it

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

// Publish gives a job that is under way new outputs, which the next tick writes. They have
// the type of Params, and are copied. Any goroutine may call it, at any rate: later values
// replace earlier ones that no tick has seen.
func (j *Job) Publish(outputs any) {
	portable.Detach(reflect.ValueOf(&outputs).Elem())
	if value := reflect.ValueOf(outputs); value.Kind() == reflect.Pointer && !value.IsNil() {
		own := reflect.New(value.Type().Elem())
		own.Elem().Set(value.Elem())
		portable.Detach(own.Elem())
		outputs = own.Interface()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	earlier, _ := j.progress.(map[string]any)
	if later, ok := outputs.(map[string]any); ok && earlier != nil {
		maps.Copy(earlier, later)
	} else {
		j.progress = outputs
	}
	j.hasNews.Store(true)
	signal(j.wake)
}

func (j *Job) takeProgress() (outputs any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.hasNews.Store(false)
	outputs, j.progress = j.progress, nil
	return outputs
}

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
	ctx = WithPublisher(ctx, job.Publish)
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

// Publish lets a [Task] that is still running write its output ports: ports is its *P, or a copy.
// The next tick writes those that have changed since the last Publish. It does not block.
func Publish(ctx context.Context, ports any) {
	if publish, ok := ctx.Value(publisherKey{}).(func(any)); ok {
		publish(ports)
	}
}

// WithPublisher is for an [Executor] that calls [Work.Run] itself: publish gets what the action gives to [Publish].
func WithPublisher(ctx context.Context, publish func(ports any)) context.Context {
	return context.WithValue(ctx, publisherKey{}, publish)
}

type publisherKey struct{}

type pauseKey struct{}

type pauseState struct {
	mu      sync.Mutex
	paused  bool
	changed chan struct{}
}

func (s *pauseState) set(paused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paused = paused
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// Paused tells a goroutine action whether its instance is paused, with a channel
// that is closed when that changes.
func Paused(ctx context.Context) (paused bool, changed <-chan struct{}) {
	state, ok := ctx.Value(pauseKey{}).(*pauseState)
	if !ok {
		return false, nil
	}
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.changed == nil {
		state.changed = make(chan struct{})
	}
	return state.paused, state.changed
}

var (
	errNoExecutor = errors.New("a Remote action needs WithExecutor")
	errGoexit     = errors.New("the action's goroutine exited without returning")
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
	look     func(*Job)           // set by a tool that plays the executor's part, to finish a job as the engine looks
	putsOff  func(*NodeInfo) bool // set by a host that may be about to halt the tree
	grace    time.Duration
	ctx      context.Context // the parent of goroutine actions' contexts; never cancelled
	wrappers []func(context.Context, *NodeInfo) context.Context
	pause    pauseState

	tree    queue
	current *queue // the tree's, or that of the cleanup being ticked
	ready   []*Job // free to begin, once the listeners have heard the tick
	// haltCause, while it is set, is why actions are being halted.
	haltCause error

	cleaned map[*node]bool // the TryCatch nodes whose cleanup has begun or ended since the last good tick
	spare   []*cleanup     // to be used again
}

// queue is the work of a tree, or of one cleanup, that waits for other work or is waited for.
type queue struct {
	ledger   handover.Ledger
	waiting  []*Job // ticked, and not yet free to begin
	stopping []*Job // halted, and not yet returned
	cleanups []*cleanup
	seen     int // how many of the cleanups have had their chance to begin

	// These are used only by the first rules.
	leftovers []*Job
	starting  []*node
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
	return o.tree.ledger.Empty() && len(o.tree.waiting)+len(o.tree.starting)+len(o.ready)+len(o.cleaned) == 0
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
	if m.isDone(job) {
		m.notePanic(job)
	} else if job.begun {
		q := m.outside.current
		job.claim, job.deadline, job.haltCause = q.ledger.Add(a.lane), m.clock.after(m.outside.grace), m.outside.haltCause
		q.stopping = append(q.stopping, job)
		m.outside.executor.Cancel(job)
	} else if job.cleanup && m.code.firstRules {
		m.outside.current.keepLeftover(job)
	}
}

// hasResult reports whether n is outside work that has returned, though the tree has yet to hear of it.
func (m *Instance) hasResult(n *node) bool {
	if n.action == nil {
		return false
	}
	if n.Node.Def.Work == nil {
		return m.hasStandInResult != nil && m.hasStandInResult(n)
	}
	job := *n.action.currentJob(m)
	return job != nil && m.isDone(job)
}

func (m *Instance) isDone(job *Job) bool {
	if look := m.outside.look; look != nil && job.begun && !job.done.Load() {
		look(job)
	}
	return job.done.Load()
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
	if job.panicked() {
		m.faults = append(m.faults, job.Node.errorOf(job.err))
	}
}

// panicked is asked of a job that is done.
func (j *Job) panicked() bool {
	_, isPanic := j.err.(*PanicError)
	return isPanic && j.fatal
}

// advance takes out the work that has ended, and begins the cleanup whose way that clears.
// With poll, it also ticks the cleanup that had begun before, and takes out work that panicked.
// So a panic that a halt brings about is never taken for that halt's cause. Errors wait in m.faults.
func (q *queue) advance(m *Instance, poll bool) {
	if q.ledger.Empty() {
		return
	}
	stopping := q.stopping[:0]
	for _, job := range q.stopping {
		if m.isDone(job) && (poll || !job.panicked()) {
			q.ledger.Remove(job.claim)
			m.notePanic(job)
		} else {
			stopping = append(stopping, job)
		}
	}
	clear(q.stopping[len(stopping):])
	q.stopping = stopping
	q.advanceCleanups(m, 0, poll)
}

// conclude ends a tick: it reports work that is overdue, and frees the jobs that wait for nothing.
func (q *queue) conclude(m *Instance) {
	q.advance(m, false)
	if m.code.firstRules {
		q.concludeByFirstRules(m)
	}
	for _, job := range q.stopping {
		if m.clock.reached(job.deadline) {
			job.deadline, job.overdue = m.clock.after(m.outside.grace), true
			m.clock.wakeBy(job.deadline)
			m.faults = append(m.faults, job.Node.errorOf(&GraceError{Grace: m.outside.grace}))
		}
	}
	// After an error the tree is about to be halted. Cleanup goes on through that, and through a pause.
	held := m.cleaning == nil && (len(m.faults) > 0 || m.clock.isPaused())
	stillWaiting := q.waiting[:0]
	for _, job := range q.waiting {
		switch a := job.Node.action; {
		case job.withdrawn:
		case held || a.isBlocked(m) || a.isPutOff(m):
			stillWaiting = append(stillWaiting, job)
		default:
			a.catcher.noteWork(m)
			m.outside.ready = append(m.outside.ready, job)
		}
	}
	clear(q.waiting[len(stillWaiting):])
	q.waiting = stillWaiting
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
