package bough

import (
	"errors"
	"math/rand/v2"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/handover"
	"github.com/bough/bough/internal/snapshot"
)

// Instance is one agent's run of a tree. Use it from one goroutine at a time; a
// [Runner] lets others reach it. Different instances may be ticked at once.
type Instance struct {
	code   *executable
	agent  any
	words  []int64 // places, counters and timers
	phase  phase
	beat   handover.Beat
	rounds uint16 // of loops, in this tick
	*extras
}

// extras is what a tree of plain functions does without, which keeps its instances small.
type extras struct {
	// Every tick reads these, so they lie together.
	slots       []*board.Entry
	outside     *outside
	faults      Errors
	broken      error // why the instance cannot tick at all
	interrupted *interruption
	*audience
	clock clock

	trail      trail
	cells      []cell
	cleaning   *node // the branch that is being ticked as cleanup
	blackboard *Blackboard
	globals    *Blackboard
	subtrees   *Blackboard // their own entries; nil until they are watched
	random     rand.Source
	chooser    func(Tick, []int) (int, bool)
	wake       chan struct{}
	failures   map[*board.Entry]failureWrite
	carried    *carryOver
	// Where a stepped tick goes on, and the leaf that it calls there.
	pausedAt  label
	pausedFor *node
	// hasStandInResult is a stepper's hasResult, for actions that have no jobs.
	hasStandInResult func(*node) bool
}

// state is a program, and all that an instance holds for it.
type state struct {
	code  *executable
	words []int64
	slots []*board.Entry
	cells []cell
}

func (m *Instance) state() state { return state{m.code, m.words, m.slots, m.cells} }

func (m *Instance) setState(s state) {
	m.code, m.words, m.slots, m.cells = s.code, s.words, s.slots, s.cells
}

// interruption is where a run was when its Runner halted it, or why that could not be saved.
type interruption struct {
	nodes *snapshot.Instance
	err   error
}

// carryOver is how the instance's state came from a snapshot or an earlier tree.
type carryOver struct {
	dropped Errors
	became  []int // the index that each node of that tree has here, or -1; nil if the tree was the same
}

type phase uint8

const (
	idle phase = iota
	ticking
	reporting // listeners are being called
)

// Option sets up an instance. A nil one does nothing, nor does one that is given nil.
type Option func(*Instance)

var errBusy = errors.New("bough: the instance is in the middle of a tick")

func (p *Program) newInstance(agent any, options []Option) *Instance {
	m := &Instance{code: p.unlinked, agent: agent, beat: handover.FirstBeat, words: make([]int64, p.words)}
	if len(options) > 0 || p.needsExtras {
		m.equip()
		m.explainIfAsked()
		for _, option := range options {
			if option != nil {
				option(m)
			}
		}
		m.broken = m.allocate()
	}
	m.code = p.code[m.code.mode]()
	return m
}

func (m *Instance) equip() {
	if m.extras == nil {
		m.extras = &extras{clock: clock{wakeAt: never}}
	}
}

// allocate makes the state that the program needs beyond its words.
func (m *Instance) allocate() error {
	m.cells = m.code.newCells()
	if m.code.holdsBack {
		m.ensureOutside()
	}
	return m.bindSlots()
}

// Program returns the tree that the instance runs.
func (m *Instance) Program() *Program { return m.code.Program }

// Agent returns the agent that the instance was made for.
func (m *Instance) Agent() any { return m.agent }

// Tick ticks the tree once. A tree that has finished starts again.
//
// An error, such as a panic in a leaf or a missing input, is no failure: it halts
// all that runs, and comes back as an [*Error] that names the node.
func (m *Instance) Tick() (Status, error) {
	if m.phase != idle {
		return 0, errBusy
	}
	if m.extras != nil {
		return m.tickWithExtras()
	}
	m.phase, m.rounds = ticking, 0
	m.nextBeat()
	status := m.code.run(m, m.code.entry)
	m.phase = idle
	if status == 0 {
		return 0, m.takeFaults()
	}
	return status, nil
}

