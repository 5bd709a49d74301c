package bough

import (
	"errors"
	"math/rand/v2"

	"github.com/bough/bough/internal/board"
)

// Instance is one agent's run of a tree. Use it from one goroutine at a time; a
// [Runner] lets others reach it. Different instances may be ticked at once.
type Instance struct {
	code  *executable
	agent any
	words []int64 // places, counters and timers
	at    int32   // the node that the tick is at
	phase phase
	*extras
}

// extras is what a tree of plain functions does without, which keeps its instances small.
type extras struct {
	slots      []*board.Entry
	cells      []cell
	blackboard *Blackboard
	globals    *Blackboard
	clock      clock
	random     rand.Source
	chooser    func(Tick, []int) (int, bool)
	faults     Errors
	broken     error // why the instance cannot tick at all
	cleaning   int   // how many catch_on_halt branches are being ticked
	wake       chan struct{}
	handover   *handover
	stepper    *stepper
	*audience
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
	m := &Instance{code: p.code[quiet](), agent: agent, words: make([]int64, p.words)}
	if len(options) == 0 && !p.needsExtras {
		return m
	}
	m.equip()
	for _, option := range options {
		if option != nil {
			option(m)
		}
	}
	m.broken = m.allocate()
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
	if m.code.hasJobs {
		m.ensureHandover()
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
func (m *Instance) Tick() (status Status, err error) {
	if m.phase != idle {
		return 0, errBusy
	}
	if m.extras != nil {
		if m.broken != nil {
			return 0, m.broken
		}
		if m.clock.isPaused() {
			return Running, nil
		}
		m.begin()
		m.clock.wakeAt = never
	}
	m.phase = ticking
	defer func() {
		if status == 0 {
			err = m.recovered(recover())
		}
		m.phase = idle
		if m.extras != nil && (m.handover != nil || m.audience != nil) {
			status, err = m.conclude(status, err, false)
		}
	}()
	return m.code.run(m, m.code.entry), nil
}

func (m *Instance) recovered(cause any) error {
	if cause == nil {
		return nil // runtime.Goexit, as from a test's Fatal
	}
	m.abandon(m.code.nodes[0], cause)
	return m.takeFaults()
}

// begin readies the clock and the trace for a tick.
func (m *Instance) begin() {
	m.clock.fresh = false
	if m.audience != nil {
		m.earlier = nil
		m.trace.clear()
	}
}

// conclude hands over to waiting actions and tells the listeners. Outside work
// begins last, once the tick's halts are delivered and its events are known.
func (m *Instance) conclude(status Status, err error, between bool) (Status, error) {
	if m.handover != nil {
		m.phase = ticking
		m.handover.advance(m)
		if len(m.faults) > 0 {
			m.halt(m.code.nodes[0])
			status, err = 0, join(err, m.takeFaults())
		}
		m.phase = idle
	}
	if m.audience != nil {
		m.report(status, err, between)
	}
	if m.handover != nil {
		m.handover.launch()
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
	m.phase = ticking
	work()
	if len(m.faults) > 0 {
		m.halt(m.code.nodes[0])
	}
	m.phase = idle
	_, err := m.conclude(0, m.takeFaults(), true)
	return err
}

// Halt halts all that runs. It does not wait for goroutine actions to return:
// [Instance.Wait] does. The error is from a halt hook or an _onHalted script.
func (m *Instance) Halt() error {
	return m.between(func() { m.halt(m.code.nodes[0]) })
}

// Reset halts the tree and clears all that its nodes remember, subtrees' own
// entries included. The root blackboard stays as it is.
func (m *Instance) Reset() error {
	return m.between(func() {
		m.halt(m.code.nodes[0])
		clear(m.words)
		for _, cell := range m.cells {
			cell.reset()
		}
		m.resetSubtreeEntries()
	})
}
