package btrecord

import (
	"encoding/binary"
	"time"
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
	sources  []source // for each entry
	places   entryPlaces
	swapped  bool // the next frame is the first of its tree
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
		e.instance, e.watcher = m, m.Watch()
		e.forget(func(entry) bool { return true })
	}
	if t.Program != e.program {
		e.program, e.tree, e.swapped = t.Program, liveTree(t.Program), true
		e.forget(func(old entry) bool { return old.owner >= firstNodeOwner })
	}
	e.tick, e.events, e.nodes = tickBefore(t), e.events[:0], make([]NodeState, e.tree.size)
	for i, n := range t.Program.Nodes() {
		e.nodes[i] = NodeState{Running: m.IsRunning(n), Started: e.next}
	}
}

func (e *encoder) appendFrame(data []byte, t *bough.Trace, now time.Time, changes []bough.Change) []byte {
	start, flags := len(data), byte(t.Status)
	seconds, nanos := now.Unix(), int64(now.Nanosecond())
	data = binary.AppendVarint(binary.AppendVarint(append(data, 0), seconds-e.seconds), nanos-e.nanos)
	if t.Between {
		flags |= isBetween
	}
	if memory(t.Events) != memory(e.events) {
		flags |= hasEvents
		data = e.appendNewEvents(data, t.Events)
	}
	if t.Err != nil {
		flags |= hasError
		data = appendClipped(data, ownText(t.Err))
	}
	if len(t.Reasons) > 0 {
		flags |= hasReasons
		data = appendReasons(data, t.Reasons)
	}
	if len(changes) > 0 {
		flags |= hasChanges
		data = e.appendChanges(data, changes)
	}
	data[start] = flags
	e.next, e.tick, e.seconds, e.nanos = e.next+1, t.Tick, seconds, nanos
	return data
}

// appendNewEvents writes how many of the last frame's events begin this one too, and the rest.
func (e *encoder) appendNewEvents(data []byte, events []bough.Event) []byte {
	kept := sharedBeginning(events, e.events)
	e.settle(kept)
	e.events = append(e.events[:kept], events[kept:]...)
	return e.appendEvents(appendNumber(data, kept), events[kept:])
}

func sharedBeginning(a, b []bough.Event) int {
	length := min(len(a), len(b))
	for i := range length {
		if a[i] != b[i] {
			return i
		}
	}
	return length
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
