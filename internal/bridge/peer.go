package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/bough/bough/internal/plain"
)

// peer is the protocol's near end. None of its methods waits for the program to read.
type peer struct {
	*process
	incoming chan received // closed when the program has gone
	queued   chan struct{}
	closed   chan struct{}
	drained  chan struct{}

	mu     sync.Mutex
	outbox []byte
}

// received is a message, or what is wrong with a line.
type received struct {
	*message
	err error
}

// faultf describes what the program did wrong.
func faultf(format string, args ...any) error {
	return errors.New(plain.Text("the leaves program " + fmt.Sprintf(format, args...)))
}

func newPeer(child *process) *peer {
	p := &peer{process: child, incoming: make(chan received), queued: make(chan struct{}, 1), closed: make(chan struct{}), drained: make(chan struct{})}
	lines := make(chan received)
	go p.read(lines)
	go p.relay(lines)
	go p.write()
	return p
}

func (p *peer) close(grace time.Duration) {
	close(p.closed)
	p.end(p.drained, grace)
}

// declaration waits for the program's first message.
func (p *peer) declaration(ctx context.Context, limit time.Duration) (*message, error) {
	select {
	case first, ok := <-p.incoming:
		switch {
		case !ok:
			return nil, faultf("%s before it declared its leaves", p.fate())
		case first.err == nil && first.Type != "declare":
			return nil, faultf(`sent %q before "declare"`, first.Type)
		}
		return first.message, first.err
	case <-time.After(limit):
		return nil, faultf("declared no leaves within %v; it must flush its output after each line", limit)
	case <-ctx.Done():
		return nil, ErrInterrupted
	}
}

func (p *peer) send(r request) error {
	line, err := json.Marshal(r)
	if err != nil {
		return fmt.Errorf("the ports cannot be sent: %w", err)
	}
	p.mu.Lock()
	p.outbox = append(append(p.outbox, line...), '\n')
	p.mu.Unlock()
	select {
	case p.queued <- struct{}{}:
	default:
	}
	return nil
}

func (p *peer) write() {
	for {
		select {
		case <-p.queued:
		case <-p.closed:
			return
		}
		p.mu.Lock()
		lines := p.outbox
		p.outbox = nil
		p.mu.Unlock()
		_, _ = p.input.Write(lines) // a program that takes no input misses its next ping
	}
}

// read goes on after a bad line, so that halts can still be confirmed.
func (p *peer) read(lines chan<- received) {
	defer close(lines)
	defer close(p.drained)
	reader := bufio.NewReaderSize(p.output, maxLine+len("\r\n"))
	for {
		line, err := reader.ReadSlice('\n')
		var next received
		if err == bufio.ErrBufferFull {
			next.err = faultf("wrote a line of over %d MiB: %s", maxLine>>20, excerpt(line))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			if next.message, next.err = parse(line); next.err != nil {
				next.err = faultf("%v", next.err)
			}
		}
		if next.message != nil || next.err != nil {
			p.pass(lines, next)
		}
		if err != nil && err != bufio.ErrBufferFull {
			return
		}
	}
}

// relay ends the messages when the program exits, though a process that it
// started may keep its output open. Its last lines get a moment to arrive.
func (p *peer) relay(lines <-chan received) {
	defer close(p.incoming)
	exited := p.exited
	var late <-chan time.Time
	for {
		select {
		case next, ok := <-lines:
			if !ok {
				return
			}
			p.pass(p.incoming, next)
		case <-exited:
			exited, late = nil, time.After(patience/4)
		case <-late:
			return
		}
	}
}

func (p *peer) pass(to chan<- received, next received) {
	select {
	case to <- next:
	case <-p.closed:
	}
}
