package board

import (
	"reflect"
	"sync"
	"testing"
	"time"
)

func TestValue(t *testing.T) {
	for _, c := range []struct {
		v        Value
		kind     Kind
		text     string
		isNumber bool
	}{
		{Value{}, Unset, "", false},
		{OfBool(true), Bool, "true", true},
		{Of(uint64(1<<64 - 1)), Int, "18446744073709551615", true},
		{OfFloat(2e6), Float, "2000000", true},
		{Of(float32(0.1)), Float, "0.1", true},
		{Of(1500 * time.Millisecond), Int, "1.5s", true},
		{Of(color(1)), Int, "green", true},
		{OfString("7"), String, "7", false},
		{Literal("007"), String, "007", true},
		{Literal("7 up"), String, "7 up", false},
		{Literal("nan"), String, "nan", false},
		{Of([]int{1, 2}), Other, "1;2", false},
		{Of(map[string]any{"a": 1}), Other, `{"a":1}`, false},
		{Of((*time.Time)(nil)), Other, "<nil>", false},
	} {
		if _, isNumber := c.v.Number(); c.v.Kind() != c.kind || c.v.String() != c.text || isNumber != c.isNumber {
			t.Errorf("got kind %d, text %q, number %v; want %+v", c.v.Kind(), c.v, isNumber, c)
		}
	}
}

func TestAlike(t *testing.T) {
	enums := map[string]int{"RED": 1, "CRIMSON": 1}
	for _, c := range []struct {
		v    Value
		text string
		want bool
	}{
		{OfString("dock"), "dock", true},
		{OfString("dock"), "Dock", false},
		{OfString("1.0"), "01", true},
		{OfFloat(1), "RED", true},
		{OfString("CRIMSON"), "RED", true},
		{OfInt(2), "RED", false},
		{OfFloat(1.0 / 3), "0.333333", true},
		{OfFloat(0.1234567), "0.1234567", true},
		{OfFloat(1.00001), "1", false},
		{OfInt(1<<60 + 1), "1152921504606846976", false},
		{OfInt(1 << 60), "1152921504606846976", true},
		{OfBool(true), "1", true},
		{OfBool(true), "true", true},
		{OfBool(true), "false", false},
		{OfFloat(1), "true", false},
		{Of(color(1)), "green", true},
		{Value{}, "", false},
	} {
		if Alike(c.v, Literal(c.text), enums) != c.want || Alike(Literal(c.text), c.v, enums) != c.want {
			t.Errorf("Alike(%s, %q) is not %v", c.v.Brief(), c.text, c.want)
		}
	}
}

func passesFreely[T comparable](t *testing.T, x T) {
	t.Helper()
	encode, decode := CodecOf[T]().Encode, CodecOf[T]().Decode
	var plain, shared Entry
	shared.Share()
	for _, e := range []*Entry{&plain, &shared} {
		allocs := testing.AllocsPerRun(10, func() {
			e.Store(encode(x))
			if got, err := decode(e.Load()); got != x {
				t.Errorf("wrote %v, read %v, %v", x, got, err)
			}
		})
		if allocs != 0 {
			t.Errorf("writing and reading a %T allocates %v times", x, allocs)
		}
	}
}

func TestNoAllocation(t *testing.T) {
	passesFreely(t, 1000)
	passesFreely(t, 0.5)
	passesFreely(t, true)
	passesFreely(t, "dock")
	passesFreely(t, label("dock"))
	passesFreely(t, float32(0.5))
	passesFreely(t, uint64(1<<63))
	passesFreely(t, time.Hour)
	passesFreely(t, color(1))
	toInt, toBool, duration := CodecOf[int]().Decode, CodecOf[bool]().Decode, CodecOf[time.Duration]().Decode
	allocs := testing.AllocsPerRun(10, func() {
		toInt(OfFloat(1000))
		toInt(OfString("1000"))
		toBool(Literal("True"))
		duration(Literal("1.5s"))
		Alike(OfString("dock"), Literal("2nd"), nil)
		Alike(OfFloat(1000), Literal("dock"), nil)
		Alike(OfBool(true), Literal("false"), nil)
	})
	if allocs != 0 {
		t.Errorf("converting and comparing allocates %v times", allocs)
	}
}

func TestEntry(t *testing.T) {
	var e Entry
	check := func(step string, err error, wantErr bool, value any, writes int64) {
		t.Helper()
		if (err != nil) != wantErr || e.Load().Any() != value || e.Writes() != writes {
			t.Fatalf("%s: error %v, value %#v, %d writes", step, err, e.Load().Any(), e.Writes())
		}
	}
	if e.Exists() || e.Declare(reflect.TypeFor[any]()) != nil || !e.Exists() || e.Type() != nil {
		t.Fatal("an interface type should make the entry exist, with no type")
	}
	check("store", e.Store(Literal("7")), false, "7", 1)
	check("declare what does not fit", e.Declare(reflect.TypeFor[bool]()), true, "7", 1)
	check("declare", e.Declare(reflect.TypeFor[int]()), false, 7, 1)
	check("declare again", e.Declare(reflect.TypeFor[int]()), false, 7, 1)
	check("declare an interface", e.Declare(reflect.TypeFor[any]()), false, 7, 1)
	check("declare another type", e.Declare(reflect.TypeFor[float64]()), true, 7, 1)
	check("store converts", e.Store(OfFloat(8)), false, 8, 2)
	check("store refuses", e.Store(OfFloat(8.5)), true, 8, 2)
	e.Reset(Value{})
	check("unset", nil, false, nil, 2)
	e.Reset(OfString("x"))
	check("reset", nil, false, "x", 3)
}

func TestSharedEntry(t *testing.T) {
	var e Entry
	e.Share()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 1000 {
				e.Store(OfString("a"))
				e.Peek()
				e.Reset(e.Load())
			}
		})
	}
	group.Wait()
	if e.Writes() != 8000 {
		t.Errorf("counted %d writes of 8000", e.Writes())
	}
}

func BenchmarkStoreAndLoad(b *testing.B) {
	b.Run("int", func(b *testing.B) { storeAndLoad(b, 1000) })
	b.Run("string", func(b *testing.B) { storeAndLoad(b, "dock") })
	b.Run("named", func(b *testing.B) { storeAndLoad(b, time.Hour) })
}

func storeAndLoad[T any](b *testing.B, x T) {
	encode, decode, e := CodecOf[T]().Encode, CodecOf[T]().Decode, new(Entry)
	b.ReportAllocs()
	for b.Loop() {
		e.Store(encode(x))
		decode(e.Load())
	}
}
