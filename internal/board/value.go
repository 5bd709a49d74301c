// Package board holds the blackboard's values and entries, and the rules by
// which a value becomes a Go type.
package board

import (
	"math"
	"reflect"
	"strconv"
)

// Kind is the broad type of a Value.
type Kind uint8

// The kinds. A named type has the kind of its underlying type.
const (
	Unset Kind = iota
	Bool
	Int
	Float
	String
	Other
)

// Value is any Go value, or none. It holds numbers, bools and strings without
// allocating, and remembers their Go type. The zero Value is unset.
//
// It is four words, the most that the compiler keeps in registers. The price
// is that making a Value of anything else allocates.
type Value struct {
	ref  *goType // nil if unset
	bits uint64  // a bool, an integer or a float64
	text string
}

// OfBool returns the Value of a bool.
func OfBool(b bool) Value {
	if b {
		return Value{ref: boolType, bits: 1}
	}
	return Value{ref: boolType}
}

// OfInt returns the Value of an int64.
func OfInt(n int64) Value { return Value{ref: int64Type, bits: uint64(n)} }

// OfFloat returns the Value of a float64.
func OfFloat(f float64) Value { return Value{ref: float64Type, bits: math.Float64bits(f)} }

// OfString returns the Value of a string.
func OfString(s string) Value { return Value{ref: stringType, text: s} }

// Of returns the Value of x. Nil is unset, and a Value is itself.
func Of(x any) Value {
	switch x := x.(type) {
	case nil:
		return Value{}
	case Value:
		return x
	case int:
		return Value{ref: intType, bits: uint64(x)}
	case float64:
		return OfFloat(x)
	case string:
		return OfString(x)
	}
	if t := typeOf(reflect.TypeOf(x)); t.kind != Other {
		return t.pack(reflect.ValueOf(x))
	}
	return ofOther(x)
}

func ofOther(x any) Value { return Value{ref: &goType{kind: Other, other: x}} }

// Literal returns untyped text from a tree file, whose reader decides its
// type. Its kind is String.
func Literal(text string) Value {
	n, ok := parseNumber(text)
	if !ok {
		return Value{ref: literalType, text: text}
	}
	return Value{ref: numericLiteralTypes[n.scalar()], bits: n.bits, text: text}
}

// scalar returns the type of a number, bool or string, and nil for the rest.
func (v Value) scalar() *goType {
	if v.ref == nil || v.ref.kind == Other {
		return nil
	}
	return v.ref
}

// Scalar returns the parts of a number, bool or string. For the rest, typ is nil.
func (v Value) Scalar() (typ reflect.Type, bits uint64, text string) {
	if t := v.scalar(); t != nil {
		return t.typ, v.bits, v.text
	}
	return nil, 0, ""
}

// Kind returns the kind of v.
func (v Value) Kind() Kind {
	if v.ref == nil {
		return Unset
	}
	return v.ref.kind
}

// IsSet reports whether v holds anything.
func (v Value) IsSet() bool { return v.ref != nil }

// IsLiteral reports whether v was made by Literal.
func (v Value) IsLiteral() bool {
	t := v.scalar()
	return t != nil && t.literal
}

// Resolve returns the number that a literal spells. Any other value, and any
// other literal, is returned as it is.
func (v Value) Resolve() Value {
	if t := v.scalar(); t != nil && t.spells != nil {
		return Value{ref: t.spells, bits: v.bits}
	}
	return v
}

// Any returns v with the Go type that it was made from: a string for a
// literal, and nil if v is unset.
func (v Value) Any() any {
	t := v.ref
	if t == nil {
		return nil
	}
	if t.kind == Other {
		return t.other
	}
	out := reflect.New(t.typ).Elem()
	t.unpack(v, out)
	return out.Interface()
}

// Number returns the nearest float64 to a number, to a bool (1 or 0), or to a
// literal whose whole text is a number.
func (v Value) Number() (float64, bool) {
	if v.ref == nil {
		return 0, false
	}
	return v.ref.layout.number(v.bits)
}

// Plain returns a number that arithmetic in float64 serves: one that has no unit, and
// is not so large that a whole number may have been rounded.
func (v Value) Plain() (float64, bool) {
	if v.ref == nil {
		return 0, false
	}
	f, _ := v.ref.layout.number(v.bits)
	return f, -v.ref.plainBelow < f && f < v.ref.plainBelow
}

// Text returns the text of a value of kind String.
func (v Value) Text() (string, bool) { return v.text, v.Kind() == String }

// String returns v as a person would write it, and "" if it is unset.
func (v Value) String() string {
	t := v.scalar()
	switch {
	case v.ref == nil:
		return ""
	case t == nil || t.ownText:
		return describe(v.Any())
	}
	return t.plainText(v)
}

// plainText writes a scalar without regard to its type's methods.
func (t *goType) plainText(v Value) string {
	switch {
	case t.kind == String:
		return v.text
	case t.kind == Bool:
		return strconv.FormatBool(v.bits != 0)
	case t.layout == signed:
		return strconv.FormatInt(int64(v.bits), 10)
	case t.layout == unsigned:
		return strconv.FormatUint(v.bits, 10)
	}
	f, notation := math.Float64frombits(v.bits), byte('f')
	if size := math.Abs(f); size >= 1e21 || size != 0 && size < 1e-6 {
		notation = 'g'
	}
	return strconv.FormatFloat(f, notation, -1, int(t.size))
}
