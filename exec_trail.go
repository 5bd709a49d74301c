package bough

import "slices"

// A traced tick makes no events. It leaves a trail, of one footprint for each way that
// it takes from one instruction to the next. The events on each way are known when the
// tree is compiled, and are looked up only if someone asks for them.

// footprint is a batch of events with the running mark at their place, or a single event.
type footprint uint64

const isSingle footprint = 1 << 63

func passing(batch batchIndex, mark int64) footprint { return footprint(batch)<<32 | footprint(mark) }

// emit adds an event that no way has, since halts may come at any time.
func (m *Instance) emit(n *node, kind EventKind) {
	if m.code.mode != quiet {
		m.trail = append(m.trail, isSingle|footprint(kind)<<32|footprint(n.Index))
	}
}

// startsOrResumes stands for Start or Resume, whichever the footprint's mark says. It spares the tick a test.
const startsOrResumes EventKind = 0

// batchIndex finds a batch in executable.batches. The first of those is empty.
type batchIndex uint32

const batchSize = 6

// eventBatch is events that always follow one another. Its size is fixed, so that copying it takes no call.
type eventBatch struct {
	events    [batchSize]Event
	count     uint8
	undecided bool       // some event is startsOrResumes
	more      batchIndex // the events that did not fit
}

// appendEvents adds the events of one footprint.
func (e *executable) appendEvents(events []Event, f footprint) []Event {
	high, low := uint32(f&^isSingle>>32), uint32(f)
	if f&isSingle != 0 {
		return append(events, Event{Node: int32(low), Kind: EventKind(high)})
	}
	for index := batchIndex(high); index != 0; index = e.batches[index].more {
		batch, first := &e.batches[index], len(events)
		events = slices.Grow(events, batchSize)
		*(*[batchSize]Event)(events[first : first+batchSize]) = batch.events
		events = events[:first+int(batch.count)]
		if batch.undecided {
			e.decideEntries(events[first:], int64(low))
		}
	}
	return events
}

func (e *executable) decideEntries(events []Event, running int64) {
	for i := range events {
		if event := &events[i]; event.Kind == startsOrResumes {
			event.Kind = Start
			if e.nodes[event.Node].marks.has(running) {
				event.Kind = Resume
			}
		}
	}
}

// readTrail brings the trace's events and reasons up to date. Most ticks go the way
// that the last one did, and then the events are there already.
func (m *Instance) readTrail() *Trace {
	trace := &m.trace
	if len(m.reasons) == 0 && len(trace.Reasons) == 0 && m.readFor == m.code && slices.Equal(m.trail, m.read) {
		return trace
	}
	clear(trace.Reasons)
	trace.Events, trace.Reasons = trace.Events[:0], trace.Reasons[:0]
	reasons := m.reasons
	for i, f := range m.trail {
		for len(reasons) > 0 && reasons[0].Event == i {
			trace.Reasons = append(trace.Reasons, Reason{Event: len(trace.Events), Err: reasons[0].Err})
			reasons = reasons[1:]
		}
		trace.Events = m.code.appendEvents(trace.Events, f)
	}
	m.read, m.readFor = append(m.read[:0], m.trail...), m.code
	return trace
}

func (m *Instance) clearTrail() {
	m.trail = m.trail[:0]
	if len(m.reasons) > 0 {
		clear(m.reasons)
		m.reasons = m.reasons[:0]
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
