package btrecord_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bough/bough/btrecord"
)

// flushedFile returns a file with a record for every few frames, and its length after each.
func flushedFile(t *testing.T) (w *world, file []byte, framesAt map[int]int64) {
	var d disk
	writer := btrecord.NewWriter(&d)
	w, framesAt = newWorld(t, 6, writer.Record), map[int]int64{}
	for range 8 {
		w.play(3)
		writer.Flush()
		framesAt[len(d.contents())] = int64(len(w.frames))
	}
	writer.Close()
	return w, d.data, framesAt
}

const headSize = len("\x89bough recording\n") + 1

func TestCutAnywhere(t *testing.T) {
	w, file, framesAt := flushedFile(t)
	var before int64
	for size := headSize; size < len(file); size++ {
		r := read(t, file[:size])
		kept := r.Range().To
		if kept > before {
			w.check(r)
		}
		if kept < before || kept > before+1 || kept < framesAt[size] || !r.Truncated() {
			t.Fatalf("%d bytes hold %d frames, and one byte fewer %d", size, kept, before)
		}
		before = kept
	}
}

// A power cut can leave a file at its full length, with zeros for what was not written.
func TestZerosAfterTheCut(t *testing.T) {
	w, file, framesAt := flushedFile(t)
	var flushed int64
	for size := headSize; size < len(file); size++ {
		flushed = max(flushed, framesAt[size])
		r := read(t, append(file[:size:size], make([]byte, 512)...))
		if r.Range().To < flushed || size%16 == 0 && w.check(r) != r.Range().To {
			t.Fatalf("%d bytes hold %v, want %d frames", size, r.Range(), flushed)
		}
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	_, file, _ := flushedFile(t)
	for i := headSize; i < len(file); i++ {
		damaged := bytes.Clone(file)
		damaged[i] ^= 1 << (i % 8)
		if _, err := btrecord.Read(bytes.NewReader(damaged)); err == nil || !strings.Contains(err.Error(), "damaged at byte") {
			t.Fatalf("with byte %d changed, the error is %v", i, err)
		}
	}
}

func TestOtherFiles(t *testing.T) {
	for _, text := range []string{"", "<root/>", "\x89bough recording\r\n\x01"} {
		if _, err := btrecord.Read(strings.NewReader(text)); !errors.Is(err, btrecord.ErrNotRecording) {
			t.Errorf("%q: %v", text, err)
		}
	}
	if _, err := btrecord.Read(strings.NewReader("\x89bough recording\n\x07")); err == nil || !strings.Contains(err.Error(), "version 7") {
		t.Errorf("a later version: %v", err)
	}
}

// Each sample was written by the first release of its version. None is ever written again.
func TestEveryVersionStillOpens(t *testing.T) {
	for version := 1; version <= btrecord.Version; version++ {
		name := fmt.Sprint("testdata/version", version)
		want, err := os.ReadFile(name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		r, err := btrecord.Open(name + ".btrec")
		if err != nil {
			t.Fatal(err)
		}
		var saved bytes.Buffer
		r.WriteTo(&saved)
		for _, r := range []*btrecord.Recording{r, read(t, saved.Bytes())} {
			if got := transcript(r); got != string(want) {
				t.Errorf("%s reads:\n%s", name, got)
			}
		}
	}
}

func transcript(r *btrecord.Recording) string {
	var got strings.Builder
	for i := r.Range().From; i < r.Range().To; i++ {
		f := r.Frame(i)
		fmt.Fprintf(&got, "frame %d at %v: tick %d, between %v, %v, %v, %v\n", i, f.Time, f.Trace.Tick, f.Trace.Between, f.Trace.Status, f.Trace.Err, f.Trace.Reasons)
		for _, e := range f.Trace.Events {
			n := f.Trace.Node(e)
			fmt.Fprintln(&got, e.Kind, e.Status, n.Path(), n.Node.Kind, n.Node.Pos, len(n.Node.Attrs), f.Nodes[e.Node])
		}
		for _, e := range f.Blackboard {
			fmt.Fprintf(&got, "%s = %T(%[2]v), changed: %v\n", e.Name, e.Value, e.Changed)
		}
		for _, e := range f.Globals {
			fmt.Fprintf(&got, "@%s = %T(%[2]v), changed: %v\n", e.Name, e.Value, e.Changed)
		}
		for _, e := range f.SubTrees {
			fmt.Fprintf(&got, "%s: %s = %T(%[3]v), changed: %v\n", e.SubTree.Path(), e.Name, e.Value, e.Changed)
		}
	}
	return got.String()
}
