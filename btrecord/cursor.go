package btrecord

import (
	"errors"
	"sync"

	"github.com/bough/bough"
)

// maxBlockFrames bounds the work of reaching any one frame.
const maxBlockFrames = 4096

// block is a keyframe and the frames that follow it. It never changes.
type block struct {
	tree       *tree
	first, end int64 // the indexes of its frames, without end
	lastTick   int64
	data       []byte

	summarise sync.Once
	summary   []laneSpan
}

// cursor reads a block's frames in order.
type cursor struct {
	decoder
	state

	// The rest of the last frame.
	flags   byte
	failure []byte
	reasons []storedReason
	changes []storedChange
}

type storedReason struct {
	event int
	text  []byte
}

type storedChange struct {
	entry  int
	before []byte
}

// open puts the cursor before a block's first frame.
func (c *cursor) open(b *block) {
	c.decoder = decoder{data: b.data, version: b.tree.version}
	c.readKeyframe(&c.decoder, b.tree.size)
}

// seek puts the cursor before the frame at index, with its nodes up to date.
func (c *cursor) seek(b *block, index int64) {
	c.open(b)
	for c.next < index {
		c.step()
	}
	c.settle(0)
}

func (c *cursor) status() bough.Status { return bough.Status(c.flags & statusMask) }

// step reads one frame.
func (c *cursor) step() {
	c.flags, c.reasons, c.changes = c.byte(), c.reasons[:0], c.changes[:0]
	if c.status() > bough.Skipped {
		c.fail(errors.New("a tick has no known status"))
	}
	c.seconds += c.varint()
	c.nanos += c.varint()
	if c.flags&hasEvents != 0 {
		kept := 0
		if c.version >= 2 {
			kept = int(c.below(int64(len(c.events))+1, "event"))
		}
		c.settle(kept)
		c.readEvents(&c.decoder, kept)
	}
	if c.flags&hasError != 0 {
		c.failure = c.bytes()
	}
	if c.flags&hasReasons != 0 {
		for range c.count(2) {
			// A node that gave a reason and then met an error may have no event for it.
			event := c.below(int64(len(c.events))+1, "event")
			c.reasons = append(c.reasons, storedReason{int(event), c.bytes()})
		}
	}
	if c.flags&hasChanges != 0 {
		c.readChanges()
	}
	if c.flags&isBetween == 0 {
		c.tick++
	}
	c.next++
}

func (c *cursor) readChanges() {
	for range c.count(2) {
		i := int(c.below(int64(len(c.entries))+1, "entry"))
		if i == len(c.entries) {
			c.entries = append(c.entries, entry{entryID: c.entryID(len(c.nodes))})
		}
		c.changes = append(c.changes, storedChange{i, c.entries[i].value})
		c.entries[i].value = c.value()
	}
}

// from returns a block of b's frames from index on.
func (b *block) from(index int64) *block {
	var c cursor
	c.seek(b, index)
	data := append(c.appendKeyframe(nil), c.data...)
	return &block{tree: b.tree, first: index, end: b.end, lastTick: b.lastTick, data: data}
}
