package btrecord

import (
	"encoding/binary"
	"maps"
	"slices"
	"unsafe"

	"github.com/bough/bough"
)

// A frame's first byte holds the tick's status and these flags.
const (
	isBetween byte = 1 << (statusBits + iota)
	hasEvents      // without it, the frame has the events of the one before
	hasError
	hasReasons
	hasChanges
)

// encoder turns the traces of an instance into frames.
type encoder struct {
	state
	instance *bough.Instance
	program  *bough.Program
	tree     *tree
	watcher  *bough.Watcher
	values   []valueEncoder // for each entry
	places   map[int]int    // where each entry is, by the watcher's number for it
}

// continues reports whether a frame alone can tell of t.
func (e *encoder) continues(t *bough.Trace) bool {
	return t.Program == e.program && t.Instance() == e.instance && tickBefore(t) == e.tick
}

func tickBefore(t *bough.Trace) int64 {
	if t.Between {
		return t.Tick
	}
	return t.Tick - 1
}

// adopt sets the state for a keyframe before t: at first, after a swap, or after ticks unheard.
func (e *encoder) adopt(t *bough.Trace) {
	m := t.Instance()
	if m != e.instance {
		e.instance, e.watcher = m, m.Blackboard().Watch()
		e.entries, e.values, e.places = nil, nil, map[int]int{}
	}
	if t.Program != e.program {
		e.program, e.tree = t.Program, liveTree(t.Program)
	}
	e.tick, e.events, e.nodes = tickBefore(t), e.events[:0], make([]NodeState, e.tree.size)
	for i, n := range t.Program.Nodes() {
		e.nodes[i] = NodeState{Running: m.IsRunning(n), Started: e.next}
	}
}

func (e *encoder) appendFrame(data []byte, t *bough.Trace) []byte {
	start, flags := len(data), byte(t.Status)
	now := t.Time()
	seconds, nanos := now.Unix(), int64(now.Nanosecond())
	data = binary.AppendVarint(binary.AppendVarint(append(data, 0), seconds-e.seconds), nanos-e.nanos)
	if t.Between {
		flags |= isBetween
	}
	if memory(t.Events) != memory(e.events) {
		flags |= hasEvents
		e.settle()
		e.events = append(e.events[:0], t.Events...)
		data = appendEvents(data, t.Events)
	}
	if t.Err != nil {
		flags |= hasError
		data = appendClipped(data, ownText(t.Err))
	}
	if len(t.Reasons) > 0 {
		flags |= hasReasons
		data = appendReasons(data, t.Reasons)
	}
	if changes := e.watcher.Changes(); len(changes) > 0 {
		flags |= hasChanges
		data = e.appendChanges(data, changes)
	}
	data[start] = flags
	e.next, e.tick, e.seconds, e.nanos = e.next+1, t.Tick, seconds, nanos
	return data
}

// memory lets events be compared many at a time, which slices.Equal cannot do.
// If equal events differ in their padding, they are merely stored again.
func memory(events []bough.Event) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(events))), len(events)*int(unsafe.Sizeof(events[0])))
}

func appendReasons(data []byte, reasons []bough.Reason) []byte {
	data = appendNumber(data, len(reasons))
	for _, reason := range reasons {
		data = appendClipped(appendNumber(data, reason.Event), ownText(reason.Err))
	}
	return data
}

func (e *encoder) appendChanges(data []byte, changes []bough.Change) []byte {
	data = appendNumber(data, len(changes))
	for i := range changes {
		change := &changes[i]
		place, known := e.places[change.Index]
		if !known {
			place = len(e.entries)
			e.places[change.Index] = place
		}
		data = appendNumber(data, place)
		if !known {
			data = appendText(data, change.Name)
			e.entries, e.values = append(e.entries, entry{name: change.Name}), append(e.values, valueEncoder{})
		}
		entry := &e.entries[place]
		entry.value = e.values[place].append(entry.value[:0], change)
		data = append(data, entry.value...)
	}
	return data
}

// forgetUnset drops the unset entries before a keyframe, if they are the greater part.
// Names that come and go would else make every keyframe longer than the last.
func (e *encoder) forgetUnset() {
	const allowance = 64
	var unset int
	for _, entry := range e.entries {
		if entry.isUnset() {
			unset++
		}
	}
	if unset <= allowance || unset <= len(e.entries)/2 {
		return
	}
	entries, values, places := e.entries, e.values, e.places
	e.entries, e.values, e.places = nil, nil, map[int]int{}
	for _, index := range slices.Sorted(maps.Keys(places)) {
		if old := places[index]; !entries[old].isUnset() {
			e.places[index] = len(e.entries)
			e.entries, e.values = append(e.entries, entries[old]), append(e.values, values[old])
		}
	}
}
