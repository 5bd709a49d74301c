package board

import (
	"math"
	"reflect"
	"unsafe"
)

// Codec turns a T into a Value and back, by the rules of Convert. For numbers, bools
// and strings, named or not, it does not allocate.
//
// Its exported fields are the quickest way to read an entry e, spelt out where a call
// would cost too much: if e.Form == Form, then a T lies Offset bytes into e.
type Codec[T any] struct {
	Form   *goType
	Offset uintptr

	typ *goType
	// A T that replaces a value of the type plain is copied plainOffset bytes into the entry.
	plain       *goType
	plainOffset uintptr
}

// CodecOf returns the codec of a type.
func CodecOf[T any]() *Codec[T] {
	t := typeOf(reflect.TypeFor[T]())
	c := &Codec[T]{typ: t, Form: t.form, plain: noType}
	var e Entry
	switch t.kind {
	case Other:
		c.Form = noType
		return c
	case String:
		c.Offset = unsafe.Offsetof(e.value) + unsafe.Offsetof(e.value.text)
		c.plainOffset = c.Offset
	default:
		c.Offset = unsafe.Offsetof(e.native) + t.lowBytes()
		c.plainOffset = unsafe.Offsetof(e.value) + unsafe.Offsetof(e.value.bits) + t.lowBytes()
	}
	// A float32 or a short signed integer must be widened first.
	if t.kind == String || t.layout == unsigned || t.size == 64 {
		c.plain = t
	}
	return c
}

// noType is the type of no value.
var noType = new(goType)

// IsNumber reports whether T is a number or a bool.
func (c *Codec[T]) IsNumber() bool { return c.typ.layout != noNumber }

// Encode returns the Value of x.
func (c *Codec[T]) Encode(x T) Value {
	if c.typ.kind == Other {
		return Of(x)
	}
	return c.typ.valueAt(unsafe.Pointer(&x))
}

// Decode reads v as a T.
func (c *Codec[T]) Decode(v Value) (out T, err error) {
	t := c.typ
	if t.kind == Other {
		return c.decodeOther(v)
	}
	if v.ref == nil || v.ref.form != t.form {
		if v, err = t.convert(v); err != nil {
			return out, err
		}
	}
	if t.kind == String {
		return *(*T)(unsafe.Pointer(&v.text)), nil
	}
	native := v.native()
	return *(*T)(unsafe.Add(unsafe.Pointer(&native), t.lowBytes())), nil
}

func (c *Codec[T]) decodeOther(v Value) (T, error) {
	if c.typ.typ == valueType {
		return any(v).(T), nil
	}
	if v.Kind() == Other {
		if out, ok := v.ref.other.(T); ok {
			return out, nil
		}
	}
	v, err := c.typ.convert(v)
	out, _ := v.Any().(T)
	return out, err
}

// Read returns an entry's value as a T, or false if it is unset. A number that had
// to be converted is left in the entry in that form, so the next read is quick.
func (c *Codec[T]) Read(e *Entry) (out T, isSet bool, err error) {
	if e.Form == c.Form {
		return *(*T)(unsafe.Add(unsafe.Pointer(e), c.Offset)), true, nil
	}
	v := e.Load()
	if !v.IsSet() {
		return out, false, nil
	}
	out, err = c.Decode(v)
	if err == nil && e.mu == nil && c.IsNumber() {
		e.Form, e.native = c.Form, 0
		*(*T)(unsafe.Add(unsafe.Pointer(e), c.Offset)) = out
	}
	return out, true, err
}

// Held is the quick way to read a T that is no number, bool or string. If it reports false, use Read.
func (c *Codec[T]) Held(e *Entry) (out T, ok bool) {
	if e.mu == nil && e.value.ref != nil {
		out, ok = e.value.ref.other.(T)
	}
	return out, ok
}

// Replace is the quick way to write over a T. If it reports false it has done
// nothing: then Store what Encode returns.
func (c *Codec[T]) Replace(e *Entry, x T) bool {
	if e.mu != nil || e.value.ref != c.plain {
		return false
	}
	*(*T)(unsafe.Add(unsafe.Pointer(e), c.plainOffset)) = x
	e.Form, e.native = c.Form, e.value.bits
	e.writes++
	e.changed()
	return true
}

// native returns a word whose low bytes are a number or bool as Go holds it in memory.
func (v Value) native() uint64 {
	if v.ref.layout == floating && v.ref.size == 32 {
		return uint64(math.Float32bits(float32(math.Float64frombits(v.bits))))
	}
	return v.bits
}

// lowBytes returns where a number of this type begins in a uint64 that holds it.
func (t *goType) lowBytes() uintptr {
	one := uint16(1)
	if littleEndian := *(*byte)(unsafe.Pointer(&one)) == 1; littleEndian {
		return 0
	}
	return 8 - t.typ.Size()
}

// valueAt returns the Value of the number, bool or string of this type that p points to.
func (t *goType) valueAt(p unsafe.Pointer) Value {
	v := Value{ref: t}
	switch isSigned := t.layout == signed; {
	case t.kind == String:
		v.text = *(*string)(p)
	case t.size == 64:
		v.bits = *(*uint64)(p)
	case t.kind == Float:
		v.bits = math.Float64bits(float64(*(*float32)(p)))
	case t.size == 32:
		v.bits = widen[int32, uint32](p, isSigned)
	case t.size == 16:
		v.bits = widen[int16, uint16](p, isSigned)
	default:
		v.bits = widen[int8, uint8](p, isSigned)
	}
	return v
}

func widen[S int8 | int16 | int32, U uint8 | uint16 | uint32](p unsafe.Pointer, isSigned bool) uint64 {
	if isSigned {
		return uint64(*(*S)(p))
	}
	return uint64(*(*U)(p))
}
