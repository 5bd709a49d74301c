package bough

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/bough/bough/internal/board"
)

// DefaultPeriod is the longest time between two ticks that a [Runner] allows by default.
const DefaultPeriod = 10 * time.Millisecond

// NoPeriod, as a [Runner]'s Period, lets it sleep until it is woken.
const NoPeriod time.Duration = -1

// Runner ticks an instance in real time. All its methods may be called from any
// goroutine, and those that change the instance take effect between ticks, in order.
type Runner struct {
	// Period is the longest time between two ticks. A tick also comes at once when an
	// action finishes, a timer is due or something is posted. Set it before Run.
	//
	// Zero means [DefaultPeriod], and no ticks at all while the tree depends on
	// nothing but those events. With [NoPeriod] only they bring a tick: call
	// [Runner.Wake] when a condition's answer changes, and [Tick.TickAfter] in polled actions.
	Period time.Duration
	// Restart keeps Run going when the tree finishes. The tree starts again at the next
	// tick. Unless Period is positive that comes at once, if the tree ever had to wait.
	Restart bool

	m    *Instance
	wake chan struct{}
	// isStill says that the last tick was seen to change nothing.
	isStill bool
	last    baseline

	mu      sync.Mutex
	posted  []func(*Instance) error
	running bool
}

// ErrHalted is what Run returns after [Runner.Halt].
var ErrHalted = errors.New("bough: the tree was halted")

// NewRunner takes charge of an instance. While Run runs, reach it only through the runner.
func NewRunner(m *Instance) *Runner {
	Explain()(m)
	m.ensureOutside()
	return &Runner{m: m, wake: m.wake}
}

// Run runs the instance with a [Runner] that has the default settings.
func (m *Instance) Run(ctx context.Context) (Status, error) { return NewRunner(m).Run(ctx) }

// Run ticks the tree until it finishes, meets an error, or ctx is done. Whichever
// it is, the tree is halted and its actions have returned, or overrun their
// grace, when Run returns. Goroutine actions see the values of ctx.
func (r *Runner) Run(ctx context.Context) (status Status, err error) {
	wasRunning := r.setRunning(true)
	if wasRunning {
		return 0, errors.New("bough: the runner is running already")
	}
	defer r.setRunning(false)
	lasting := context.WithoutCancel(ctx)
	r.m.outside.ctx = lasting
	// Deferred, so that a panic in a listener or a posted change leaves no action running.
	defer func() {
		err = join(err, r.haltIfRunning(context.Cause(ctx)))
		err = join(err, r.m.Resume())
		err = r.m.wait(lasting, err)
	}()
	return r.loop(ctx)
}

func (r *Runner) setRunning(running bool) (was bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	was, r.running = r.running, running
	return was
}

// IsRunning reports whether Run has been called and has not yet returned.
func (r *Runner) IsRunning() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.running
}

func (r *Runner) haltIfRunning(cause error) (err error) {
	if r.m.IsRunning(r.m.code.nodes[0]) {
		r.m.noteInterruption()
		r.m.because(cause, func() { err = r.m.Halt() })
	}
	return err
}

func (r *Runner) loop(ctx context.Context) (Status, error) {
	var pace <-chan time.Time
	if r.Period > 0 {
		ticker := time.NewTicker(r.Period)
		defer ticker.Stop()
		pace = ticker.C
	}
	due := time.NewTimer(0)
	defer due.Stop()
	waited := r.m.IsRunning(r.m.code.nodes[0]) // in the tree's present run
	quiet := false                             // nothing has happened for DefaultPeriod
	for ctx.Err() == nil {
		select {
		case <-r.wake: // this tick answers it
		default:
		}
		if err := r.applyPosted(); err != nil {
			return 0, err
		}
		status, err := r.tick(quiet)
		quiet = false
		if err != nil || status != Running && !r.Restart {
			return status, err
		}
		if status != Running && waited && r.Period <= 0 {
			waited = false
			continue
		}
		due.Stop()
		wait, ok := r.nextTick()
		if ok && wait == 0 {
			continue
		}
		if ok {
			due.Reset(wait)
		}
		waited = r.m.IsRunning(r.m.code.nodes[0])
		select {
		case <-r.wake:
		case <-pace:
		case <-due.C:
			quiet = wait >= DefaultPeriod
		case <-ctx.Done():
		}
	}
	return 0, context.Cause(ctx)
}

// tick looks for changes only after a quiet spell, since that reads the whole instance.
func (r *Runner) tick(quiet bool) (Status, error) {
	looks := quiet && r.Period == 0 && !r.m.dependsOnOthers()
	if looks {
		r.last.update(r.m, nil)
	}
	status, err := r.m.Tick()
	r.isStill = looks && !r.last.update(r.m, nil)
	return status, err
}

