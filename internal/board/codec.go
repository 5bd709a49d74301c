package board

import (
	"math"
	"reflect"
	"unsafe"
)

// Codec turns a T into a Value and back, by the rules of Convert. For numbers, bools
// and strings, named or not, it does not allocate. Nor does it to read or replace anything else in an entry.
type Codec[T any] struct {
	// Form is that of the entries from which [AsItLies] reads a T.
	Form Form

	typ *goType
	// A T that replaces a value of the type plain is copied plainOffset bytes into the entry.
	plain       *goType
	plainOffset uintptr
	// drafts says that a T is written as a draft: it is no number, bool, string or interface.
	drafts bool
}

// CodecOf returns the codec of a type.
func CodecOf[T any]() *Codec[T] {
	t := typeOf(reflect.TypeFor[T]())
	c := &Codec[T]{typ: t, Form: t.form, plain: noType}
	var e Entry
	switch t.kind {
	case Other:
		c.Form, c.drafts = noForm, t.typ.Kind() != reflect.Interface && t.typ != valueType
		return c
	case String:
		c.plainOffset = unsafe.Offsetof(e.value) + unsafe.Offsetof(e.value.text)
	default:
		c.plainOffset = unsafe.Offsetof(e.value) + unsafe.Offsetof(e.value.bits) + uintptr(t.padding/8)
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
	return *(*T)(unsafe.Pointer(&native)), nil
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

// AsItLies is the quickest way to read an entry. Its Form must be that of T's codec.
func AsItLies[T any](e *Entry) (out T) {
	if unsafe.Sizeof(out) == unsafe.Sizeof(e.value.text) && e.isText() {
		return *(*T)(unsafe.Pointer(&e.value.text))
	}
	return *(*T)(unsafe.Pointer(&e.native))
}

// isText is asked only about a T of a string's size. Only on a 32-bit machine can that be a number.
func (e *Entry) isText() bool {
	return unsafe.Sizeof(e.value.text) > unsafe.Sizeof(e.native) || e.Form == e.value.ref.form && e.value.ref.layout == noNumber
}

// Read returns an entry's value as a T, or false if it is unset. A number that had
// to be converted is left in the entry in that form, so the next read is quick.
func (c *Codec[T]) Read(e *Entry) (out T, isSet bool, err error) {
	if e.Form == c.Form {
		return AsItLies[T](e), true, nil
	}
	if out, ok := c.held(e); ok {
		return out, true, nil
	}
	v := e.Load()
	if !v.IsSet() {
		return out, false, nil
	}
	out, err = c.Decode(v)
	if err == nil && e.mu == nil && c.IsNumber() {
		e.Form, e.native = c.Form, 0
		*(*T)(unsafe.Pointer(&e.native)) = out
	}
	return out, true, err
}

// held reads a T that is no number, bool or string, and leaves a draft as it is.
func (c *Codec[T]) held(e *Entry) (out T, ok bool) {
	switch {
	case e.mu != nil || e.value.ref == nil:
	case !e.isDraft:
		out, ok = e.value.ref.other.(T)
	default:
		if draft, isT := e.value.ref.other.(*T); isT {
			return *draft, true
		}
	}
	return out, ok
}

// Replace is the quick way to write over a T. If it reports false it has done
// nothing: then Store what Encode returns.
func (c *Codec[T]) Replace(e *Entry, x T) bool {
	if e.mu != nil || e.value.ref != c.plain {
		return c.drafts && c.replaceDraft(e, x)
	}
	*(*T)(unsafe.Add(unsafe.Pointer(e), c.plainOffset)) = x
	e.Form, e.native = c.Form, c.typ.inFront(e.value.bits)
	e.writes++
	e.changed()
	return true
}

// replaceDraft writes a struct, slice or pointer, and allocates only if the entry was loaded since the last write.
func (c *Codec[T]) replaceDraft(e *Entry, x T) bool {
	if e.mu != nil || e.listing != nil || e.typed() && e.declared != c.typ {
		return false // a watcher would load it after every write
	}
	var draft *T
	if e.isDraft {
		draft, _ = e.value.ref.other.(*T)
	}
	if draft == nil {
		draft = new(T)
		e.hold(ofOther(draft))
		e.isDraft = true
	}
	*draft = x
	e.writes++
	return true
}

// native returns a word whose first bytes are a number or bool as Go holds it in memory.
func (v Value) native() uint64 {
	if v.ref.layout == floating && v.ref.size == 32 {
		return v.ref.inFront(uint64(math.Float32bits(float32(math.Float64frombits(v.bits)))))
	}
	return v.ref.inFront(v.bits)
}

// inFront moves a number of this type to the first bytes of its word.
func (t *goType) inFront(bits uint64) uint64 { return bits << (t.padding % 64) }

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
