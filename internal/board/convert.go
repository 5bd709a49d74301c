package board

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
)

var (
	errUnset    = errors.New("it has no value")
	errMismatch = errors.New("the types do not match")
	errRange    = errors.New("it is out of range")
	errFraction = errors.New("it is not a whole number")
	errInexact  = errors.New("digits would be lost")
)

// Convert returns v as a value of type t.
//
// A number converts when nothing is lost, except that a float64 is rounded to
// fit a float32; a bool counts as 1 or 0, and a time.Duration is no number. Text is parsed: by t's UnmarshalText,
// as JSON after "json:", as "1;2;3" for a slice or array, as "1.5s" for a
// time.Duration. Text for a plain string is never changed. Slices and maps
// convert item by item, and a map fills a struct as its JSON would.
func Convert(v Value, t reflect.Type) (reflect.Value, error) {
	if t == valueType {
		return reflect.ValueOf(v), nil
	}
	v, err := typeOf(t).convert(v)
	if err != nil {
		return reflect.Value{}, err
	}
	out := reflect.New(t).Elem()
	if v.IsSet() {
		out.Set(reflect.ValueOf(v.Any()))
	}
	return out, nil
}

// As converts v to the Go type of model, which must be set.
func (v Value) As(model Value) (Value, error) {
	if t := model.Resolve().scalar(); t != nil {
		return t.convert(v)
	}
	return typeOf(reflect.TypeOf(model.Any())).convert(v)
}

// convert returns v with the type t, or an unset Value and the reason.
func (t *goType) convert(v Value) (Value, error) {
	from := v.scalar()
	var out Value
	var err error
	switch {
	case from == t:
		return v, nil
	case v.ref == nil:
		return Value{}, fmt.Errorf("cannot read a %v: %w", t.typ, errUnset)
	case from == nil:
		out, err = t.fromOther(v)
	case t.typ.Kind() == reflect.Interface && from.typ.Implements(t.typ) && !(from.literal && isJSON(v.text)):
		return v, nil
	case from.kind == String:
		out, err = t.fromText(v)
	default:
		out, err = t.fromNumber(v)
	}
	if err != nil {
		return Value{}, fmt.Errorf("cannot use %s as %v: %w", v.Brief(), t.typ, err)
	}
	return out, nil
}

// fromNumber converts a number or a bool.
func (t *goType) fromNumber(v Value) (Value, error) {
	switch {
	case t.layout != noNumber && (t == durationType) != (v.ref == durationType):
		return t.acrossUnits(v)
	case t.kind == Float:
		return t.floatFrom(v)
	case t.kind == Int || t.kind == Bool:
		return t.integerFrom(v)
	case t.kind == String || t.ownText || t.isFlatList():
		return t.fromText(OfString(v.String()))
	case t.typ.Kind() == reflect.Pointer:
		return t.pointerTo(v)
	}
	return Value{}, errMismatch
}

func (t *goType) floatFrom(v Value) (Value, error) {
	f, _ := v.Number()
	if t.size == 32 {
		rounded := float64(float32(f))
		if math.IsInf(rounded, 0) && !math.IsInf(f, 0) {
			return Value{}, errRange
		}
		f = rounded
	}
	if v.scalar().layout != floating && t != millisType {
		if bits, _, err := wholeBits(f); err != nil || bits != v.bits {
			return Value{}, errInexact
		}
	}
	return Value{ref: t, bits: math.Float64bits(f)}, nil
}

func (t *goType) integerFrom(v Value) (Value, error) {
	from := v.scalar().layout
	bits, negative := v.bits, from == signed && int64(v.bits) < 0
	if from == floating {
		var err error
		if bits, negative, err = wholeBits(math.Float64frombits(bits)); err != nil {
			return Value{}, err
		}
	}
	if !t.fits(bits, negative) {
		return Value{}, errRange
	}
	return Value{ref: t, bits: bits}, nil
}

