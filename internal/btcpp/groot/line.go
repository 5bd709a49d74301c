package groot

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"net"
)

const (
	// replyFrames is how many frames a reply has: an empty one, its head and its body.
	replyFrames  = 3
	maxFrameSize = 32 << 20
)

var errLargeReply = fmt.Errorf("a reply is larger than %d MiB", maxFrameSize>>20)

// ZeroMQ opens with a greeting. Each frame then has a byte of flags, and its size in one byte or eight.
const (
	greetingSize = 64
	flagMore     = 1
	flagLong     = 2
)

// boundedLine refuses a message that is too large before the ZeroMQ library sees its
// size, since that allocates whatever a peer claims.
type boundedLine struct {
	net.Conn
	in      *bufio.Reader
	allowed int // bytes up to the next frame
	frames  int // of this message so far
}

func bounded(line net.Conn) *boundedLine {
	return &boundedLine{Conn: line, in: bufio.NewReader(line), allowed: greetingSize}
}

func (l *boundedLine) Read(p []byte) (int, error) {
	if l.allowed == 0 {
		if err := l.allowFrame(); err != nil {
			return 0, err
		}
	}
	n, err := l.in.Read(p[:min(len(p), l.allowed)])
	l.allowed -= n
	return n, err
}

func (l *boundedLine) allowFrame() error {
	head, err := l.in.Peek(2)
	if err != nil {
		return err
	}
	flags, size := head[0], uint64(head[1])
	if flags&flagLong != 0 {
		head, err = l.in.Peek(9)
		if err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(head[1:])
	}
	l.frames++
	switch {
	case size > maxFrameSize:
		return errLargeReply
	case l.frames > replyFrames:
		return errNotPublisher
	case flags&flagMore == 0:
		l.frames = 0
	}
	l.allowed = len(head) + int(size)
	return nil
}
