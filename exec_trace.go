package bough

import (
	"context"
	"slices"
	"time"
	"unsafe"

	"github.com/bough/bough/internal/why"
)

// Event is one thing that happened to one node.
type Event struct {
	Node   int32 // an index into Program.Nodes
	Kind   EventKind
	Status Status // set for Finish and Bypass
}

// EventKind says what happened. A node that starts or resumes and does not end
// in the same tick has returned RUNNING. Each Start is ended by exactly one
// Finish, Halt or Abort.
type EventKind uint8

// The kinds of event.
const (
	Start  EventKind = iota + 1 // the node was ticked while not running
	Resume                      // it was ticked while running
	Finish                      // it returned SUCCESS, FAILURE or SKIPPED
	Halt                        // it was halted
	Bypass                      // a guard such as _skipIf answered for it, so it was not ticked
	Abort                       // an error arose at a node that was not running
)

// String returns the kind in lower case, such as "start".
func (k EventKind) String() string {
	if k > Abort {
		k = 0
	}
	return [...]string{"none", "start", "resume", "finish", "halt", "bypass", "abort"}[k]
}

// Trace is all that happened in one tick, or between two.
type Trace struct {
	Program *Program
	// Tick counts the ticks that had a listener, from 1.
	Tick int64
	// Between marks what was done after that tick and before the next, such as a Halt.
	Between bool
	Status  Status
	Err     error
	Events  []Event
	Reasons []Reason

	instance *Instance
}

// Reason is the Go error that a failure carried.
type Reason struct {
	Event int // the index of the Finish event
	Err   error
}

// Node returns the node that an event is about; its Path names it.
func (t *Trace) Node(e Event) *NodeInfo { return t.Program.nodes[e.Node] }

// Instance returns the instance that was ticked. A listener may read its
// blackboard and take a snapshot, and may not tick or halt it.
func (t *Trace) Instance() *Instance { return t.instance }

// Time returns the tick's time by the instance's clock.
func (t *Trace) Time() time.Time { return t.instance.clock.time() }

// Context returns a context with the values of the one given to Run, if the instance
// was run. It is never cancelled.
func (t *Trace) Context() context.Context {
	if t.instance.outside == nil {
		return context.Background()
	}
	return t.instance.outside.ctx
}

// Listener is called at the end of each tick, on the ticking goroutine, before
// any goroutine action that the tick started begins. The trace is reused: copy
// what you keep.
type Listener func(*Trace)

// audience is the listeners of an instance, and the trace that they are given.
type audience struct {
	trace     Trace
	reasons   []Reason    // by their place in the trail
	read      []footprint // the trail that the trace's events were made from
	readFor   *executable // and its code
	part      Trace       // of the tick so far, for a node that asks for its child's error
	listeners []*Listener
	explains  bool
	earlier   []Trace     // the last tick's, and any since, once work between ticks has taken over trace
	pending   why.Pending // by parent, failures that their parent has yet to act on
}

// setTraceAside clears the trail, and keeps its trace for WhyFailed and WhyHalted.
func (m *Instance) setTraceAside() {
	if len(m.trail) > 0 {
		kept := *m.readTrail()
		kept.Events, kept.Reasons = slices.Clone(kept.Events), slices.Clone(kept.Reasons)
		m.earlier = append(m.earlier, kept)
	}
	m.clearTrail()
	m.trace.Status, m.trace.Err = 0, nil
}

// WithListener adds a listener from the first tick on.
func WithListener(listener Listener) Option {
	return func(m *Instance) { m.Listen(listener) }
}

// Listen adds a listener, until stop is called. With none, events cost nothing.
// Call both between ticks, or from a listener.
func (m *Instance) Listen(listener Listener) (stop func()) {
	if listener == nil {
		return func() {}
	}
	m.startTracing()
	m.listeners = append(m.listeners, &listener)
	return func() {
		if m.audience == nil {
			return
		}
		// A copy, since report may be ranging over the list.
		m.listeners = slices.DeleteFunc(slices.Clone(m.listeners), func(l *Listener) bool { return l == &listener })
		if m.phase == idle {
			m.stopTracingIfUnheard()
		}
	}
}

func (m *Instance) startTracing() {
	if m.phase == ticking {
		panic(errBusy)
	}
	m.equip()
	if m.audience == nil {
		m.audience = &audience{trace: Trace{Program: m.code.Program, instance: m}}
		m.code = m.code.code[traced]()
	}
}

func (m *Instance) stopTracingIfUnheard() {
	if len(m.listeners) == 0 && !m.explains {
		m.audience, m.trail = nil, nil
		m.code = m.code.code[quiet]()
	}
}

func (m *Instance) report(status Status, err error, between bool) {
	if between && len(m.trail) == 0 && err == nil {
		return
	}
	trace := &m.trace
	if !between {
		trace.Tick++
	}
	trace.Status, trace.Err, trace.Between = status, err, between
	if m.explains && m.code.failsLate {
		m.readTrail()
		m.notePendingFailures()
	}
	if len(m.listeners) > 0 {
		m.tellListeners(m.readTrail())
	}
}

func (m *Instance) tellListeners(trace *Trace) {
	m.phase = reporting
	defer func() { m.phase = idle }()
	for _, listener := range m.listeners {
		(*listener)(trace)
	}
	m.stopTracingIfUnheard()
}

