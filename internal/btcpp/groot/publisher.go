// Package groot watches a running BehaviorTree.CPP program through its Groot2 publisher.
//
// It asks for the tree, the statuses and the blackboards, and has the publisher keep
// transitions for it. It makes none of the requests that set hooks or pause the tree.
package groot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"github.com/bough/bough/internal/btcpp"
	"github.com/bough/bough/internal/plain"
)

// A request begins with the protocol's number, its kind and four bytes of the asker's
// choosing. A reply begins with the same, and 16 bytes that are new with each publisher.
const (
	protocol = 2

	askTree        = 'T'
	askStatuses    = 'S'
	askBlackboards = 'B'
	askToRecord    = 'r'
	askTransitions = 't'
)

// kept is how many transitions a publisher keeps between two requests. It drops the oldest.
const kept = 1000

// patience is how long a publisher may take to answer.
const patience = 3 * time.Second

var (
	errNotPublisher = errors.New("it is no Groot2 publisher of BehaviorTree.CPP 4")
	errNotZeroMQ    = fmt.Errorf("%w: it takes no ZeroMQ requests", errNotPublisher)
	errRefused      = errors.New("the publisher refused a request")
)

// publisher is one connection.
type publisher struct {
	line   net.Conn
	zmq    *zmq4.Conn
	asked  uint32
	origin int64     // the robot's time when it began to record, in microseconds
	began  time.Time // and this machine's
}

// greet speaks ZeroMQ over a line. The library's own sockets would wait for ever on a silent one.
func greet(line net.Conn) (p *publisher, err error) {
	defer func() {
		if recover() != nil { // as the library does on a malformed handshake
			err = errNotZeroMQ
		}
	}()
	line.SetDeadline(time.Now().Add(patience))
	zmq, err := zmq4.Open(bounded(line), null.Security(), zmq4.Req, nil, false, nil)
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, err // as from a program that has just ended or is frozen, or a tunnel with nothing at its far end yet
	}
	if err != nil {
		return nil, errNotZeroMQ
	}
	return &publisher{line: line, zmq: zmq}, nil
}

// ask makes a request, and returns the body of the reply.
func (p *publisher) ask(kind byte, arguments ...string) ([]byte, error) {
	p.asked++
	head := binary.LittleEndian.AppendUint32([]byte{protocol, kind}, p.asked)
	frames := [][]byte{nil, head} // an empty frame opens each message
	for _, argument := range arguments {
		frames = append(frames, []byte(argument))
	}
	p.line.SetDeadline(time.Now().Add(patience))
	if err := p.zmq.SendMsg(zmq4.NewMsgFrom(frames...)); err != nil {
		return nil, err
	}
	reply, err := p.zmq.RecvMsg()
	switch {
	case errors.Is(err, errLargeReply): // without the library's words around it
		return nil, errLargeReply
	case errors.Is(err, errNotPublisher):
		return nil, errNotPublisher
	case err != nil:
		return nil, err
	case len(reply.Frames) != replyFrames:
		return nil, errNotPublisher
	case string(reply.Frames[1]) == "error":
		return nil, fmt.Errorf("%w: %s", errRefused, plain.Clip(string(reply.Frames[2]), 200))
	case !bytes.HasPrefix(reply.Frames[1], head):
		return nil, errNotPublisher
	}
	return reply.Frames[2], nil
}

// record has the publisher keep transitions from now on.
func (p *publisher) record() error {
	reply, err := p.ask(askToRecord, "start")
	if err != nil {
		return err
	}
	p.began = time.Now()
	p.origin, err = strconv.ParseInt(string(reply), 10, 64)
	if err != nil {
		return errNotPublisher
	}
	return nil
}

// now returns the time by the robot's clock.
func (p *publisher) now() int64 { return p.origin + time.Since(p.began).Microseconds() }

// news is the nodes' statuses, and the transitions up to just after those were read.
type news struct {
	statuses    []btcpp.Status // by node
	transitions []btcpp.Transition
}

func (p *publisher) news(tree *btcpp.Tree) (news, error) {
	statuses, err := p.ask(askStatuses)
	if err != nil {
		return news{}, err
	}
	transitions, err := p.ask(askTransitions)
	if err != nil {
		return news{}, err
	}
	n := news{statuses: make([]btcpp.Status, len(tree.Program.Nodes()))}
	if err := errors.Join(n.readStatuses(tree, statuses), n.readTransitions(tree, transitions, p.origin)); err != nil {
		return news{}, fmt.Errorf("%w: %w", errNotPublisher, err)
	}
	return n, nil
}

var errOddLength = errors.New("a reply has the wrong length")

// readStatuses reads two bytes of uid and one of status for each node.
func (n *news) readStatuses(tree *btcpp.Tree, reply []byte) error {
	const size, idleAfter = 3, 10 // an idle node has that added to its last status
	if len(reply)%size != 0 {
		return errOddLength
	}
	for packed := range slices.Chunk(reply, size) {
		status := packed[2]
		if status >= idleAfter {
			status = byte(btcpp.Idle)
		}
		t, err := tree.Transition(0, int64(binary.LittleEndian.Uint16(packed)), int64(status))
		if err != nil {
			return err
		}
		n.statuses[t.Node] = t.Status
	}
	return nil
}

func (n *news) readTransitions(tree *btcpp.Tree, reply []byte, origin int64) error {
	if len(reply)%btcpp.PackedSize != 0 {
		return errOddLength
	}
	for packed := range slices.Chunk(reply, btcpp.PackedSize) {
		t, err := tree.Unpack(packed, origin)
		if err != nil {
			return err
		}
		n.transitions = append(n.transitions, t)
	}
	return nil
}
