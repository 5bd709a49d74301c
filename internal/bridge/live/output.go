package live

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// spool takes what a live run prints, and never waits for the reader. A goroutine does
// the writing. Once spoolLimit bytes wait, the older half of them is dropped.
type spool struct {
	out     *watchedWriter
	dropped func(total int) // is told how many lines were dropped so far
	done    chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	waiting [][]byte // whole writes, so that no line is cut; the first is being written
	size    int
	lost    int // lines
	closed  bool
	err     error
}

const (
	spoolLimit = 64 << 20
	// spoolOverhead is about what it takes to keep a write, however short.
	spoolOverhead = 64
)

func newSpool(out io.Writer, dropped func(total int)) *spool {
	s := &spool{out: &watchedWriter{out: out}, dropped: dropped, done: make(chan struct{})}
	s.changed.L = &s.mu
	go s.drain()
	return s
}

// Write returns the error of an earlier write, if one has failed.
func (s *spool) Write(text []byte) (int, error) {
	lost, err := s.add(text)
	if err != nil {
		return 0, err
	}
	if lost > 0 {
		s.dropped(lost)
	}
	return len(text), nil
}

// add returns how many lines are lost so far, if it had to drop any.
func (s *spool) add(text []byte) (lost int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil || len(text) == 0 {
		return 0, s.err
	}
	if s.size > spoolLimit {
		s.dropOlderHalf()
		lost = s.lost
	}
	s.waiting = append(s.waiting, bytes.Clone(text))
	s.size += len(text) + spoolOverhead
	s.changed.Signal()
	return lost, nil
}

func (s *spool) dropOlderHalf() {
	end := 1
	for ; end < len(s.waiting) && s.size > spoolLimit/2; end++ {
		s.size -= len(s.waiting[end]) + spoolOverhead
	}
	s.lost += countLines(s.waiting[1:end])
	s.waiting = slices.Delete(s.waiting, 1, end)
}

func countLines(writes [][]byte) (lines int) {
	for _, text := range writes {
		lines += max(bytes.Count(text, []byte("\n")), 1)
	}
	return lines
}

func (s *spool) drain() {
	defer close(s.done)
	for text := s.next(); text != nil; text = s.next() {
		_, err := s.out.Write(text)
		s.mu.Lock()
		s.waiting[0], s.waiting = nil, s.waiting[1:]
		s.size -= len(text) + spoolOverhead
		s.err = err
		s.mu.Unlock()
	}
}

// next waits for something to write. It returns nil when nothing more is to be written.
func (s *spool) next() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.waiting) == 0 && !s.closed && s.err == nil {
		s.changed.Wait()
	}
	if len(s.waiting) == 0 || s.err != nil {
		return nil
	}
	return s.waiting[0]
}

// close waits for the reader for as long as the ending allows, and returns the error of a write.
func (s *spool) close(end ending) error {
	s.mu.Lock()
	s.closed = true
	s.changed.Signal()
	s.mu.Unlock()

	written := end.await(s.done, s.out)
	s.mu.Lock()
	lost, err := s.lost+countLines(s.waiting), s.err
	s.mu.Unlock()
	if !written {
		s.dropped(lost)
	}
	return err
}

// spoolOutput returns spools for standard output and standard error, which say on the second what they drop.
func spoolOutput(out, err io.Writer) (stdout, stderr *spool) {
	say := func(name string) func(int) {
		return func(total int) {
			fmt.Fprintf(stderr, "bough: %s is not being read: %d lines were dropped in all\n", name, total)
		}
	}
	stderr = newSpool(err, say("standard error"))
	return newSpool(out, say("standard output")), stderr
}

// watchedWriter counts the pieces that it has written, which tells a slow reader from a dead one.
type watchedWriter struct {
	out    io.Writer
	pieces atomic.Int64
}

func (w *watchedWriter) Write(text []byte) (written int, err error) {
	const piece = 4096
	for part := range slices.Chunk(text, piece) {
		n, err := w.out.Write(part)
		written += n
		if err != nil {
			return written, err
		}
		w.pieces.Add(1)
	}
	return written, nil
}

// ending says how long a run that is over waits for its readers.
type ending struct {
	began       time.Time
	interrupted context.Context
	killed      <-chan struct{}
}

// How long a reader may take nothing: after the run, after Ctrl-C, and at the least.
const (
	readerPatience      = 10 * time.Second
	interruptedPatience = 5 * time.Second
	leastPatience       = time.Second
)

// await reports whether done is closed before the reader of w is given up for dead.
// Silence counts from the end of the run, so the waits for dead readers do not add up.
func (e ending) await(done <-chan struct{}, w *watchedWriter) bool {
	heard, pieces := e.began, w.pieces.Load()
	for wait := leastPatience; ; wait = leastPatience / 10 {
		select {
		case <-done:
			return true
		case <-time.After(wait):
		}
		if now := w.pieces.Load(); now != pieces {
			heard, pieces = time.Now(), now
		}
		if time.Since(heard) >= e.patience() {
			return false
		}
	}
}

func (e ending) patience() time.Duration {
	select {
	case <-e.killed:
		return 0
	default:
	}
	if e.interrupted.Err() != nil {
		return interruptedPatience
	}
	return readerPatience
}