// A traced tick makes no events. It leaves a trail, of one footprint for each way that
// it takes from one instruction to the next. The events on each way are known when the
// tree is compiled, and are looked up only if someone asks for them.

type trail []footprint

// footprint is a chain of events with the running mark at their place. Halts may
// come at any time, and are on no way: their footprints have one of two flags in place of a chain.
type footprint struct {
	events chain
	mark   uint32
}

const (
	// oneEvent is joined with the event's kind. The mark is its node's index.
	oneEvent chain = 1 << 31
	// bareHalts is joined with the index of the node that they stop short of, plus one. The mark is the first one's index.
	bareHalts chain = 1 << 30
)

// add keeps the rare growth out of line, where it does not slow the loop.
func (t *trail) add(f footprint) {
	if len(*t) < cap(*t) {
		*t = append(*t, f)
	} else {
		t.grow(f)
	}
}

//go:noinline
func (t *trail) grow(f footprint) { *t = append(*t, f) }

// emit adds an event that no way has.
func (m *Instance) emit(n *node, kind EventKind) {
	if m.code.mode != quiet {
		m.trail = append(m.trail, footprint{oneEvent | chain(kind), uint32(n.Index)})
	}
}

// emitBareHalts adds the halts of n and of the bare nodes right above it that do not contain keep.
func (m *Instance) emitBareHalts(n, keep *node) {
	if m.code.mode == quiet {
		return
	}
	halts := footprint{bareHalts, uint32(n.Index)}
	if keep != nil {
		halts.events |= chain(keep.Index + 1)
	}
	m.trail = append(m.trail, halts)
}

// startsOrResumes stands for Start or Resume, whichever the footprint's mark says. It spares the tick a test.
const startsOrResumes EventKind = 0

// chain is events that always follow one another: the index of the first in executable.links, or zero for none.
type chain uint32

// chainLink is an event, and the rest of its chain.
type chainLink struct {
	event Event
	rest  chain
}

// appendEvents adds the events of one footprint.
func (e *executable) appendEvents(events []Event, f footprint) []Event {
	switch {
	case f.events&oneEvent != 0:
		return append(events, Event{Node: int32(f.mark), Kind: EventKind(f.events &^ oneEvent)})
	case f.events&bareHalts != 0:
		return e.appendBareHalts(events, f)
	}
	for at, links := f.events, e.links; at != 0; at = links[at].rest {
		event := links[at].event
		if event.Kind == startsOrResumes {
			event.Kind = Start
			if e.nodes[event.Node].marks.has(int64(f.mark)) {
				event.Kind = Resume
			}
		}
		events = append(events, event)
	}
	return events
}

func (e *executable) appendBareHalts(events []Event, f footprint) []Event {
	var keep *node
	if number := f.events &^ bareHalts; number > 0 {
		keep = e.nodes[number-1]
	}
	for n := e.nodes[f.mark]; n.isHaltedFor(keep) && n.isBare; n = n.Parent {
		events = append(events, Event{Node: int32(n.Index), Kind: Halt})
	}
	return events
}

// readTrail brings the trace's events and reasons up to date. Most ticks go the way
// that the last one did, and then the events are there already.
func (m *Instance) readTrail() *Trace {
	trace := &m.trace
	if len(m.reasons) == 0 && len(trace.Reasons) == 0 && m.readFor == m.code && memoryOf(m.trail) == memoryOf(m.read) {
		return trace
	}
	m.readInto(trace, 0)
	m.read, m.readFor = append(m.read[:0], m.trail...), m.code
	return trace
}

// readInto gives a trace the events and reasons of the trail, from one of its footprints on.
func (m *Instance) readInto(trace *Trace, first int) {
	clear(trace.Reasons)
	trace.Events, trace.Reasons = trace.Events[:0], trace.Reasons[:0]
	earlier, _ := slices.BinarySearchFunc(m.reasons, first, func(r Reason, first int) int { return r.Event - first })
	reasons := m.reasons[earlier:]
	for i, f := range m.trail[first:] {
		for len(reasons) > 0 && reasons[0].Event == first+i {
			trace.Reasons = append(trace.Reasons, Reason{Event: len(trace.Events), Err: reasons[0].Err})
			reasons = reasons[1:]
		}
		trace.Events = m.code.appendEvents(trace.Events, f)
	}
}

// memoryOf lets trails be compared many footprints at a time, which slices.Equal cannot do.
func memoryOf(trail []footprint) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(trail))), len(trail)*int(unsafe.Sizeof(trail[0])))
}

func (x *extras) clearTrail() {
	x.trail = x.trail[:0]
	if len(x.reasons) > 0 {
		clear(x.reasons)
		x.reasons = x.reasons[:0]
	}
}

// cutTrail forgets all but the first footprints.
func (m *Instance) cutTrail(length int) {
	m.trail = m.trail[:length]
	if m.audience != nil {
		m.reasons = slices.DeleteFunc(m.reasons, func(r Reason) bool { return r.Event >= length })
	}
}

// takeReason undoes a Fail that no event has followed yet, and returns its error.
func (m *Instance) takeReason() (err error) {
	if m.code.mode == quiet {
		return nil
	}
	if last := len(m.reasons) - 1; last >= 0 && m.reasons[last].Event == len(m.trail) {
		err, m.reasons = m.reasons[last].Err, m.reasons[:last]
	}
	return err
}
