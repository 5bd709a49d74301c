package bridge

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"sync"
	"time"

	"github.com/bough/bough"
)

// Config describes a run. Every duration but Period must be positive.
type Config struct {
	// Command is run by the system's shell. If it is empty there is no program.
	Command string
	// Stderr is given the program's standard error, and must not block. If bough is
	// killed, the rest goes straight to LastStderr.
	Stderr     io.Writer
	LastStderr *os.File
	// Compile makes the tree, given the leaves that the program declares.
	Compile func(leaves []*bough.Node) (*bough.Tree[*Session], error)
	// Options are added to the instance's, and Sensors may be nil.
	Options []bough.Option
	Sensors Sensors
	// Begin is called before the first tick, if there is to be one.
	Begin func() error
	// Report hears each trace, once it is saved, and must not block. An error from it ends the run.
	Report func(*bough.Trace) error
	// State names a file to save the run in and to resume it from; it may be empty.
	State string
	// StartOver keeps only the entries and the lasting state of that file.
	StartOver bool
	// Watch, unless it is nil, is called before the first tick. It may pause the run through the
	// operator, and use the operator's other commands if Operated is set.
	Watch    func(*bough.Instance, Operator)
	Operated bool
	// Note tells the user of a resumed run, or of a wait.
	Note func(text string)
	// Kill ends the program at once when it is closed.
	Kill <-chan struct{}

	Period, Grace, StartTimeout, CheckTimeout time.Duration
}

// ErrInterrupted says that the context ended the run, and every action has returned.
var ErrInterrupted = errors.New("interrupted")

var errKilled = faultf("was killed without waiting for its actions to halt")

// Session is one run, and the agent of its tree.
type Session struct {
	Config
	peer     *peer      // nil if there is no program
	state    *stateFile // nil if the run is neither saved nor operated
	declared *message
	over     chan struct{} // closed when the run has ended
	runner   *bough.Runner
	pong     chan struct{}

	// These belong to the ticking goroutine.
	instance  *bough.Instance
	callLimit *time.Timer
	admitted  map[*bough.NodeInfo]bool // actions that the engine counts as begun, and that have yet to be sent
	overdue   <-chan *message          // the result of an instant action that came too late

	mu       sync.Mutex
	lastID   int64
	calls    map[int64]chan *message
	jobs     map[int64]*bough.Job
	wanted   map[*bough.Job]int64 // neither finished nor halted
	inside   map[*bough.Job]context.CancelFunc
	batch    *batch
	progress progress

	pausing bool // a pause waits for an action to end; only the ticking goroutine writes it

	lateReadings values // of the sensors, while a reload waits for the halt

	cause  error        // why the run is to end
	fault  error        // the first thing that went wrong
	gone   error        // why the program cannot be asked any more
	held   []*bough.Job // started since cause was set
	halted bool         // no more ticks will come
	killed bool
}

// Run starts the program, and ticks the tree until it finishes, meets an error, or
// ctx is done. None of the program's processes is left when it returns.
func Run(ctx context.Context, config Config) (status bough.Status, err error) {
	s := &Session{
		Config: config, pong: make(chan struct{}, 1), callLimit: time.NewTimer(config.CheckTimeout),
		calls: map[int64]chan *message{}, jobs: map[int64]*bough.Job{}, wanted: map[*bough.Job]int64{},
		inside: map[*bough.Job]context.CancelFunc{}, admitted: map[*bough.NodeInfo]bool{},
		declared: new(message), over: make(chan struct{}),
	}
	if s.State != "" {
		if s.state, err = openState(ctx, s.State, 2*patience+s.Grace, s.Note); err != nil {
			return 0, err
		}
		defer s.state.close()
	} else if s.Operated {
		s.state = &stateFile{note: s.Note, savedRun: newSavedRun()}
	}
	if s.Command != "" {
		child, err := startProcess(&s.Config, s.state.heldLock())
		if err != nil {
			return 0, err
		}
		s.peer = newPeer(child)
	}
	defer close(s.over)
	go s.killOnDemand()
	if s.peer != nil {
		defer s.peer.close(s.Grace)
	}

	if err := s.prepare(ctx); err != nil {
		return 0, err
	}
	if status := s.state.outcome(); status != bough.Running {
		return status, s.finishCleanup(ctx)
	}
	if err := s.Begin(); err != nil {
		return 0, err
	}
	if err := s.meetOperator(); err != nil {
		return 0, err
	}
	return s.run(ctx)
}

// finishCleanup does what a run left undone if it was killed after its tree had finished.
func (s *Session) finishCleanup(ctx context.Context) error {
	s.halted = true
	s.serve()
	return s.conclude(s.instance.Wait(context.WithoutCancel(ctx)))
}

