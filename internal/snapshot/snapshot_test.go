package snapshot

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/board/portable"
)

func TestUnmarshalReadsWhatMarshalWroteAndNothingElse(t *testing.T) {
	want := &Instance{
		Digest: "ab", Running: []int{2}, Paused: true, Random: []byte{1},
		Fields:  []Field{{Node: 2, Name: "timer", Words: []int64{1<<63 - 1}}},
		Entries: []Entry{{Node: new(1), Name: "speed", Literal: new("3")}},
	}
	data, err := want.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Unmarshal(data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for cut := range len(data) - 1 {
		if _, err := Unmarshal(data[:cut]); !errors.Is(err, ErrDamaged) {
			t.Errorf("%q gave %v", data[:cut], err)
		}
	}
	if _, err := Unmarshal(bytes.Replace(data, []byte(" 2 "), []byte(" 3 "), 1)); !errors.Is(err, ErrVersion) {
		t.Errorf("a later version gave %v", err)
	}
}

func TestDigestIgnoresOrderAndSpaceOfSettingsOnly(t *testing.T) {
	of := func(id, label string, children int, settings ...Setting) string {
		digest := NewDigest()
		digest.AddNode(id, label, children, settings)
		return digest.String()
	}
	a, b := Setting{"a", "1"}, Setting{"b", "2"}
	base := of("Go", "go", 0, a, b)
	if of("Go", "go", 0, b, Setting{"a", " 1 "}) != base {
		t.Error("order or space counts")
	}
	for i, other := range []string{of("Gog", "o", 0, a, b), of("Go", "go", 1, a, b), of("Go", "go", 0, a), of("Go", "go", 0, a, Setting{"b", "3"})} {
		if other == base {
			t.Errorf("tree %d has the same digest", i)
		}
	}
}

type (
	sheep struct {
		chores []int
		fears  map[string]*wolf
		born   *time.Time
	}
	wolf    struct{ Hunger int }
	ram     struct{ sheep }
	pasture struct{ X, Y int }
	gate    struct{ mu sync.Mutex }
	bell    struct{ rings chan int }
	trough  struct {
		mu    sync.Mutex `bt:"-"`
		Level int
	}
)

func save(agent, value any) (Entry, portable.Types, error) {
	types := portable.Types{}
	types.Add(reflect.TypeOf(value))
	var saved Instance
	if err := saved.AddEntry(NewEncoder(types, agent, nil), nil, "target", board.Of(value)); err != nil {
		return Entry{}, nil, err
	}
	return saved.Entries[0], types, nil
}

func TestLiveThingsAreRefused(t *testing.T) {
	flock := make([]sheep, 2)
	me, other := &flock[0], &flock[1]
	for _, value := range []any{
		me, other, &other, flock, &ram{sheep: sheep{}}, []*sheep{other}, [1]*sheep{other}, []any{other}, struct{ to *sheep }{other},
		map[string]*sheep{"a": other}, map[*sheep]int{other: 1}, &me.chores, &wolf{}, &gate{mu: sync.Mutex{}}, &bell{rings: nil},
	} {
		_, _, err := save(me, value)
		if err == nil || !strings.Contains(err.Error(), `entry "target"`) || !strings.Contains(err.Error(), "WithGlobals") {
			t.Errorf("a %T gave %v", value, err)
		}
	}
	agent := map[string]int{"hunger": 1}
	if _, _, err := save(agent, agent); err == nil {
		t.Error("an agent that is a map was saved")
	}
}

func TestPlainDataComesBackWhole(t *testing.T) {
	for _, agent := range []any{nil, &sheep{fears: nil, born: nil}, 7} {
		for _, value := range []any{
			&[]int{1}, &pasture{1, 2}, []*pasture{{3, 4}}, wolf{1}, new(5), new(time.Unix(5, 0).UTC()),
			(*sheep)(nil), []sheep{}, &trough{mu: sync.Mutex{}, Level: 2}, uint64(1<<64 - 1), int64(1<<53 + 1),
		} {
			entry, types, err := save(agent, value)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := entry.Decode(types); err != nil || !reflect.DeepEqual(got.Any(), value) {
				t.Errorf("%#v came back as %#v, %v", value, got.Any(), err)
			}
		}
	}
}
