package btrecord

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"

	"github.com/bough/bough"
)

// FuzzRead gives records their checksums, so that the fuzzer gets past them.
func FuzzRead(f *testing.F) {
	for _, path := range []string{"testdata/version1.btrec", "testdata/version2.btrec"} {
		sample, err := Open(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, b := range sample.blocks {
			f.Add(b.tree.version, b.tree.data(), b.data, []byte{}, []byte{})
		}
		whole, _ := os.ReadFile(path)
		f.Add(whole[len(magic)], sample.blocks[0].tree.data(), []byte{}, []byte{}, whole[len(magic)+1:])
	}
	f.Fuzz(func(t *testing.T, version byte, tree, block, frames, tail []byte) {
		file := appendRecord(append([]byte(magic), version), treeRecord, tree)
		if len(block) > 0 {
			file = appendRecord(appendRecord(file, blockRecord, block), framesRecord, frames)
		}
		r, err := Read(bytes.NewReader(append(file, tail...)))
		if err != nil {
			return
		}
		for i := r.Range().From; i < r.Range().To; i++ {
			frame := r.Frame(i)
			for event := range frame.Trace.Events {
				_ = frame.Trace.Why(event).String()
			}
			i = frame.Index
			r.IndexOfTick(frame.Trace.Tick)
		}
		r.Timeline(r.Range(), 1)
		r.Timeline(r.Range(), 1000)
		if _, err := r.WriteTo(io.Discard); err != nil {
			t.Fatal(err)
		}
	})
}

func TestHugeCountsClaimNoMemory(t *testing.T) {
	leaf, huge := make([]byte, 8), appendNumber(nil, int64(1)<<40)
	keyframe := make([]byte, 4+3)
	for name, records := range map[string][2][]byte{
		"children": {append(leaf[:7:7], huge...)},
		"depth":    {bytes.Repeat(append(leaf[:7:7], 1), 2000)},
		"text":     {append(leaf[:2:2], huge...)},
		"events":   {leaf, append(keyframe[:7:7], huge...)},
		"entries":  {leaf, append(append(keyframe[:7:7], 0), huge...)},
		"node":     {leaf, append(keyframe[:7:7], 1, 1<<outcomeBits|1<<statusBits, 0)},
	} {
		file := appendRecord(appendRecord(append([]byte(magic), Version), treeRecord, records[0]), blockRecord, records[1])
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(bytes.NewReader(file))
		runtime.ReadMemStats(&after)
		if err == nil || after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("%s: error %v after taking %d bytes", name, err, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

// A file with good checksums may still hold events in an order that no tick gives.
func TestWhyTakesEventsInAnyOrder(t *testing.T) {
	sample, err := Open("testdata/version1.btrec")
	if err != nil {
		t.Fatal(err)
	}
	trace, random := sample.Frame(0).Trace, rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		trace.Events = trace.Events[:1+random.IntN(8)]
		for i := range trace.Events {
			node := random.IntN(len(trace.Program.Nodes()))
			trace.Events[i] = bough.Event{Node: int32(node), Kind: bough.EventKind(1 + random.IntN(6)), Status: bough.Status(random.IntN(5))}
		}
		for i, e := range trace.Events {
			if cause := trace.Why(i); cause.Node != trace.Node(e) {
				t.Fatalf("event %d of %v is explained as %v", i, trace.Events, cause)
			}
		}
	}
}
