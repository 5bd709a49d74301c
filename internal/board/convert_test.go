package board

import (
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type (
	level int8
	label string
	color int
	tree  []tree
	pose  struct {
		X, Y  float64
		Frame string `json:"frame"`
	}
)

var colors = []string{"red", "green"}

func (c color) MarshalText() ([]byte, error) { return []byte(colors[c]), nil }

func (c *color) UnmarshalText(text []byte) error {
	if *c = color(slices.Index(colors, string(text))); *c < 0 {
		return fmt.Errorf("no such color")
	}
	return nil
}

// reads checks that Decode and Convert both turn v into want.
func reads[T any](t *testing.T, v Value, want T) {
	t.Helper()
	if got, err := CodecOf[T]().Decode(v); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Decode[%T](%s) = %#v, %v; want %#v", want, v.Brief(), got, err, want)
	}
	got, err := Convert(v, reflect.TypeFor[T]())
	if err != nil || got.Type() != reflect.TypeFor[T]() || !reflect.DeepEqual(got.Interface(), any(want)) {
		t.Errorf("Convert(%s, %T) = %v, %v; want %#v", v.Brief(), want, got, err, want)
	}
}

func refuses[T any](t *testing.T, v Value, cause string) {
	t.Helper()
	if got, err := CodecOf[T]().Decode(v); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("Decode[%T](%s) = %v, %v; want an error with %q", got, v.Brief(), got, err, cause)
	}
}

func TestNumbersConvertWithoutLoss(t *testing.T) {
	reads(t, OfFloat(3), 3)
	reads(t, OfFloat(-128), level(-128))
	reads(t, OfFloat(-(1 << 63)), int64(math.MinInt64))
	reads(t, OfInt(255), uint8(255))
	reads(t, OfInt(-7), -7.0)
	reads(t, OfFloat(0.1), float32(0.1))
	reads(t, OfFloat(1), true)
	reads(t, OfBool(true), 1)
	reads(t, OfFloat(2.5), "2.5")
	reads(t, Of(uint64(math.MaxUint64)), uint64(math.MaxUint64))
	refuses[int](t, OfFloat(2.5), "cannot use 2.5 as int: it is not a whole number")
	refuses[int](t, OfFloat(math.NaN()), "whole")
	refuses[int](t, OfFloat(1<<63), "range")
	refuses[level](t, OfInt(128), "range")
	refuses[level](t, OfInt(-129), "range")
	refuses[uint](t, OfInt(-1), "range")
	refuses[bool](t, OfInt(2), "range")
	refuses[int64](t, Of(uint64(1<<63)), "range")
	refuses[float32](t, OfFloat(1e300), "range")
	refuses[float64](t, OfInt(1<<53+1), "lost")
	refuses[float64](t, Of(uint64(math.MaxUint64)), "lost")
	refuses[int](t, Value{}, "no value")
	refuses[any](t, Value{}, "no value")
}

func TestTextIsParsed(t *testing.T) {
	for _, text := range []func(string) Value{Literal, OfString} {
		reads(t, text("007"), 7)
		reads(t, text(" 007 "), " 007 ")
		reads(t, text("json:1"), label("json:1"))
		reads(t, text(" -0x1F\n"), -31)
		reads(t, text("+1e3"), 1000)
		reads(t, text(".5"), 0.5)
		reads(t, text("134217730"), float32(134217728))
		reads(t, text("-inf"), math.Inf(-1))
		reads(t, text("18446744073709551615"), uint64(math.MaxUint64))
		reads(t, text(" True "), true)
		reads(t, text("0"), false)
		reads(t, text("1.5s"), 1500*time.Millisecond)
		reads(t, text(" green"), color(1))
		reads(t, text("192.0.2.1"), new(netip.MustParseAddr("192.0.2.1")))
		reads(t, text("1; 2;3;"), []int{1, 2, 3})
		reads(t, text("a; b"), []string{"a", " b"})
		reads(t, text("green;red"), [2]color{1, 0})
		reads(t, text(""), []int{})
		reads(t, text("json: 4"), 4)
		reads(t, text(`json:{"x":1,"frame":"map"}`), pose{X: 1, Frame: "map"})
		reads[any](t, text("007"), "007")
		refuses[int](t, text("12abc"), "not a number")
		refuses[int](t, text(""), "not a number")
		refuses[float64](t, text("1,5"), "not a number")
		refuses[bool](t, text("yes"), "neither true nor false")
		refuses[time.Duration](t, text("150"), "needs its unit")
		refuses[color](t, text("blue"), "no such color")
		refuses[[]int](t, text("1;x"), "item 2")
		refuses[[2]int](t, text("1;2;3"), "3 items")
		refuses[pose](t, text("1;2"), "UnmarshalText")
		refuses[tree](t, text("1"), "json:")
	}
	reads[any](t, Literal("json:[1]"), []any{1.0})
}

