package btrecord_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

func TestEntriesThatComeAndGoDoNotPileUp(t *testing.T) {
	const ticks = 30_000
	tree, err := bough.Compile[any](bough.AlwaysSuccess())
	if err != nil {
		t.Fatal(err)
	}
	recorder := btrecord.NewRecorder(10)
	m := tree.New(nil, bough.WithListener(recorder.Record))
	for i := range ticks {
		m.Blackboard().Set(fmt.Sprint("order", i-1), nil)
		m.Blackboard().Set(fmt.Sprint("order", i), i)
		m.Tick()
	}
	var file bytes.Buffer
	recording := recorder.Recording()
	if _, err := recording.WriteTo(&file); err != nil || file.Len() > ticks/2 {
		t.Errorf("ten ticks take %d bytes: %v", file.Len(), err)
	}
	last := recording.Frame(ticks - 1)
	var got string
	for _, entry := range last.Blackboard {
		got += fmt.Sprintf("%s=%v ", entry.Name, entry.Value)
	}
	if want := "order29998=<nil> order29999=29999 "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// place is an entry by its owner's path, which is "@" for a global and empty at the root.
type place struct{ owner, name string }

// scribe writes a random entry of its own, and notes that.
type scribe struct {
	Own    bough.Out[int] `bt:"own"`
	random *rand.Rand
	wrote  map[place]any
}

func (s *scribe) Tick(t bough.Tick, _ any) bough.Status {
	if s.random.IntN(3) == 0 {
		value := s.random.IntN(3)
		s.Own.Set(t, value)
		owner, name := t.Node().Entry("own")
		s.wrote[place{owner.Path(), name}] = int64(value)
	}
	return bough.Success
}

func entriesOf(t *testing.T, f *btrecord.Frame) map[place]btrecord.Entry {
	all := map[place]btrecord.Entry{}
	add := func(owner string, e btrecord.Entry) {
		if _, twice := all[place{owner, e.Name}]; twice {
			t.Fatalf("frame %d lists %q of %q twice", f.Index, e.Name, owner)
		}
		all[place{owner, e.Name}] = e
	}
	for _, e := range f.Blackboard {
		add("", e)
	}
	for _, e := range f.Globals {
		add("@", e)
	}
	for _, e := range f.SubTrees {
		add(e.SubTree.Path(), e)
	}
	return all
}

// Trees are large enough that a tick may write more entries than a journal remembers.
func TestEveryEntryIsRecordedWithItsOwner(t *testing.T) {
	for seed := range uint64(6) {
		random, wrote := rand.New(rand.NewPCG(seed, 0)), map[place]any{}
		call := bough.SubTree("Sub", bough.Action[any]("Write", &scribe{random: random, wrote: wrote}).With("own", "{own}"))
		trees := []*bough.Tree[any]{
			compile(t, bough.Sequence(call, bough.SubTree("Outer", call)).Named("Small")),
			compile(t, bough.Sequence(slices.Repeat([]*bough.Node{call}, 30+int(seed/5)*800)...).Named("Large")),
		}
		var file bytes.Buffer
		globals, writer := bough.NewBlackboard(), btrecord.NewWriter(&file, btrecord.Lossless())
		m := trees[0].New(nil, bough.WithGlobals(globals), bough.WithListener(writer.Record))
		var want []map[place]any
		var swapped []bool
		for range 300 {
			before := m.Program()
			if n := random.IntN(40); n < 3 {
				maps.DeleteFunc(wrote, func(p place, _ any) bool { return len(p.owner) > 1 })
				if n == 2 {
					m.Reset()
				} else {
					m.Swap(trees[n].Program)
				}
				for _, kept := range m.Watch().Changes() {
					if value, isSet := kept.Value().(int); isSet && kept.SubTree != nil {
						wrote[place{kept.SubTree.Path(), kept.Name}] = int64(value)
					}
				}
			}
			for owner, b := range [...]*bough.Blackboard{m.Blackboard(), globals} {
				for range random.IntN(2) * random.IntN(150) {
					p, value := place{"@"[:owner], fmt.Sprint(random.IntN(100))}, []any{nil, nil, nil, nil, nil, "a", "b"}[random.IntN(7)]
					b.Set(p.name, value)
					wrote[p] = value
				}
			}
			m.Tick()
			want, swapped = append(want, maps.Clone(wrote)), append(swapped, m.Program() != before)
		}
		writer.Close()
		r, before := read(t, file.Bytes()), map[place]any{}
		for i, values := range want {
			if swapped[i] {
				maps.DeleteFunc(before, func(p place, _ any) bool { return len(p.owner) > 1 })
			}
			got := entriesOf(t, r.Frame(int64(i)))
			for _, p := range slices.Concat(slices.Collect(maps.Keys(values)), slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(got))) {
				if e := got[p]; e.Value != values[p] || e.Changed != (values[p] != before[p]) || e.Changed && e.Before != before[p] {
					t.Fatalf("seed %d, frame %d, %v: got %+v, want %v after %v", seed, i, p, e, values[p], before[p])
				}
			}
			before = values
		}
	}
}

func TestAPortsValueCanBeFoundInAFile(t *testing.T) {
	drive := bough.Action[any]("Drive", &struct {
		idle
		To bough.In[string] `bt:"to"`
	}{}).With("to", "{goal}")
	var file bytes.Buffer
	writer := btrecord.NewWriter(&file)
	m := compile(t, bough.SubTree("Dock", drive).With("goal", "dock")).New(nil, bough.WithListener(writer.Record))
	m.Blackboard().Set("goal", "kitchen")
	m.Tick()
	writer.Close()

	f := read(t, file.Bytes()).Frame(0)
	owner, name := f.Trace.Program.Nodes()[1].Entry("goal")
	want := []btrecord.Entry{{SubTree: owner, Name: name, Value: "dock", Changed: true}}
	if owner == nil || !slices.Equal(f.SubTrees, want) || f.Blackboard[0].Value != "kitchen" {
		t.Errorf("the subtrees have %v, and the root has %v", f.SubTrees, f.Blackboard)
	}
}

type idle struct{}

func (idle) Tick(bough.Tick, any) bough.Status { return bough.Running }
