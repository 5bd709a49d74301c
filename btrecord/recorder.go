package btrecord

import (
	"io"
	"sync"

	"github.com/bough/bough"
)

// Recorder keeps the last frames of one instance in memory. Any goroutine may read
// it while the instance ticks. Once it is full, recording allocates nothing, unless
// it is being read or the blackboard gets values other than numbers, bools and strings.
type Recorder struct {
	keep  int64
	mu    sync.Mutex
	queue queue
}

// NewRecorder makes a recorder of the last n frames, and of at least one.
func NewRecorder(n int) *Recorder { return &Recorder{keep: int64(max(n, 1))} }

// Record is the recorder's [bough.Listener].
func (r *Recorder) Record(t *bough.Trace) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.queue.ready(t) {
		r.makeRoom(t)
	}
	r.queue.add(t)
}

// makeRoom begins a chunk for t, and lets go of those that are too old to keep.
func (r *Recorder) makeRoom(t *bough.Trace) {
	q := &r.queue
	q.begin(t)
	for q.held()[0].end <= q.next-r.keep {
		q.pop()
	}
}

// End returns the index that the next frame will have. It is the cheap way to
// learn whether there is anything new.
func (r *Recorder) End() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.queue.next
}

// Recording returns the frames that the recorder holds now. It copies next to
// nothing, and later ticks do not change it.
func (r *Recorder) Recording() *Recording {
	blocks, first := r.lend()
	if len(blocks) > 0 && blocks[0].first < first {
		blocks[0] = blocks[0].from(first)
	}
	return &Recording{blocks: blocks}
}

func (r *Recorder) lend() (blocks []*block, first int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	first = r.queue.next - r.keep
	blocks = make([]*block, 0, len(r.queue.held()))
	for _, c := range r.queue.held() {
		if c.end <= first {
			continue
		}
		if c.lent == nil || c.lent.end != c.end {
			c.lent = &block{tree: c.tree, first: c.first, end: c.end, lastTick: c.lastTick, data: c.data}
		}
		blocks = append(blocks, c.lent)
	}
	return blocks, first
}

// WriteTo writes the frames that the recorder holds now, as a file for [Open].
func (r *Recorder) WriteTo(out io.Writer) (int64, error) { return r.Recording().WriteTo(out) }
