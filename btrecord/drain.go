package btrecord

import "time"

// rest is the time between two writes, which lets a fast tree's frames share one.
const rest = 2 * time.Millisecond

// piece is the frames of one chunk that a Writer's goroutine has taken.
type piece struct {
	tree   *tree // set if data begins a block
	data   []byte
	frames Range
	last   bool // no more were waiting
}

// drain is the Writer's goroutine. It never holds the lock while it writes.
func (w *Writer) drain(file *fileWriter) {
	defer close(w.done)
	resting := time.NewTimer(0)
	defer resting.Stop()
	var p piece
	file.flush()
	w.confirm(p.frames, file.err)
	for file.err == nil && w.take(&p) {
		if p.tree != nil {
			file.addBlock(p.tree, p.data)
		} else {
			file.add(framesRecord, p.data)
		}
		file.flush()
		w.confirm(p.frames, file.err)
		if p.last {
			resting.Reset(rest)
			select {
			case <-resting.C:
			case <-w.hurry:
			}
		}
	}
	file.end()
	w.confirm(Range{}, file.err)
}

// take waits for frames and copies them. It reports false once the writer is closed and has none.
func (w *Writer) take(p *piece) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.next == w.queue.next {
		if w.closed {
			return false
		}
		w.changed.Wait()
	}
	c := w.queue.held()[0]
	*p = piece{data: append(p.data[:0], c.data[w.taken:]...), frames: Range{w.next, c.end}, last: c.end == w.queue.next}
	if w.taken == 0 {
		p.tree = c.tree
	}
	w.next, w.taken = c.end, len(c.data)
	w.relieve()
	return true
}

// confirm tells those who wait how writing some frames went.
func (w *Writer) confirm(frames Range, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.written = max(w.written, frames.To)
	if err != nil && w.err == nil {
		w.err = err
		w.dropped += frames.To - frames.From + w.queue.next - w.next
	}
	w.changed.Broadcast()
}