func (m *Instance) tickWithExtras() (Status, error) {
	if m.broken != nil || m.clock.isPaused() || !m.isSettled() || len(m.faults) > 0 {
		return m.tickUnsettled()
	}
	m.begin()
	m.phase, m.rounds = ticking, 0
	m.nextBeat()
	status := m.code.run(m, m.code.entry)
	if status == 0 || len(m.faults) > 0 || m.outside != nil && !m.outside.isIdle() {
		return m.concludeTick(status)
	}
	m.phase = idle
	if m.audience != nil {
		m.report(status, nil, false)
	}
	return status, nil
}

// tickUnsettled is a tick that has something in its way, such as halted work that has yet to return.
func (m *Instance) tickUnsettled() (Status, error) {
	if m.broken != nil {
		return 0, m.broken
	}
	if m.clock.isPaused() || !m.isSettled() && !m.code.holdsBack {
		return m.standBy()
	}
	m.begin()
	m.phase, m.rounds = ticking, 0
	m.nextBeat()
	if !m.isSettled() {
		m.outside.tree.advance(m, true)
	}
	if len(m.faults) > 0 {
		return m.conclude(0, nil, false) // which halts the tree, and gives the errors
	}
	return m.concludeTick(m.code.run(m, m.code.entry))
}

// concludeTick takes what the loop returned.
func (m *Instance) concludeTick(status Status) (Status, error) {
	if status == 0 {
		return m.conclude(0, m.takeFaults(), false)
	}
	return m.conclude(status, nil, false)
}

// standBy takes the place of a tick in a pause, and while a tree whose actions
// never wait is kept from the work of the tree that it was swapped for.
func (m *Instance) standBy() (Status, error) {
	settled, err := m.Settle()
	switch {
	case err != nil:
		return 0, err
	case settled && !m.clock.isPaused():
		return m.Tick()
	}
	return Running, nil
}

// begin readies the clock and the trace for a tick.
func (m *Instance) begin() {
	x := m.extras
	x.clock.fresh, x.clock.wakeAt = false, never
	if x.interrupted != nil {
		x.interrupted = nil
	}
	if x.audience != nil {
		x.earlier = x.earlier[:0]
		x.clearTrail()
	}
}

// conclude hands over to waiting actions and tells the listeners. Outside work
// begins last, once the tick's halts are delivered and its events are known.
func (m *Instance) conclude(status Status, err error, between bool) (Status, error) {
	o := m.outside
	m.phase = idle
	if o != nil {
		m.phase = ticking
		o.tree.conclude(m)
		if len(m.faults) > 0 {
			m.haltAll()
			status, err = 0, join(err, m.takeFaults())
		}
		if err == nil && !between {
			clear(o.cleaned)
		}
		m.phase = idle
	}
	if m.audience != nil {
		m.report(status, err, between)
	}
	if o != nil {
		o.launch()
	}
	return status, err
}

func join(first, second error) error {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return errors.Join(first, second)
}

// between does work that may run nodes' hooks, outside any tick.
func (m *Instance) between(work func()) error {
	if m.phase != idle {
		return errBusy
	}
	m.equip()
	m.clock.fresh = false
	if m.audience != nil {
		m.setTraceAside()
	}
	m.phase, m.rounds = ticking, 0
	work()
	if len(m.faults) > 0 {
		m.haltAll()
	}
	m.phase = idle
	_, err := m.conclude(0, m.takeFaults(), true)
	return err
}

func (m *Instance) haltAll() {
	m.halt(m.code.nodes[0])
	m.beginNewCleanups()
}

// isExplored reports whether the verifier drives the instance, which then has no agent and no clock.
func (m *Instance) isExplored() bool { return m.code.mode == stepped }

// Settle moves the handover along without a tick, and reports whether every
// halted action has returned and all cleanup has finished. It does not block.
func (m *Instance) Settle() (settled bool, err error) {
	if m.extras == nil || m.isSettled() {
		return true, nil
	}
	if !m.IsRunning(m.code.nodes[0]) {
		m.clock.wakeAt = never
	}
	err = m.between(func() {
		if m.isCleaningUp() {
			m.nextBeat()
		}
		m.outside.tree.advance(m, true)
	})
	return m.isSettled(), err
}

func (m *Instance) isCleaningUp() bool { return m.outside != nil && len(m.outside.tree.cleanups) > 0 }