// dependsOnOthers reports whether a tick may go otherwise than the last, though the instance is just as it was.
func (m *Instance) dependsOnOthers() bool {
	return m.code.asksAgent || m.random != nil || m.sharesEntries()
}

// nextTick says when to tick even if nothing wakes the runner, apart from a Period that was set.
func (r *Runner) nextTick() (wait time.Duration, ok bool) {
	if !r.m.IsPaused() {
		wait, ok = r.m.NextTick()
	}
	if r.mustPoll() && (!ok || wait > DefaultPeriod) {
		return DefaultPeriod, true
	}
	return wait, ok
}

// mustPoll reports whether the next tick may go otherwise for a reason that would not wake the runner.
func (r *Runner) mustPoll() bool {
	if r.Period <= 0 && r.m.isCleaningUp() {
		return true
	}
	return r.Period == 0 && !r.m.IsPaused() && !r.isStill
}

// applyPosted stops at an error, and leaves the rest for the next Run.
func (r *Runner) applyPosted() error {
	r.mu.Lock()
	count := len(r.posted)
	r.mu.Unlock()
	for range count {
		r.mu.Lock()
		change := r.posted[0]
		r.posted[0], r.posted = nil, r.posted[1:]
		r.mu.Unlock()
		if err := change(r.m); err != nil {
			return err
		}
	}
	return nil
}

// Post has change called on the ticking goroutine before the next tick, which comes
// at once. It does not wait. An error from change ends Run. What is posted as
// Run ends, or after, waits for the next Run.
func (r *Runner) Post(change func(*Instance) error) {
	r.mu.Lock()
	r.posted = append(r.posted, change)
	r.mu.Unlock()
	r.Wake()
}

// Wake asks for a tick now.
func (r *Runner) Wake() { signal(r.wake) }

// Set posts a write to the root blackboard.
func (r *Runner) Set(name string, value any) {
	r.Post(func(m *Instance) error { return m.Blackboard().Set(name, value) })
}

// Pause posts [Instance.Pause].
func (r *Runner) Pause() { r.Post((*Instance).Pause) }

// Resume posts [Instance.Resume].
func (r *Runner) Resume() { r.Post((*Instance).Resume) }

// Reset posts [Instance.Reset], after which the tree starts from the beginning.
func (r *Runner) Reset() { r.Post((*Instance).Reset) }

// Halt makes Run halt the tree and return [ErrHalted].
func (r *Runner) Halt() { r.Post(func(*Instance) error { return ErrHalted }) }

// Swap posts [Instance.Swap]. If the new tree does not suit the instance, the old one
// goes on, and the error arrives on the channel; else nil does.
func (r *Runner) Swap(tree *Program) <-chan error {
	outcome := make(chan error, 1)
	r.Post(func(m *Instance) error {
		if err := m.suits(tree); err != nil {
			outcome <- err
			return nil
		}
		err := m.Swap(tree)
		outcome <- err
		return err
	})
	return outcome
}

// baseline is an instance's places, counters, timers and entries, as they last were. A host
// that sleeps must first tick until nothing changes, since a node may have read an
// entry before a later one wrote it.
type baseline struct {
	words, spareWords   []int64
	values, spareValues []board.Value
}

// update takes a new baseline, without the root entries that are named, and reports whether it differs.
func (b *baseline) update(m *Instance, ignoring []string) (changed bool) {
	words, values := m.comparableWords(b.spareWords[:0]), m.entryValues(b.spareValues[:0], ignoring)
	changed = !slices.Equal(words, b.words) || !slices.EqualFunc(values, b.values, sameValue)
	*b = baseline{words, b.words, values, b.values}
	return changed
}

// comparableWords says of each watched entry only whether its last write was seen.
func (m *Instance) comparableWords(words []int64) []int64 {
	words = append(words, m.words...)
	for _, n := range m.code.nodes {
		for _, v := range n.variables {
			if v.kind == stampWord {
				words[v.at] = m.portableStamp(v)
			}
		}
	}
	return words
}

func (m *Instance) entryValues(values []board.Value, ignoring []string) []board.Value {
	for _, e := range m.Blackboard().list() {
		if !slices.Contains(ignoring, e.name) {
			values = append(values, e.entry.Load())
		}
	}
	for i, s := range m.code.slots {
		if !s.atRoot() || s.isGlobal() && m.globals != nil {
			values = append(values, m.slots[i].Load())
		}
	}
	return values
}

func sameValue(a, b board.Value) bool { return a == b || reflect.DeepEqual(a.Any(), b.Any()) }
