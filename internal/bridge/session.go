package bridge

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/bough/bough"
)

// Config describes a run. Every duration but Period must be positive.
type Config struct {
	// Command is run by the system's shell, with its standard error going to Stderr.
	Command string
	Stderr  io.Writer
	// Compile makes the tree, given the leaves that the program declares.
	Compile func(leaves []*bough.Node) (*bough.Tree[*Session], error)
	// Report hears each trace, once it is saved. An error from it ends the run.
	Report func(*bough.Trace) error
	// State names a file to save the run in and to resume it from; it may be empty.
	State string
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
	peer   *peer
	state  *stateFile // nil if the run is not saved
	runner *bough.Runner

	mu     sync.Mutex
	lastID int64
	checks map[int64]chan *message
	jobs   map[int64]*bough.Job
	wanted map[*bough.Job]int64 // neither finished nor halted
	batch  *batch

	cause  error        // why the run is to end
	fault  error        // the first thing that went wrong
	gone   error        // why the program cannot be asked any more
	held   []*bough.Job // started since cause was set
	halted bool         // no more ticks will come
}

// Run starts the program, and ticks the tree until it finishes, meets an error, or
// ctx is done. None of the program's processes is left when it returns.
func Run(ctx context.Context, config Config) (status bough.Status, err error) {
	s := &Session{Config: config, checks: map[int64]chan *message{}, jobs: map[int64]*bough.Job{}, wanted: map[*bough.Job]int64{}}
	if s.State != "" {
		if s.state, err = openState(ctx, s.State, 2*patience+s.Grace, s.Note); err != nil {
			return 0, err
		}
		defer s.state.close()
	}
	child, err := startProcess(s.Command, s.Stderr, s.Grace, s.state.heldLock())
	if err != nil {
		return 0, err
	}
	over := make(chan struct{})
	defer close(over)
	go s.killOnDemand(child, over)
	s.peer = newPeer(child)
	defer s.peer.close(s.Grace)

	m, err := s.prepare(ctx)
	if err != nil {
		return 0, err
	}
	if status := s.state.outcome(); status != bough.Running {
		return status, nil
	}
	return s.run(ctx, m)
}

func (s *Session) killOnDemand(child *process, over <-chan struct{}) {
	select {
	case <-s.Kill:
		s.mu.Lock()
		s.fault = errKilled
		s.mu.Unlock()
		child.kill()
	case <-over:
	}
}

func (s *Session) prepare(ctx context.Context) (*bough.Instance, error) {
	declared, err := s.peer.declaration(ctx, s.StartTimeout)
	if err != nil {
		return nil, err
	}
	tree, err := s.Compile(leaves(declared))
	if err != nil {
		return nil, err
	}
	if err := checkKinds(tree.Program); err != nil {
		return nil, err
	}
	m := tree.New(s, bough.WithExecutor(executor{s}), bough.WithGrace(s.Grace), bough.WithListener(s.listen))
	if err := store(m, declared.Entries); err != nil {
		return nil, err
	}
	return m, s.state.restore(m, s.Note)
}

func (s *Session) run(ctx context.Context, m *bough.Instance) (bough.Status, error) {
	s.runner = bough.NewRunner(m)
	s.runner.Period = s.Period
	go s.serve()
	defer context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stop(ErrInterrupted)
	})()
	status, err := s.runner.Run(context.WithoutCancel(ctx))

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault != nil && !errors.Is(err, s.fault) {
		err = errors.Join(s.fault, err)
	}
	return status, err
}

// listen runs before the actions that the tick started are sent.
func (s *Session) listen(trace *bough.Trace) {
	var err error
	if !trace.Between && trace.Err == nil {
		err = s.state.saveTick(trace)
	}
	err = errors.Join(err, s.Report(trace))
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.fail(err)
	}
	if !trace.Between && trace.Status != bough.Running {
		s.windDown()
	}
}

// fail ends the run with an error. Like stop and windDown, it needs s.mu.
func (s *Session) fail(err error) {
	if s.fault == nil {
		s.fault = err
	}
	s.stop(err)
}

// stop halts the tree after one more tick, which takes in and saves the results
// that have come, and whose new actions are held back.
func (s *Session) stop(cause error) {
	if s.cause != nil {
		return
	}
	s.cause = cause
	s.runner.Post(func(*bough.Instance) error {
		s.runner.Post(s.halt)
		return nil
	})
}

func (s *Session) halt(m *bough.Instance) error {
	err := errors.Join(s.applyBatch(m), m.Halt())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.windDown()
	if err != nil {
		return errors.Join(s.cause, err)
	}
	return s.cause
}

// windDown follows the last tick. Held jobs that the halt has left are cleanup.
func (s *Session) windDown() {
	s.halted = true
	s.closeBatch()
	for _, job := range s.held {
		s.start(job)
	}
	s.held = nil
}
