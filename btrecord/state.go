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
	// events are the last frame's. Most frames repeat them, or at least the first of
	// them, so they reach nodes only when settle is called.
	events  []bough.Event
	nodes   []NodeState
	entries []entry
}

type entry struct {
	entryID
	value []byte // as it is stored
}

type entryID struct {
	name  string
	owner int
}

// The owners of entries. That of a subtree's own is firstNodeOwner plus its node's index.
const (
	rootOwner = iota
	globalOwner
	firstNodeOwner
)

func appendEntryID(data []byte, id entryID) []byte {
	return appendNumber(appendText(data, id.name), id.owner)
}

func (d *decoder) entryID(nodes int) entryID {
	id := entryID{name: d.text(), owner: rootOwner}
	if d.version >= 2 {
		id.owner = int(d.below(int64(firstNodeOwner+nodes), "owner"))
	}
	return id
}

// settle brings nodes up to date with the last frame. It may leave out events at the
// beginning that the next frame repeats, since that one overwrites what they would write.
func (s *state) settle(from int) {
	index, nodes := s.next-1, s.nodes
	for _, e := range s.events[from:] {
		switch n := &nodes[e.Node]; e.Kind {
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

// eventSize returns how many bytes an event of a tree takes. A fixed size is quicker to write than a varint.
func eventSize(nodes int) int {
	if nodes<<outcomeBits <= 1<<16 {
		return 2
	}
	return 4
}

func (s *state) appendEvents(data []byte, events []bough.Event) []byte {
	data = appendNumber(data, len(events))
	at, size := len(data), eventSize(len(s.nodes))
	data = slices.Grow(data, len(events)*size+4)
	for _, e := range events {
		// Of a two-byte event, the next one overwrites the upper half.
		binary.LittleEndian.PutUint32(data[at:at+4], uint32(e.Node)<<outcomeBits|uint32(outcome(e.Kind, e.Status)))
		at += size
	}
	return data[:at]
}

func (d *decoder) eventCode(nodes int) uint64 {
	switch {
	case d.version == 1:
		return d.uvarint()
	case eventSize(nodes) == 2:
		return uint64(binary.LittleEndian.Uint16(d.take(2)))
	}
	return uint64(binary.LittleEndian.Uint32(d.take(4)))
}

// readEvents reads a list of events in place of all but the first few.
func (s *state) readEvents(d *decoder, kept int) {
	count := d.count(1)
	s.events = slices.Grow(s.events[:kept], count)[:kept+count]
	for i := kept; i < len(s.events); i++ {
		code := d.check(d.eventCode(len(s.nodes)), int64(len(s.nodes))<<outcomeBits, "event")
		kind, status := d.outcome(byte(code))
		if kind == 0 {
			d.fail(errors.New("an event is of no kind"))
		}
		s.events[i] = bough.Event{Node: int32(code >> outcomeBits), Kind: kind, Status: status}
	}
}

func (s *state) appendKeyframe(data []byte) []byte {
	s.settle(0)
	data = appendNumber(appendNumber(data, s.next), s.tick)
	data = binary.AppendVarint(binary.AppendVarint(data, s.seconds), s.nanos)
	for _, n := range s.nodes {
		code := outcome(n.End, n.Status)
		if n.Running {
			code |= runningFlag
		}
		data = appendNumber(appendNumber(append(data, code), n.Started), n.Ended)
	}
	data = appendNumber(s.appendEvents(data, s.events), len(s.entries))
	for _, e := range s.entries {
		data = append(appendEntryID(data, e.entryID), e.value...)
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
	s.readEvents(d, 0)
	s.entries = s.entries[:0]
	for range d.count(2) {
		s.entries = append(s.entries, entry{d.entryID(nodes), d.value()})
	}
}