func TestDecodedDocumentsConvert(t *testing.T) {
	reads(t, Of(map[string]any{"x": 1, "frame": "map"}), pose{X: 1, Frame: "map"})
	reads(t, Of([]any{map[string]any{"y": 2.5}, nil}), []*pose{{Y: 2.5}, nil})
	reads(t, Of(map[string]any{"1": "2s"}), map[int]time.Duration{1: 2 * time.Second})
	reads(t, Of([]int{1, 2}), []float64{1, 2})
	reads[fmt.Stringer](t, Of(time.Second), time.Second)
	refuses[fmt.Stringer](t, OfInt(1), "do not match")
	refuses[int](t, Of(pose{}), "cannot use a board.pose as int")
	refuses[[]int](t, Of([]any{1, nil}), "item 2")
}

// survives checks that x comes back from a Value and from a literal.
func survives[T any](t rapid.TB, x T) {
	t.Helper()
	v := CodecOf[T]().Encode(x)
	text, err := Format(x)
	if err != nil || !reflect.DeepEqual(v.Any(), any(x)) {
		t.Fatalf("%#v: Any = %#v, Format: %v", x, v.Any(), err)
	}
	for _, v := range []Value{v, Of(x), Literal(text)} {
		if got, err := CodecOf[T]().Decode(v); err != nil || !reflect.DeepEqual(got, x) {
			t.Fatalf("%#v came back from %s as %#v, %v", x, v.Brief(), got, err)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		survives(t, rapid.Int64().Draw(t, "int64"))
		survives(t, rapid.Uint64().Draw(t, "uint64"))
		survives(t, rapid.Float64().Draw(t, "float64"))
		survives(t, rapid.Float32().Draw(t, "float32"))
		survives(t, rapid.Bool().Draw(t, "bool"))
		survives(t, rapid.String().Draw(t, "string"))
		survives(t, rapid.Make[time.Duration]().Draw(t, "duration"))
		survives(t, rapid.SliceOf(rapid.StringMatching(`[a; ]*|json:`)).Draw(t, "strings"))
		survives(t, rapid.Make[[][]level]().Draw(t, "nested"))
		survives(t, rapid.Make[pose]().Draw(t, "pose"))
	})
	survives(t, []color{1, 0})
}

func TestFormatRefusesWhatItWouldLose(t *testing.T) {
	type secret struct{ n int }
	for _, x := range []any{nil, func() {}, secret{1}, []secret{{1}}, map[string]*secret{"a": {1}}} {
		if text, err := Format(x); err == nil {
			t.Errorf("Format(%T) = %q, want an error", x, text)
		}
	}
}

func TestReadable(t *testing.T) {
	for _, c := range []struct {
		written, read any // pointers to the types
		want          bool
	}{
		{new(pose), new(pose), true},
		{new(string), new(pose), true},
		{new(any), new(int), true},
		{new(time.Duration), new(fmt.Stringer), true},
		{new(uint8), new(float32), true},
		{new(int), new(level), true},
		{new(float64), new(float32), true},
		{new(float64), new(int), false},
		{new(int), new(string), false},
		{new(bool), new(int), false},
		{new(pose), new(fmt.Stringer), false},
	} {
		written, read := reflect.TypeOf(c.written).Elem(), reflect.TypeOf(c.read).Elem()
		if got := Readable(written, read); got != c.want {
			t.Errorf("Readable(%v, %v) = %v", written, read, got)
		}
	}
}
