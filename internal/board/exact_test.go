package board

import (
	"math"
	"testing"
	"time"
)

func TestLargeWholeNumbersAreExactOrRefused(t *testing.T) {
	const odd = 1<<53 + 1
	reads(t, Literal("9007199254740993.0"), int64(odd))
	reads(t, Literal("1.8446744073709551615e19"), uint64(math.MaxUint64))
	reads(t, Literal("100000000000000000000000"), 1e23)
	reads(t, Literal("json:[1, 9007199254740993, 18446744073709551615]"), []any{1.0, int64(odd), uint64(math.MaxUint64)})
	reads(t, Of(map[string]any{"ID": int64(odd)}), struct{ ID any }{int64(odd)})
	reads(t, Literal(`json:{"a":{"ID":9007199254740993}}`), map[string]struct{ ID any }{"a": {int64(odd)}})
	refuses[int64](t, Literal("-9223372036854775809"), "out of range")
	refuses[int64](t, Literal("9007199254740993.5"), "not a whole number")
	refuses[float64](t, Literal("9007199254740993"), "digits would be lost")
	refuses[float64](t, Literal("json:9007199254740993"), "digits would be lost")
	refuses[float64](t, Literal("18446744073709551617"), "digits would be lost")
	refuses[any](t, Literal("json:[18446744073709551617]"), "out of range")
	for _, pair := range [][2]Value{
		{OfInt(odd), OfFloat(odd - 1)},
		{Of(uint64(math.MaxUint64)), Literal("18446744073709551616")},
		{OfString("18446744073709551617"), Literal("18446744073709551618")},
	} {
		if Alike(pair[0], pair[1], nil) {
			t.Errorf("%v is taken for %v", pair[0], pair[1])
		}
	}
}

func TestADurationIsNoBareNumber(t *testing.T) {
	for _, five := range []Value{Of(5), OfFloat(5), Literal("5"), Literal("json:5")} {
		refuses[time.Duration](t, five, "needs its unit")
		reads(t, five, Millis(5))
	}
	refuses[[]time.Duration](t, Of([]int{5}), "needs its unit")
	refuses[int64](t, Of(time.Second), "length of time")
	refuses[float64](t, Of(time.Second), "length of time")
	reads(t, Of(0), time.Duration(0))
	reads(t, Of(1500*time.Microsecond), Millis(1.5))
	reads(t, Literal("2s"), Millis(2000))
	if !Alike(Of(time.Second), Literal("1000ms"), nil) || Alike(Of(time.Duration(5)), Literal("5"), nil) {
		t.Error("Alike ignores the unit")
	}
}

func TestParseKeyTellsNamesFromData(t *testing.T) {
	for text, want := range map[string]string{
		"{goal}": "goal", " { @goal } ": "@goal", "{=}": "port", "{arm:left}": "arm:left", "{a/b.c-d e}": "a/b.c-d e", "{목표}": "목표",
		"{}": "", `{"a":1}`: "", "{\n\"a\" : {}\n}": "", "{'a':1}": "", "{a: 1}": "", "{a:1,b:2}": "",
	} {
		if key, ok := ParseKey("port", text); key != want || ok != (want != "") {
			t.Errorf("%q is the key %q, %v", text, key, ok)
		}
	}
}

// readsBack checks that each way to read an entry sees each way to write it.
func readsBack[T comparable](t *testing.T, values ...T) {
	t.Helper()
	codec, other := CodecOf[T](), CodecOf[float32]()
	for _, shared := range []bool{false, true} {
		var e Entry
		if shared {
			e.Share()
		}
		for _, want := range values {
			if !codec.Replace(&e, want) {
				e.Store(codec.Encode(want))
			}
			for range 3 {
				codec.Read(&e)
				if got, isSet, err := codec.Read(&e); got != want || !isSet || e.Load().Any() != any(want) {
					t.Errorf("wrote %#v, read %#v and %#v, %v", want, got, e.Load().Any(), err)
				}
				other.Read(&e)
			}
		}
		e.Reset(Value{})
		if got, isSet, _ := codec.Read(&e); isSet {
			t.Errorf("an unset entry holds %v", got)
		}
	}
}

func TestQuickPathsAgreeWithTheValue(t *testing.T) {
	readsBack(t, 1, -1, math.MinInt)
	readsBack[int8](t, 1, -1, 5)
	readsBack[int16](t, 1, -300)
	readsBack[int32](t, -1, 70000)
	readsBack[uint8](t, 255, 0)
	readsBack[uint32](t, 1, math.MaxUint32)
	readsBack[uint64](t, 1, math.MaxUint64)
	readsBack[float32](t, 0.1, -2)
	readsBack(t, 0.1, -2)
	readsBack(t, true, false, true)
	readsBack(t, "7", "", "dock")
	readsBack(t, time.Second, 0)
	readsBack(t, struct{ X int }{1}, struct{ X int }{2})

	var e Entry
	e.Store(Of(5))
	floats := CodecOf[float64]()
	floats.Read(&e)
	e.Poke(6)
	if got, _, _ := floats.Read(&e); got != 6 {
		t.Errorf("read %v after 6 was written", got)
	}
}
