package btrecord

import (
	"slices"
	"time"

	"github.com/bough/bough"
)

// A chunk is full at this many frames, or this many bytes of them. A large
// keyframe raises both, so that keyframes stay a small part of the cost.
const (
	chunkFrames = 256
	chunkBytes  = 64 << 10
)

// maxSpare is how many chunks are kept for reuse: enough for a Writer's rest between writes.
const maxSpare = 64

// chunk is a block in the making. Its bytes are only ever added to.
type chunk struct {
	tree       *tree
	first, end int64
	lastTick   int64
	data       []byte
	// lent is set once a Recording shares data, which then cannot be reused.
	lent *block
}

// queue encodes traces into chunks. Its owner locks it, and takes chunks from its front.
type queue struct {
	encoder
	chunks  []*chunk // oldest first, from head on
	head    int
	spare   []*chunk
	fullAt  int64 // the index at which the newest chunk is full
	fullLen int   // or the length
	sealed  int   // the bytes in all chunks but the newest
}

func (q *queue) held() []*chunk { return q.chunks[q.head:] }

// ready reports whether t may go into the newest chunk.
func (q *queue) ready(t *bough.Trace) bool {
	return q.next < q.fullAt && q.continues(t) && len(q.chunks[len(q.chunks)-1].data) < q.fullLen
}

// begin adds a chunk for t to go into.
func (q *queue) begin(t *bough.Trace) {
	if !q.continues(t) {
		q.adopt(t)
	}
	q.forgetUnset()
	before := 0
	if len(q.chunks) > 0 {
		before = len(q.chunks[len(q.chunks)-1].data)
	}
	c := q.emptyChunk(before + before/4)
	*c = chunk{tree: q.tree, first: q.next, end: q.next, data: q.appendKeyframe(c.data[:0])}
	q.fullAt = q.next + int64(min(max(len(c.data)/4, chunkFrames), maxBlockFrames))
	q.fullLen = chunkBytes + 4*len(c.data)
	q.chunks, q.sealed = append(q.chunks, c), q.sealed+before
}

func (q *queue) emptyChunk(capacity int) (c *chunk) {
	last := len(q.spare) - 1
	if last < 0 {
		return &chunk{data: make([]byte, 0, capacity)}
	}
	c, q.spare = q.spare[last], q.spare[:last]
	return c
}

func (q *queue) add(t *bough.Trace) { q.addFrame(t, t.Time(), q.changes()) }

func (q *queue) addFrame(t *bough.Trace, now time.Time, changes []bough.Change) {
	c := q.chunks[len(q.chunks)-1]
	c.data = q.appendFrame(c.data, t, now, changes)
	c.end, c.lastTick = q.next, q.tick
}

// pop removes the oldest chunk, which must not be the newest.
func (q *queue) pop() {
	c := q.chunks[q.head]
	q.chunks[q.head], q.sealed = nil, q.sealed-len(c.data)
	if c.lent == nil && len(q.spare) < maxSpare {
		q.spare = append(q.spare, c)
	}
	q.head++
	if q.head > len(q.chunks)/2 {
		q.chunks, q.head = slices.Delete(q.chunks, 0, q.head), 0
	}
}
