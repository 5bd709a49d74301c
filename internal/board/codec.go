package board

import (
	"math"
	"reflect"
)

// Encoder returns the function that makes a Value of a T. For numbers, bools
// and strings, named or not, it does not allocate.
func Encoder[T any]() func(T) Value {
	for _, direct := range [...]any{OfBool, OfInt, OfFloat, OfString, ofPlainInt, ofValue} {
		if encode, ok := direct.(func(T) Value); ok {
			return encode
		}
	}
	t := typeOf(reflect.TypeFor[T]())
	switch {
	case t.kind != Other:
		return func(x T) Value { return t.pack(reflect.ValueOf(&x).Elem()) }
	case t.typ.Kind() == reflect.Interface:
		return func(x T) Value { return Of(x) }
	}
	return func(x T) Value { return ofOther(x) }
}

func ofPlainInt(n int) Value { return Value{ref: intType, bits: uint64(n)} }
func ofValue(v Value) Value  { return v }

// Decoder returns the function that reads a Value as a T, by the rules of
// Convert. For numbers, bools and strings, named or not, it does not allocate.
func Decoder[T any]() func(Value) (T, error) {
	for _, direct := range [...]any{toBool, toInt, toFloat, toString, toValue} {
		if decode, ok := direct.(func(Value) (T, error)); ok {
			return decode
		}
	}
	t := typeOf(reflect.TypeFor[T]())
	if t.kind != Other {
		return func(v Value) (out T, err error) {
			if v, err = t.convert(v); err == nil {
				t.unpack(v, reflect.ValueOf(&out).Elem())
			}
			return out, err
		}
	}
	return func(v Value) (T, error) {
		if v.Kind() == Other {
			if out, ok := v.ref.other.(T); ok {
				return out, nil
			}
		}
		v, err := t.convert(v)
		out, _ := v.Any().(T)
		return out, err
	}
}

// The commonest types skip reflection, and conversion when they can.

func toValue(v Value) (Value, error) { return v, nil }

func toBool(v Value) (_ bool, err error) {
	if v.ref != boolType {
		v, err = boolType.convert(v)
	}
	return v.bits != 0, err
}

func toInt(v Value) (_ int, err error) {
	if v.ref != intType {
		v, err = intType.convert(v)
	}
	return int(v.bits), err
}

func toFloat(v Value) (_ float64, err error) {
	if v.ref != float64Type {
		v, err = float64Type.convert(v)
	}
	return math.Float64frombits(v.bits), err
}

func toString(v Value) (_ string, err error) {
	if v.ref != stringType {
		v, err = stringType.convert(v)
	}
	return v.text, err
}
