package btrecord

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/bough/bough"
)

// NodeState is what is known of a node after a frame.
type NodeState struct {
	Running bool
	// End is how the node last ended: Finish, Bypass, Halt or Abort, or zero if it never has.
	End bough.EventKind
	// Status is its result then, for Finish and Bypass.
	Status bough.Status
	// Started and Ended are the indexes of the frames in which it last did each. Until
	// it is seen to start, Started is the first frame with its tree.
	Started, Ended int64
}

// state is all that frames add up to. Each block begins with a copy of it, the
// keyframe, so a block can be read without those before it.
type state struct {
	next           int64 // the index of the next frame
	tick           int64
	seconds, nanos int64
	// events are the last frame's. Most frames repeat them, so they reach
	// nodes only when settle is called.
	events  []bough.Event
	nodes   []NodeState
	entries []entry
}

type entry struct {
	name  string
	value []byte // as it is stored
}

// settle brings nodes up to date with the last frame.
func (s *state) settle() {
	index := s.next - 1
	for _, e := range s.events {
		switch n := &s.nodes[e.Node]; e.Kind {
		case bough.Start:
			n.Running, n.Started = true, index
		case bough.Resume:
			n.Running = true
		default:
			n.Running, n.End, n.Status, n.Ended = false, e.Kind, e.Status, index
		}
	}
}

// An event's kind and status share six bits. A node's state has a seventh.
const (
	statusBits  = 3
	statusMask  = 1<<statusBits - 1
	outcomeBits = 6
	runningFlag = 1 << outcomeBits
)

// maxIndex leaves room to add two indexes.
const maxIndex = math.MaxInt64 / 4

func outcome(kind bough.EventKind, status bough.Status) byte {
	return byte(kind)<<statusBits | byte(status)
}

func (d *decoder) outcome(code byte) (bough.EventKind, bough.Status) {
	kind, status := bough.EventKind(code%runningFlag>>statusBits), bough.Status(code&statusMask)
	if kind > bough.Abort || status > bough.Skipped {
		d.fail(errors.New("an event is of no known kind"))
	}
	return kind, status
}

func appendEvents(data []byte, events []bough.Event) []byte {
	data = appendNumber(data, len(events))
	for _, e := range events {
		data = binary.AppendUvarint(data, uint64(e.Node)<<outcomeBits|uint64(outcome(e.Kind, e.Status)))
	}
	return data
}

func (s *state) readEvents(d *decoder) {
	count := d.count(1)
	s.events = slices.Grow(s.events[:0], count)[:count]
	for i := range s.events {
		code := d.below(int64(len(s.nodes))<<outcomeBits, "event")
		kind, status := d.outcome(byte(code))
		if kind == 0 {
			d.fail(errors.New("an event is of no kind"))
		}
		s.events[i] = bough.Event{Node: int32(code >> outcomeBits), Kind: kind, Status: status}
	}
}

func (s *state) appendKeyframe(data []byte) []byte {
	s.settle()
	data = appendNumber(appendNumber(data, s.next), s.tick)
	data = binary.AppendVarint(binary.AppendVarint(data, s.seconds), s.nanos)
	for _, n := range s.nodes {
		code := outcome(n.End, n.Status)
		if n.Running {
			code |= runningFlag
		}
		data = appendNumber(appendNumber(append(data, code), n.Started), n.Ended)
	}
	data = appendNumber(appendEvents(data, s.events), len(s.entries))
	for _, e := range s.entries {
		data = append(appendText(data, e.name), e.value...)
	}
	return data
}

func (s *state) readKeyframe(d *decoder, nodes int) {
	s.next, s.tick = d.below(maxIndex, "frame"), d.below(maxIndex, "tick")
	s.seconds, s.nanos = d.varint(), d.varint()
	s.nodes = slices.Grow(s.nodes[:0], nodes)[:nodes]
	for i := 0; i < nodes && d.err == nil; i++ {
		n, code := &s.nodes[i], d.byte()
		n.Running = code&runningFlag != 0
		n.End, n.Status = d.outcome(code)
		n.Started, n.Ended = d.below(s.next+1, "frame"), d.below(s.next+1, "frame")
	}
	s.readEvents(d)
	s.entries = s.entries[:0]
	for range d.count(2) {
		s.entries = append(s.entries, entry{d.text(), d.value()})
	}
}