// fits reports whether a whole number is in the range of an integer or bool.
func (t *goType) fits(bits uint64, negative bool) bool {
	if t.layout == unsigned {
		return !negative && bits>>t.size == 0
	}
	if negative {
		bits = ^bits
	}
	return bits>>(t.size-1) == 0
}

// wholeBits returns f as an int64 if it is negative, and else as a uint64.
func wholeBits(f float64) (bits uint64, negative bool, err error) {
	switch {
	case f != math.Trunc(f):
		return 0, false, errFraction
	case f < -(1<<63) || f >= 1<<64:
		return 0, false, errRange
	case f < 0:
		return uint64(int64(f)), true, nil
	}
	return uint64(f), false, nil
}

func (t *goType) isList() bool {
	return t.typ.Kind() == reflect.Slice || t.typ.Kind() == reflect.Array
}

// isFlatList reports whether t can be written as "1;2;3", which cannot nest.
func (t *goType) isFlatList() bool {
	if !t.isList() {
		return false
	}
	item := t.typ.Elem()
	if item.Kind() == reflect.Pointer {
		item = item.Elem()
	}
	return typeOf(item).ownText || !typeOf(item).isList()
}

// fromOther converts what is not a number, bool or string.
func (t *goType) fromOther(v Value) (Value, error) {
	x := reflect.ValueOf(v.Any())
	from, to := x.Kind(), t.typ.Kind()
	switch {
	case x.Type() == t.typ:
		return v, nil
	case x.Type().AssignableTo(t.typ):
		return Of(x.Convert(t.typ).Interface()), nil
	case t.isList() && (from == reflect.Slice || from == reflect.Array):
		return t.listOf(x.Len(), func(i int) Value { return Of(x.Index(i).Interface()) })
	case from == reflect.Map && to == reflect.Map:
		return t.mapOf(x)
	case from == reflect.Map && to == reflect.Struct:
		data, err := json.Marshal(v.Any())
		if err != nil {
			return Value{}, err
		}
		return t.fromJSON(data)
	case to == reflect.Pointer:
		return t.pointerTo(v)
	}
	return Value{}, errMismatch
}

func (t *goType) pointerTo(v Value) (Value, error) {
	x, err := Convert(v, t.typ.Elem())
	if err != nil {
		return Value{}, errors.Unwrap(err)
	}
	p := reflect.New(t.typ.Elem())
	p.Elem().Set(x)
	return Of(p.Convert(t.typ).Interface()), nil
}

func (t *goType) listOf(n int, item func(int) Value) (Value, error) {
	out := reflect.New(t.typ).Elem()
	if t.typ.Kind() == reflect.Slice {
		out.Set(reflect.MakeSlice(t.typ, n, n))
	} else if n != out.Len() {
		return Value{}, fmt.Errorf("it has %d items", n)
	}
	for i := range n {
		x, err := convertItem(item(i), t.typ.Elem())
		if err != nil {
			return Value{}, fmt.Errorf("item %d: %w", i+1, err)
		}
		out.Index(i).Set(x)
	}
	return Of(out.Interface()), nil
}

func (t *goType) mapOf(from reflect.Value) (Value, error) {
	out := reflect.MakeMapWithSize(t.typ, from.Len())
	for k, v := range from.Seq2() {
		key, err := Convert(Of(k.Interface()), t.typ.Key())
		if err != nil {
			return Value{}, err
		}
		x, err := convertItem(Of(v.Interface()), t.typ.Elem())
		if err != nil {
			return Value{}, fmt.Errorf("key %v: %w", k, err)
		}
		out.SetMapIndex(key, x)
	}
	return Of(out.Interface()), nil
}

// convertItem is Convert, but lets a null through where the type has a nil.
func convertItem(v Value, t reflect.Type) (reflect.Value, error) {
	switch t.Kind() {
	case reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map:
		if !v.IsSet() {
			return reflect.Zero(t), nil
		}
	}
	return Convert(v, t)
}
