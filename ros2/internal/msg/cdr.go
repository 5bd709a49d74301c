package msg

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
)

// A message in CDR begins with four bytes that give its byte order. After them each
// number is aligned to its size. A string or a sequence begins with its length,
// which for a string counts a closing NUL. A message with no fields is one byte.

const (
	headerSize   = 4
	bigEndian    = 0
	littleEndian = 1
)

// Encode returns a message as CDR. It takes all that [Converter.Convert] does.
func (t *Type) Encode(message any) ([]byte, error) {
	whole, err := Converter{}.Convert(t.Whole(), message)
	if err != nil {
		return nil, err
	}
	return appendValue([]byte{0, littleEndian, 0, 0}, t.Whole(), whole), nil
}

func appendValue(data []byte, f Field, value any) []byte {
	switch value := value.(type) {
	case []any:
		if f.Shape == Sequence {
			data = appendBits(data, uint64(len(value)), 4)
		}
		for _, item := range value {
			data = appendValue(data, f.element(), item)
		}
		return data
	case map[string]any:
		if len(f.Message.Fields) == 0 {
			return append(data, 0)
		}
		for _, member := range f.Message.Fields {
			data = appendValue(data, member, value[member.Name])
		}
		return data
	case string:
		data = appendBits(data, uint64(len(value)+1), 4)
		return append(append(data, value...), 0)
	}
	return appendBits(data, bitsOf(f.Kind, value), f.Kind.size())
}

func bitsOf(kind Kind, value any) uint64 {
	switch kind {
	case Bool:
		if value.(bool) {
			return 1
		}
		return 0
	case Float32:
		return uint64(math.Float32bits(float32(value.(float64))))
	case Float64:
		return math.Float64bits(value.(float64))
	case Uint64:
		return value.(uint64)
	}
	return uint64(value.(int64))
}

func appendBits(data []byte, bits uint64, size int) []byte {
	for (len(data)-headerSize)%size != 0 {
		data = append(data, 0)
	}
	return binary.LittleEndian.AppendUint64(data, bits)[:len(data)+size]
}

var errShort = errors.New("it ends too soon")

// Decode reads a message from CDR.
func (t *Type) Decode(data []byte) (map[string]any, error) {
	if len(data) < headerSize || data[0] != 0 || data[1] > littleEndian {
		return nil, fmt.Errorf("a message of %s is not in plain CDR", t.Name)
	}
	d := decoder{data: data[headerSize:], isBig: data[1] == bigEndian}
	message := d.value(t.Whole())
	if d.err != nil {
		return nil, fmt.Errorf("a message does not fit the definition of %s: %w", t.Name, d.err)
	}
	return message.(map[string]any), nil
}

// decoder returns zero values once it has met an error.
type decoder struct {
	data  []byte
	at    int
	isBig bool
	err   error
}

func (d *decoder) value(f Field) any {
	if f.Shape != Single {
		return d.list(f)
	}
	switch f.Kind {
	case Nested:
		return d.message(f.Message)
	case String:
		return strings.TrimSuffix(string(d.bytes(d.bits(4))), "\x00")
	}
	bits := d.bits(f.Kind.size())
	switch {
	case f.Kind == Bool:
		return bits != 0
	case f.Kind == Float32:
		return widen(math.Float32frombits(uint32(bits)))
	case f.Kind == Float64:
		return math.Float64frombits(bits)
	case f.Kind == Uint64:
		return bits
	case f.Kind.isSigned():
		unused := 64 - 8*f.Kind.size()
		return int64(bits) << unused >> unused
	}
	return int64(bits)
}

func (d *decoder) message(t *Type) map[string]any {
	if len(t.Fields) == 0 {
		d.bytes(1)
	}
	message := make(map[string]any, len(t.Fields))
	for _, f := range t.Fields {
		message[f.Name] = d.value(f)
	}
	return message
}

func (d *decoder) list(f Field) []any {
	length := uint64(f.Length)
	if f.Shape == Sequence {
		length = d.bits(4)
	}
	if !d.has(length) { // each value takes a byte at least
		return nil
	}
	list, element := make([]any, length), f.element()
	for i := 0; i < len(list) && d.err == nil; i++ {
		list[i] = d.value(element)
	}
	return list
}

func (d *decoder) bits(size int) (bits uint64) {
	d.bytes(uint64((size - d.at%size) % size))
	for i, b := range d.bytes(uint64(size)) {
		if d.isBig {
			bits = bits<<8 | uint64(b)
		} else {
			bits |= uint64(b) << (8 * i)
		}
	}
	return bits
}

func (d *decoder) bytes(count uint64) []byte {
	if !d.has(count) {
		return nil
	}
	start := d.at
	d.at += int(count)
	return d.data[start:d.at]
}

// has notes an error if fewer bytes are left.
func (d *decoder) has(count uint64) bool {
	if count > uint64(len(d.data)-d.at) {
		d.err = errShort
	}
	return d.err == nil
}