func (s *Session) killOnDemand() {
	select {
	case <-s.Kill:
	case <-s.over:
		return
	}
	s.mu.Lock()
	s.fault = errAbandoned
	if s.peer != nil {
		s.fault = errKilled
	}
	s.abandonInside()
	s.mu.Unlock()
	if s.peer != nil {
		s.peer.kill()
	}
}

// prepare makes the instance and its runner.
func (s *Session) prepare(ctx context.Context) (err error) {
	if s.peer != nil {
		if s.declared, err = s.peer.declaration(ctx, s.StartTimeout); err != nil {
			return err
		}
	}
	tree, err := s.compile()
	if err != nil {
		return err
	}
	options := []bough.Option{bough.WithExecutor(executor{s}), bough.WithGrace(s.Grace), bough.WithListener(s.listen)}
	s.instance = tree.New(s, append(options, s.Options...)...)
	s.instance.Internals().PutOffWith(s.putsOff)
	s.runner = bough.NewRunner(s.instance)

	entries := values{}
	if s.Sensors != nil {
		readings, err := s.Sensors.Connect(ctx, s.instance, s.runner.Wake, s.takeReading)
		if ctx.Err() != nil {
			return ErrInterrupted
		} else if err != nil {
			return err
		}
		maps.Copy(entries, readings)
	}
	maps.Copy(entries, s.declared.Entries)
	return s.state.begin(s.instance, entries, s.StartOver)
}

func (s *Session) compile() (*bough.Tree[*Session], error) {
	tree, err := s.Compile(leaves(s.declared))
	if err != nil {
		return nil, err
	}
	return tree, checkKinds(tree.Program, s.declared)
}

func (s *Session) run(ctx context.Context) (bough.Status, error) {
	s.runner.Period = cmp.Or(s.Period, bough.NoPeriod)
	s.serve()
	defer context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stop(ErrInterrupted)
	})()
	status, err := s.runner.Run(context.WithoutCancel(ctx))
	err = s.conclude(err)
	if err == errCancelled {
		s.Note("cancelled by the operator; no action is left running")
		return bough.Failure, nil
	}
	return status, err
}

func (s *Session) serve() {
	if s.peer != nil {
		s.peer.deliverTo(s.take)
		go s.watch()
	}
}

// conclude saves the program's last writes, and adds to err what else went wrong.
func (s *Session) conclude(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.applyLateBatch()
	if s.fault != nil && !errors.Is(err, s.fault) {
		return errors.Join(s.fault, err)
	}
	return err
}

// listen runs before the actions that the tick started are sent.
func (s *Session) listen(trace *bough.Trace) {
	err := s.saveTrace(trace)
	err = errors.Join(err, s.Report(trace))
	s.awaitOverdue()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.fail(err)
	}
	if s.halted || !trace.Between && trace.Status != bough.Running {
		s.windDown()
	}
	if s.pausing && !trace.Between && s.moving() == nil && !s.hasJustBraked() {
		s.runner.Post(s.beginPause)
	}
}

func (s *Session) saveTrace(trace *bough.Trace) error {
	s.mu.Lock()
	gone, amidProgress := s.gone != nil, s.progress.flows()
	s.mu.Unlock()
	switch {
	case !trace.Between && trace.Err == nil:
		return s.state.saveTick(trace, amidProgress)
	case gone:
		return nil // no cleanup could be done, so the run stays where it was, as after a kill
	}
	return s.state.saveCleanup(trace)
}

// fail ends the run with an error. Like stop and windDown, it needs s.mu.
func (s *Session) fail(err error) {
	if s.fault == nil {
		s.fault = err
	}
	s.stop(err)
}

// stop halts the tree between ticks. Until then, new actions are held back.
func (s *Session) stop(cause error) {
	if s.cause != nil {
		return
	}
	s.cause = cause
	if s.gone == nil {
		s.runner.Post(s.halt)
		return
	}
	// The last results of a program that has gone may finish the tree, so it gets one more tick.
	s.runner.Post(func(*bough.Instance) error {
		s.runner.Post(s.halt)
		return nil
	})
}

// halt saves the run where it is, with the results that have come, and halts it.
func (s *Session) halt(m *bough.Instance) error {
	s.mu.Lock()
	s.applyBatch(m)
	if s.cause == errCancelled {
		s.state.cancelled = true
	}
	if err := s.state.save(m, bough.Running); err != nil {
		s.fail(err)
	}
	s.halted = true // so that cleanup is not held back
	s.mu.Unlock()

	err := m.Halt()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.windDown()
	if err != nil {
		return errors.Join(s.cause, err)
	}
	return s.cause
}

// windDown follows the last tick, and each step of the cleanup after it. Held jobs that the halt has left are cleanup.
func (s *Session) windDown() {
	s.halted = true
	s.applyLateBatch()
	for _, job := range s.held {
		s.start(job)
	}
	s.held = nil
}
