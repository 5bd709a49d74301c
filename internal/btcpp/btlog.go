package btcpp

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/bough/bough/btxml"
)

// A .btlog file holds this text, a version byte, the length of the tree's XML in four bytes,
// that XML, the time at which it began in eight, and then packed transitions.
const (
	btlogMagic   = "BTCPP4-FileLogger2"
	btlogVersion = 1
)

func readBtlog(ctx context.Context, file io.Reader, size int64) (*Log, error) {
	if size > maxTransitions*PackedSize {
		return nil, errTooMany
	}
	in := bufio.NewReaderSize(io.LimitReader(file, size), 64<<10) // what is added meanwhile is left
	tree, origin, offset, err := readBtlogHead(in)
	if err != nil {
		return nil, err
	}
	log := &Log{Foreign: true}
	b := builder{ctx: ctx}
	run := b.begin(1, tree)
	var packed [PackedSize]byte
	for ; ; offset += PackedSize {
		_, err := io.ReadFull(in, packed[:])
		if err == io.EOF {
			break
		}
		if err == io.ErrUnexpectedEOF {
			log.Warning = cutShort
			break
		}
		if err != nil {
			return nil, err
		}
		t, err := tree.Unpack(packed[:], origin)
		if err != nil && [3]byte(packed[6:]) == [3]byte{} && onlyZeros(in) {
			log.Warning = cutShort
			break
		}
		if err != nil {
			return nil, fmt.Errorf("it is damaged at byte %d: %w", offset, err)
		}
		if err := b.add(run, t); err != nil {
			return nil, err
		}
	}
	log.Runs = b.close()
	return log, nil
}

func readBtlogHead(in io.Reader) (tree *Tree, origin, size int64, err error) {
	var head struct {
		Magic   [len(btlogMagic)]byte
		Version uint8
		Length  uint32
	}
	if binary.Read(in, binary.LittleEndian, &head) != nil {
		return nil, 0, 0, errCutInHead
	}
	if head.Version != btlogVersion {
		return nil, 0, 0, fmt.Errorf("its format has version %d, and bough reads version %d", head.Version, btlogVersion)
	}
	if head.Length > btxml.MaxFileSize {
		return nil, 0, 0, errLargeTree
	}
	xml := make([]byte, head.Length)
	if _, err := io.ReadFull(in, xml); err != nil {
		return nil, 0, 0, errCutInHead
	}
	if binary.Read(in, binary.LittleEndian, &origin) != nil {
		return nil, 0, 0, errCutInHead
	}
	tree, err = ReadTree(xml, nil)
	return tree, origin, int64(binary.Size(head) + len(xml) + binary.Size(origin)), err
}

// onlyZeros reads on to see whether a file ends in zeros, as a loss of power may leave it.
func onlyZeros(rest io.ByteReader) bool {
	for {
		b, err := rest.ReadByte()
		if err != nil || b != 0 {
			return err == io.EOF
		}
	}
}
