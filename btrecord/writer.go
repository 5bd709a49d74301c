package btrecord

import (
	"cmp"
	"io"
	"os"
	"sync"

	"github.com/bough/bough"
)

// Writer streams the frames of one instance to a file. A goroutine of its own does the
// writing, so a slow disk delays no tick: once too much waits, the oldest is dropped.
// Its methods may be called from any goroutine.
type Writer struct {
	backlog  int
	lossless bool
	owned    *os.File      // set by Create
	hurry    chan struct{} // cuts the goroutine's rest short
	done     chan struct{}

	mu      sync.Mutex
	changed sync.Cond // there are frames to write, or they were written
	queue   queue
	taken   int   // how many bytes of the oldest chunk the goroutine has
	next    int64 // the first frame that it does not have
	written int64 // frames before this one are written or dropped
	dropped int64
	closed  bool
	err     error
}

// Option sets up a [Writer].
type Option func(*Writer)

const defaultBacklog = 16 << 20

// Backlog sets about how many bytes may wait to be written. The default is 16 MiB.
func Backlog(bytes int) Option { return func(w *Writer) { w.backlog = max(bytes, 0) } }

// Lossless makes a tick wait for the disk when the backlog is full, so that
// nothing is dropped. It is for trees on a virtual clock.
func Lossless() Option { return func(w *Writer) { w.lossless = true } }

// NewWriter begins a recording on out. Close the writer when the instance is done.
func NewWriter(out io.Writer, options ...Option) *Writer {
	w := &Writer{backlog: defaultBacklog, hurry: make(chan struct{}, 1), done: make(chan struct{})}
	w.changed.L = &w.mu
	for _, option := range options {
		option(w)
	}
	go w.drain(newFileWriter(out, Version))
	return w
}

// Record is the writer's [bough.Listener]. It does nothing after Close.
func (w *Writer) Record(t *bough.Trace) {
	w.mu.Lock()
	defer w.mu.Unlock()
	isOpen := w.admit()
	if !isOpen {
		return
	}
	w.makeRoom(t)
	w.queue.add(t)
	if w.written == w.queue.next-1 {
		w.changed.Broadcast()
	}
}

// admit waits until the writer can take a frame. It reports false if that is closed or has failed.
func (w *Writer) admit() bool {
	for w.lossless && w.queue.sealed > w.backlog && w.err == nil {
		w.await()
	}
	if !w.closed && w.err != nil {
		w.dropped++
	}
	return !w.closed && w.err == nil
}

// makeRoom begins a chunk if t cannot go into the newest.
func (w *Writer) makeRoom(t *bough.Trace) {
	if !w.queue.ready(t) {
		w.queue.begin(t)
		w.relieve()
	}
}

// relieve removes the chunks that the goroutine has, and those that exceed the backlog.
func (w *Writer) relieve() {
	for q := &w.queue; len(q.held()) > 1; q.pop() {
		oldest := q.held()[0]
		if w.next < oldest.end && (w.lossless || q.sealed <= w.backlog) {
			return
		}
		w.dropped += oldest.end - w.next
		w.next, w.taken = oldest.end, 0
	}
}

// await waits, with the lock held, for the goroutine to write something.
func (w *Writer) await() {
	w.nudge()
	w.changed.Wait()
}

func (w *Writer) nudge() {
	select {
	case w.hurry <- struct{}{}:
	default:
	}
}

// Flush waits until the frames recorded so far are written or dropped, and returns
// the error that stopped the writer, if one has.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for end := w.queue.next; w.written < end && w.err == nil; {
		w.await()
	}
	return w.err
}

// Dropped counts the frames that were dropped, or lost to an error in writing.
func (w *Writer) Dropped() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dropped
}

// Close writes what waits and ends the recording. It returns the first error in writing.
func (w *Writer) Close() error {
	w.mu.Lock()
	first := !w.closed
	w.closed = true
	w.changed.Broadcast()
	w.mu.Unlock()
	w.nudge()
	<-w.done
	if first && w.owned != nil {
		return cmp.Or(w.err, w.owned.Close())
	}
	return w.err
}
