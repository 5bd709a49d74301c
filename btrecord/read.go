package btrecord

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
)

// The limits of a file that is read, since it is held in memory.
const (
	MaxFileSize int64 = 4 << 30
	// MaxNodes bounds the nodes in all its different trees together.
	MaxNodes = 2 * bough.MaxNodes
)

// ErrNotRecording is returned for a file that does not begin as a recording does.
var ErrNotRecording = errors.New("not a bough recording")

var errTooLarge = fmt.Errorf("the recording is larger than %d GiB", MaxFileSize>>30)

// Open reads a recording from a file. See [Read].
func Open(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r, err := read(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", plain.Text(path), err)
	}
	return r, nil
}

// Read reads and checks a whole recording. One that was cut short is read up to its
// last whole frame; one that is damaged is an error.
func Read(in io.Reader) (*Recording, error) { return read(in, 0) }

func read(in io.Reader, size int64) (*Recording, error) {
	version, err := readVersion(in)
	if err != nil {
		return nil, err
	}
	if size > MaxFileSize {
		return nil, errTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if n, err := data.ReadFrom(io.LimitReader(in, MaxFileSize+1)); err != nil {
		return nil, err
	} else if n > MaxFileSize {
		return nil, errTooLarge
	}
	return parse(data.Bytes(), version)
}

func readVersion(in io.Reader) (version byte, err error) {
	var head [len(magic) + 1]byte
	_, err = io.ReadFull(in, head[:])
	version = head[len(magic)]
	switch {
	case err != nil && err != io.EOF && err != io.ErrUnexpectedEOF:
		return 0, err
	case string(head[:len(magic)]) != magic || version == 0:
		return 0, ErrNotRecording
	case version > Version:
		return 0, fmt.Errorf("the recording has format version %d, and this release of bough reads up to %d", version, Version)
	}
	return version, nil
}

// parser checks every record, so that reading a frame later cannot fail.
type parser struct {
	Recording
	version byte
	cursor  cursor
	trees   map[string]*tree // a tree that is swapped back in is the same tree
	nodes   int              // in those trees
	tree    *tree
	block   *block // the one that more frames may be added to
}

func parse(data []byte, version byte) (*Recording, error) {
	p := parser{Recording: Recording{truncated: true}, version: version, trees: map[string]*tree{}}
	for rest := data; len(rest) > 0; {
		kind, body, cut, err := nextRecord(rest)
		if err == nil {
			err = p.record(kind, body)
		}
		if cut {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("the recording is damaged at byte %d: %w", len(magic)+1+len(data)-len(rest), err)
		}
		rest = rest[headerSize+len(body):]
	}
	return &Recording{blocks: p.blocks, truncated: p.truncated}, nil
}

// nextRecord returns the record that data begins with. If a crash has cut it short, or
// left zeros in place of its end, the body is what there is of it.
func nextRecord(data []byte) (kind byte, body []byte, cut bool, err error) {
	field := func(i int) uint32 { return binary.LittleEndian.Uint32(data[1+4*i:]) }
	size := int64(headerSize)
	if len(data) >= headerSize && field(2) == crc32.ChecksumIEEE(data[:headerSize-4]) {
		size += int64(field(0))
		if size <= int64(len(data)) && field(1) == crc32.ChecksumIEEE(data[headerSize:size]) {
			return data[0], data[headerSize:size], false, nil
		}
	}
	switch written := bytes.TrimRight(data, "\x00"); {
	case int64(len(written)) >= size:
		return 0, nil, false, errors.New("a checksum does not match")
	case size == headerSize:
		return 0, nil, true, errShort
	case int64(len(data)) < size && len(data)-len(written) <= maxOwnZeros:
		return data[0], data[headerSize:], true, nil
	default:
		return data[0], data[headerSize:max(len(written), headerSize)], true, nil
	}
}

// maxOwnZeros is the longest run of zeros at the end of a cut file that is taken
// to be data: a frame may end in a float that is 0.
const maxOwnZeros = 8

func (p *parser) record(kind byte, body []byte) error {
	switch {
	case !p.truncated:
		return errors.New("there is more after its end")
	case kind == endRecord:
		p.truncated = false
	case kind == treeRecord:
		return p.useTree(body)
	case kind == blockRecord && p.tree != nil:
		return p.beginBlock(body)
	case kind == framesRecord && p.block != nil:
		// The bytes move back over the record's header, to join the rest of their block.
		start := len(p.block.data)
		p.cursor.data = append(p.block.data, body...)[start:]
		return p.frames()
	default:
		return fmt.Errorf("a record of kind %q is out of place", kind)
	}
	return nil
}

func (p *parser) useTree(body []byte) (err error) {
	p.tree, p.block = p.trees[string(body)], nil
	if p.tree != nil {
		return nil
	}
	p.tree, err = storedTree(body, p.version)
	p.trees[string(body)] = p.tree
	p.nodes += p.tree.size
	if err == nil && p.nodes > MaxNodes {
		return fmt.Errorf("its trees have more than %d nodes in all", MaxNodes)
	}
	return err
}

func (p *parser) beginBlock(body []byte) error {
	b, c := &block{tree: p.tree, data: body}, &p.cursor
	c.open(b)
	if c.err != nil {
		return c.err
	}
	if c.next < p.Range().To {
		return errors.New("its frames are out of order")
	}
	b.first, b.end, b.data = c.next, c.next, body[:len(body)-len(c.data)]
	p.block = b
	return p.frames()
}

// frames adds to the block the frames at the cursor, whose bytes follow the block's.
func (p *parser) frames() error {
	b, c := p.block, &p.cursor
	for size := len(b.data) + len(c.data); len(c.data) > 0; {
		c.step()
		if c.err != nil {
			return c.err
		}
		if c.next-b.first > maxBlockFrames {
			return fmt.Errorf("a block has more than %d frames", maxBlockFrames)
		}
		if b.end == b.first {
			p.blocks = append(p.blocks, b)
		}
		b.end, b.lastTick, b.data = c.next, c.tick, b.data[:size-len(c.data)]
	}
	return nil
}
