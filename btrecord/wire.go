package btrecord

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf8"
)

// maxText bounds the bytes that are kept of a value or an error.
const maxText = 4096

// errShort says that data ends in the middle of something.
var errShort = errors.New("it ends too soon")

func appendNumber[T int | int64](data []byte, n T) []byte {
	return binary.AppendUvarint(data, uint64(n))
}

func appendText(data []byte, text string) []byte {
	return append(appendNumber(data, len(text)), text...)
}

// appendClipped writes text, ending it with an ellipsis if it is too long.
func appendClipped(data []byte, text string) []byte {
	const ellipsis = "…"
	if len(text) <= maxText {
		return appendText(data, text)
	}
	end := maxText
	for end > maxText-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	data = appendNumber(data, end+len(ellipsis))
	return append(append(data, text[:end]...), ellipsis...)
}

// decoder reads what the append functions wrote. After its first error it reads
// only zeros, so callers check once, at the end.
type decoder struct {
	data    []byte
	err     error
	version byte // of the format, where data is a block
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.data = nil
}

func (d *decoder) uvarint() uint64 {
	n, size := binary.Uvarint(d.data)
	switch {
	case size > 0:
		d.data = d.data[size:]
	case size == 0:
		d.fail(errShort)
	default:
		d.fail(errors.New("a number is too long"))
	}
	return n
}

func (d *decoder) varint() int64 {
	n := d.uvarint()
	return int64(n>>1) ^ -int64(n&1)
}

// below reads a number that must be less than limit.
func (d *decoder) below(limit int64, what string) int64 { return d.check(d.uvarint(), limit, what) }

// check returns a number that was read, if it is less than limit.
func (d *decoder) check(n uint64, limit int64, what string) int64 {
	if n >= uint64(limit) {
		d.fail(fmt.Errorf("%s %d is out of range", what, n))
		return 0
	}
	return int64(n)
}

// count reads the length of a list whose items take at least size bytes each, which
// keeps a damaged length from claiming more memory than the file could fill.
func (d *decoder) count(size int) int {
	n := d.uvarint()
	if n > uint64(len(d.data)/size) {
		d.fail(errShort)
		return 0
	}
	return int(n)
}

func (d *decoder) take(size int) []byte {
	if size > len(d.data) {
		d.fail(errShort)
		return make([]byte, size)
	}
	taken := d.data[:size:size]
	d.data = d.data[size:]
	return taken
}

func (d *decoder) byte() byte    { return d.take(1)[0] }
func (d *decoder) bytes() []byte { return d.take(d.count(1)) }
func (d *decoder) text() string  { return string(d.bytes()) }
