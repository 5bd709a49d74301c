package btlog

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// patience is the longest that a tick waits for its records to be handled. It waits at all so
// that, with a handler that keeps up, they stand in order among the program's own and are
// out when the program exits.
const patience = 10 * time.Millisecond

// maxWaiting is how many records may wait for a handler before the oldest are dropped.
const maxWaiting = 50_000

// batch is the records of one tick.
type batch struct {
	ctx     context.Context
	handler slog.Handler
	records []slog.Record
	queued  time.Time
	done    chan struct{} // closed once they are handled or dropped
}

// queue takes batches to their handler on a goroutine, which lives only while there are some.
type queue struct {
	mu       sync.Mutex
	batches  []*batch
	waiting  int // the records in batches
	dropped  int // records, since that was last reported
	draining bool
	behind   bool // the handler has run out of patience, and has not been prompt since
}

// unhandled has a key for each batch that is not done, of any queue.
var unhandled sync.Map

// Flush waits until all that listeners have logged so far has been handled, or ctx ends. Call
// it before the program exits if a handler may be slow, as one that uses the network is.
func Flush(ctx context.Context) error {
	for key := range unhandled.Range {
		select {
		case <-key.(*batch).done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

func (b *batch) finish() {
	unhandled.Delete(b)
	close(b.done)
}

// send queues a batch, and waits a little for it unless the handler is behind.
func (q *queue) send(b *batch) {
	b.queued, b.done = time.Now(), make(chan struct{})
	unhandled.Store(b, nil)
	if behind := q.add(b); behind {
		return
	}
	select {
	case <-b.done:
	case <-time.After(patience):
		q.setBehind(true)
	}
}

func (q *queue) add(b *batch) (behind bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.waiting > maxWaiting {
		oldest := q.pop()
		q.dropped += len(oldest.records)
		oldest.finish()
	}
	q.batches = append(q.batches, b)
	q.waiting += len(b.records)
	if !q.draining {
		q.draining = true
		go q.drain()
	}
	return q.behind
}

func (q *queue) pop() *batch {
	b := q.batches[0]
	q.batches[0] = nil
	q.batches = q.batches[1:]
	q.waiting -= len(b.records)
	return b
}

func (q *queue) setBehind(behind bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.behind = behind
}

// take returns the next batch, and how many records were dropped before it. Nil ends the draining.
func (q *queue) take() (b *batch, dropped int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.batches) == 0 {
		q.draining = false
		return nil, 0
	}
	dropped, q.dropped = q.dropped, 0
	return q.pop(), dropped
}

// drain ignores a handler's errors as a Logger does: there is nowhere to report them.
func (q *queue) drain() {
	for b, dropped := q.take(); b != nil; b, dropped = q.take() {
		if dropped > 0 {
			notice := slog.NewRecord(b.records[0].Time, slog.LevelError, "dropped", 0)
			notice.AddAttrs(slog.Int("records", dropped))
			_ = b.handler.Handle(b.ctx, notice)
		}
		for _, record := range b.records {
			_ = b.handler.Handle(b.ctx, record)
		}
		q.setBehind(time.Since(b.queued) > patience)
		b.finish()
	}
}
