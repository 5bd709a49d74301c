package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/bough/bough/internal/plain"
)

// peer is the protocol's near end. None of its methods waits for the program to read.
//
// A tick waits for each condition in turn, and waking a goroutine costs more than a
// line does. So the sender writes, and the reader takes, with no goroutine between.
type peer struct {
	*process
	first   chan received       // the program's first message
	taker   chan func(received) // who takes the rest
	queued  chan struct{}
	closed  chan struct{}
	drained chan struct{}

	mu     sync.Mutex
	outbox []byte // what the pipe had no room for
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
	p := &peer{
		process: child, first: make(chan received, 1), taker: make(chan func(received), 1),
		queued: make(chan struct{}, 1), closed: make(chan struct{}), drained: make(chan struct{}),
	}
	go p.read()
	go p.write()
	return p
}

func (p *peer) close(grace time.Duration) {
	close(p.closed)
	p.end(p.drained, grace)
}

// declaration waits for the program's first message.
func (p *peer) declaration(ctx context.Context, limit time.Duration) (*message, error) {
	var first received
	select {
	case first = <-p.first:
	case <-p.departure():
		if len(p.first) == 0 {
			return nil, faultf("%s before it declared its leaves", p.fate())
		}
		first = <-p.first
	case <-time.After(limit):
		return nil, faultf("declared no leaves within %v; it must flush its output after each line", limit)
	case <-ctx.Done():
		return nil, ErrInterrupted
	}
	if first.err == nil && first.Type != "declare" {
		return nil, faultf(`sent %q before "declare"`, first.Type)
	}
	return first.message, first.err
}

// deliverTo has take called, in order, with each message after the declaration.
func (p *peer) deliverTo(take func(received)) { p.taker <- take }

// departure is closed when the program's output ends, or when it exits though a process
// that it started keeps that output open. Its last lines then get a moment to arrive.
func (p *peer) departure() <-chan struct{} {
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		select {
		case <-p.drained:
		case <-p.exited:
			within(patience/4, p.drained)
		}
	}()
	return gone
}

func (p *peer) send(r request) error {
	line, err := json.Marshal(r)
	if err != nil {
		return fmt.Errorf("the ports cannot be sent: %w", err)
	}
	line = append(line, '\n')
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.outbox) == 0 {
		line = line[writeWhatFits(p.input, line):]
	}
	if len(line) > 0 {
		p.outbox = append(p.outbox, line...)
		signal(p.queued)
	}
	return nil
}

func signal(event chan<- struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}

// write empties the outbox. Lines stay in it until they are written, so that none overtakes them.
func (p *peer) write() {
	for {
		select {
		case <-p.queued:
		case <-p.closed:
			return
		}
		p.mu.Lock()
		lines := p.outbox
		p.mu.Unlock()
		if len(lines) == 0 {
			continue
		}
		_, _ = p.input.Write(lines) // a program that takes no input misses its next ping
		p.mu.Lock()
		p.outbox = p.outbox[len(lines):]
		p.mu.Unlock()
	}
}

func (p *peer) read() {
	defer close(p.drained)
	reader := bufio.NewReaderSize(p.output, maxLine+len("\r\n"))
	first, ok := nextMessage(reader)
	if !ok {
		return
	}
	p.first <- first
	take := func(received) {}
	select {
	case take = <-p.taker:
	case <-p.closed:
	}
	// A bad line does not end this, so that halts can still be confirmed.
	for next, ok := nextMessage(reader); ok; next, ok = nextMessage(reader) {
		take(next)
		if reader.Buffered() == 0 {
			runtime.Gosched() // a tick that waited goes on on this thread, which the next read would block
		}
	}
}

// nextMessage passes over blank lines. It reports false at the end of the output.
func nextMessage(reader *bufio.Reader) (received, bool) {
	for {
		line, err := reader.ReadSlice('\n')
		if err == bufio.ErrBufferFull {
			return received{err: faultf("wrote a line of over %d MiB: %s", maxLine>>20, excerpt(line))}, true
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(line) > 0 {
			m, err := parse(line)
			if err != nil {
				return received{err: faultf("%v", err)}, true
			}
			return received{message: m}, true
		}
		if err != nil {
			return received{}, false
		}
	}
}
