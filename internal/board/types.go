package board

import (
	"encoding"
	"encoding/binary"
	"math"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

// layout says how to read a Value's bits as a number.
type layout uint8

const (
	noNumber layout = iota
	signed
	unsigned
	floating
)

func (l layout) number(bits uint64) (float64, bool) {
	switch l {
	case floating:
		return math.Float64frombits(bits), true
	case signed:
		return float64(int64(bits)), true
	}
	return float64(bits), l == unsigned
}

// goType is what conversions need to know of a Go type. There is one for each
// type, so they compare by address. A Value of kind Other instead points to one
// of its own, which only carries the value.
type goType struct {
	kind    Kind
	layout  layout
	literal bool
	ownText bool  // the type parses its own text
	size    uint8 // of a number, in bits
	typ     reflect.Type
	spells  *goType // for a literal, the type of the number that it spells
	// plainBelow bounds the size of a [Value.Plain] number. It is 0 if the type has none.
	plainBelow float64
	form       Form
	// padding is how many bits come before a number's own, in the memory of a uint64 that holds it.
	padding uint8
	other   any
}

// Form is the same for types whose values are read from each other as they lie. No type has the zero Form.
type Form uint32

// noForm is that of no entry.
const noForm Form = math.MaxUint32

var (
	goTypes  sync.Map // reflect.Type to *goType
	lastForm atomic.Uint32

	boolType    = typeOf(reflect.TypeFor[bool]())
	intType     = typeOf(reflect.TypeFor[int]())
	int64Type   = typeOf(reflect.TypeFor[int64]())
	uint64Type  = typeOf(reflect.TypeFor[uint64]())
	float64Type = typeOf(reflect.TypeFor[float64]())
	stringType  = typeOf(reflect.TypeFor[string]())
	valueType   = reflect.TypeFor[Value]()

	literalType         = &goType{kind: String, literal: true, typ: stringType.typ, form: stringType.form}
	numericLiteralTypes = map[*goType]*goType{
		int64Type:   literalSpelling(int64Type),
		uint64Type:  literalSpelling(uint64Type),
		float64Type: literalSpelling(float64Type),
	}
)

func literalSpelling(number *goType) *goType {
	return &goType{kind: String, literal: true, typ: stringType.typ, layout: number.layout, spells: number, form: number.form, plainBelow: ExactBelow}
}

func typeOf(typ reflect.Type) *goType {
	if t, ok := goTypes.Load(typ); ok {
		return t.(*goType)
	}
	t := &goType{typ: typ, kind: Other}
	t.ownText = typ == reflect.TypeFor[time.Duration]() || reflect.PointerTo(typ).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	switch k := typ.Kind(); {
	case k == reflect.Bool:
		t.kind, t.layout, t.size = Bool, unsigned, 1
	case reflect.Int <= k && k <= reflect.Int64:
		t.kind, t.layout, t.size = Int, signed, uint8(typ.Bits())
	case reflect.Uint <= k && k <= reflect.Uintptr:
		t.kind, t.layout, t.size = Int, unsigned, uint8(typ.Bits())
	case k == reflect.Float32 || k == reflect.Float64:
		t.kind, t.layout, t.size = Float, floating, uint8(typ.Bits())
	case k == reflect.String:
		t.kind = String
	}
	if t.layout != noNumber && typ != reflect.TypeFor[time.Duration]() {
		t.plainBelow = ExactBelow
	}
	if isBigEndian := binary.NativeEndian.Uint16([]byte{0, 1}) == 1; isBigEndian && t.layout != noNumber {
		t.padding = uint8(64 - 8*typ.Size())
	}
	t.form = Form(lastForm.Add(1))
	if typ == reflect.TypeFor[int]() && t.size == 64 {
		t.form = typeOf(reflect.TypeFor[int64]()).form
	}
	first, _ := goTypes.LoadOrStore(typ, t)
	return first.(*goType)
}

// pack returns the Value of x, a scalar of type t.
func (t *goType) pack(x reflect.Value) Value {
	v := Value{ref: t}
	switch {
	case t.kind == String:
		v.text = x.String()
	case t.kind == Bool:
		v.bits = OfBool(x.Bool()).bits
	case t.layout == signed:
		v.bits = uint64(x.Int())
	case t.layout == unsigned:
		v.bits = x.Uint()
	default:
		v.bits = math.Float64bits(x.Float())
	}
	return v
}

// unpack sets out to v. Both are scalars of type t.
func (t *goType) unpack(v Value, out reflect.Value) {
	switch {
	case t.kind == String:
		out.SetString(v.text)
	case t.kind == Bool:
		out.SetBool(v.bits != 0)
	case t.layout == signed:
		out.SetInt(int64(v.bits))
	case t.layout == unsigned:
		out.SetUint(v.bits)
	default:
		out.SetFloat(math.Float64frombits(v.bits))
	}
}

// Readable reports whether a port of type read may take what a port of type
// written wrote. The value itself may still be refused when it is read.
func Readable(written, read reflect.Type) bool {
	if written.AssignableTo(read) || written.Kind() == reflect.Interface || written == valueType || read == valueType {
		return true
	}
	from, to := typeOf(written).kind, typeOf(read).kind
	if from != String && (written == durationType.typ || read == durationType.typ) {
		return read == millisType.typ
	}
	return from == String || from == Int && to == Int || (from == Int || from == Float) && to == Float
}
