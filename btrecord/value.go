package btrecord

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/bough/bough/internal/board"
)

// Description stands for a value that is no plain number, bool or string: it is
// how the value read when it was written.
type Description string

// tag is the first byte of a stored value.
type tag = byte

const (
	tagUnset tag = iota
	tagBool
	tagInt
	tagUint
	tagFloat32
	tagFloat64
	tagString
	tagDuration
	tagDescription
)

func tagOf(typ reflect.Type) tag {
	switch {
	case typ == reflect.TypeFor[time.Duration]():
		return tagDuration
	case typ == nil || spellsItself(typ):
		return tagDescription
	}
	switch zero := reflect.Zero(typ); {
	case zero.CanInt():
		return tagInt
	case zero.CanUint():
		return tagUint
	case zero.Kind() == reflect.Float32:
		return tagFloat32
	case zero.Kind() == reflect.Float64:
		return tagFloat64
	case zero.Kind() == reflect.Bool:
		return tagBool
	}
	return tagString
}

// valueEncoder stores the values of one entry, which are mostly of one type.
type valueEncoder struct {
	typ reflect.Type
	tag tag
	// names spares asking a constant of an enum for its name each time.
	names map[uint64]string
}

const maxNames = 64

func (e *valueEncoder) append(data []byte, value board.Value) []byte {
	if !value.IsSet() {
		return append(data, tagUnset)
	}
	typ, bits, text := value.Scalar()
	if typ != e.typ || e.tag == tagUnset {
		*e = valueEncoder{typ: typ, tag: tagOf(typ)}
	}
	data = append(data, e.tag)
	switch e.tag {
	case tagBool, tagUint:
		return binary.AppendUvarint(data, bits)
	case tagInt, tagDuration:
		return binary.AppendVarint(data, int64(bits))
	case tagFloat32, tagFloat64:
		return binary.LittleEndian.AppendUint64(data, bits)
	case tagString:
		return appendClipped(data, text)
	}
	if typ == nil || typ.Kind() == reflect.String {
		return appendClipped(data, describe(value.Any()))
	}
	return appendClipped(data, e.name(bits, value))
}

func (e *valueEncoder) name(bits uint64, value board.Value) string {
	name, known := e.names[bits]
	if known {
		return name
	}
	name = describe(value.Any())
	if e.names == nil {
		e.names = map[uint64]string{}
	}
	if len(e.names) < maxNames {
		e.names[bits] = name
	}
	return name
}

// value checks a stored value and returns it as it is stored.
func (d *decoder) value() []byte {
	start := d.data
	switch tag := d.byte(); tag {
	case tagUnset:
	case tagBool, tagInt, tagUint, tagDuration:
		d.uvarint()
	case tagFloat32, tagFloat64:
		d.take(8)
	case tagString, tagDescription:
		d.bytes()
	default:
		d.fail(fmt.Errorf("a value has the unknown type %d", tag))
	}
	return start[:len(start)-len(d.data)]
}

func valueOf(stored []byte) any {
	d := decoder{data: stored}
	switch d.byte() {
	case tagBool:
		return d.uvarint() != 0
	case tagInt:
		return d.varint()
	case tagUint:
		return d.uvarint()
	case tagDuration:
		return time.Duration(d.varint())
	case tagFloat32:
		return float32(math.Float64frombits(binary.LittleEndian.Uint64(d.data)))
	case tagFloat64:
		return math.Float64frombits(binary.LittleEndian.Uint64(d.data))
	case tagString:
		return d.text()
	case tagDescription:
		return Description(d.text())
	}
	return nil
}
