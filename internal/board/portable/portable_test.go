package portable

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

type (
	gear  int8
	pose  struct{ x, Y float64 }
	stamp struct {
		time.Time
		source string
	}
	chain struct{ next *chain }
	cache struct {
		Hits int
		warm func() `bt:"-"`
	}
)

func knowing(values ...any) Codec {
	codec := Codec{Pointers: true, Types: Types{}}
	for _, value := range values {
		codec.Types.Add(reflect.TypeOf(value))
	}
	return codec
}

func encode(codec Codec, value any) (json.RawMessage, error) {
	return codec.Encode(reflect.ValueOf(&value).Elem())
}

func decode[T any](codec Codec, data string) (value T, err error) {
	err = codec.Decode([]byte(data), reflect.ValueOf(&value).Elem())
	return value, err
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func TestValuesComeBackWithTheirTypes(t *testing.T) {
	codec, noon := knowing(gear(0), pose{}, stamp{}), time.Unix(43200, 7).UTC()
	for _, want := range []any{
		nil, true, "문", "\xff", gear(-128), int64(math.MinInt64), uint64(math.MaxUint64), float32(0.1), math.Inf(-1), time.Second,
		noon, stamp{noon, "gps"}, pose{1, 2}, &pose{3, 4}, (*pose)(nil), new(new(5)),
		[]byte{0, 255}, []int(nil), []int{}, [2]gear{1, 2}, []any{1, 1.0, "1", nil}, map[[2]int][]gear{{1, 2}: {3}}, map[any]bool{1: true, "1": false},
	} {
		data, err := encode(codec, want)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := decode[any](codec, string(data)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%#v came back from %s as %#v, %v", want, data, got, err)
		}
	}
}

func TestTheEncodingIsFixed(t *testing.T) {
	for want, value := range map[string]any{
		`{"type":"float64","value":"NaN"}`:                            math.NaN(),
		`{"type":"*portable.pose","value":[{"Y":2,"x":1}]}`:           &pose{1, 2},
		`{"type":"portable.cache","value":{"Hits":1}}`:                cache{Hits: 1, warm: func() {}},
		`{"type":"map[string]int","value":[["a",1],["b",2],["c",3]]}`: map[string]int{"c": 3, "a": 1, "b": 2},
	} {
		if got, err := encode(knowing(pose{}, cache{}), value); string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestEncodeRefusesWhatItCannotKeep(t *testing.T) {
	ring := &chain{}
	ring.next = ring
	for part, value := range map[string]any{
		"contains itself":            ring,
		"a chan int cannot be saved": make(chan int),
		"Run: a func()":              struct{ Run func() }{func() {}},
		"no port or EntryOf":         []any{pose{}},
	} {
		_, err := encode(knowing(ring), value)
		wantError(t, err, part)
	}
	_, err := encode(Codec{}, new(5))
	wantError(t, err, "a *int cannot be saved")
	_, err = encode(Codec{Vet: func(reflect.Value) error { return errors.New("live") }}, struct{ List []int }{[]int{1}})
	wantError(t, err, "List: live")
}

func TestDecodeRefusesWhatDoesNotFit(t *testing.T) {
	for data, part := range map[string]string{
		`{"type":"int8","value":128}`:                                                "out of range",
		`{"type":"[2]int","value":[1]}`:                                              "1 items do not fit",
		`{"type":"*int","value":[]}`:                                                 "is missing",
		`{"type":"int"}`:                                                             "is missing",
		`{"type":"portable.pose","value":{"z":1}}`:                                   "has no field z",
		`{"type":"portable.gear","value":1}`:                                         "no port or EntryOf",
		`{"type":"[999999999]int","value":[]}`:                                       "no port or EntryOf",
		`{"type":"map[[]int]int","value":[]}`:                                        "no port or EntryOf",
		`{"type":"map[interface {}]int","value":[[{"type":"[]int","value":[1]},1]]}`: "cannot be compared",
	} {
		_, err := decode[any](knowing(pose{}), data)
		wantError(t, err, part)
	}
	if got, err := decode[pose](Codec{}, `{"x":1}`); err != nil || got != (pose{x: 1}) {
		t.Errorf("with a field left out: got %v, %v", got, err)
	}
}

func TestDetachCopiesSlicesAndMapsButNotPointers(t *testing.T) {
	type order struct {
		items [1][]int
		notes map[string]any
		owner *int
	}
	original := order{items: [1][]int{{1}}, notes: map[string]any{"tags": []string{"a"}}, owner: new(1)}
	original.notes["self"] = original.notes
	own := original
	Detach(reflect.ValueOf(&own).Elem())
	original.items[0][0], original.notes["tags"].([]string)[0], original.notes["new"] = 2, "b", true

	inner := own.notes["self"].(map[string]any)
	if own.items[0][0] != 1 || inner["tags"].([]string)[0] != "a" || len(own.notes) != 2 || own.owner != original.owner {
		t.Errorf("the copy has %v, %v and %d notes", own.items, inner["tags"], len(own.notes))
	}
}
