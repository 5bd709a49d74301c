package btxml_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/workload"
)

// priority returns a file of guarded branches under a ReactiveFallback, and its nodes.
func priority(branches int) (files, *btxml.Registry) {
	work := func(i int) *bough.Node {
		return bough.Poll(fmt.Sprint("Work", i), func(int) bough.Status { return bough.Running }, func(int) {})
	}
	registry := btxml.NewRegistry(work(branches))
	var body strings.Builder
	for i := range branches {
		registry.Add(bough.If(fmt.Sprint("Is", i), func(active int) bool { return active == i }), work(i))
		fmt.Fprintf(&body, "\n      <ReactiveSequence><Is%d/><Work%[1]d/></ReactiveSequence>", i)
	}
	return files{"main.xml": v4(tree("priority", fmt.Sprintf("\n    <ReactiveFallback>%s\n      <Work%d/>\n    </ReactiveFallback>\n", &body, branches)))}, registry
}

var sizes = []struct {
	name     string
	branches int
}{{"100 nodes", 33}, {"10000 nodes", 3333}, {"100000 nodes", 33333}}

// BenchmarkLoad reads and compiles a file.
func BenchmarkLoad(b *testing.B) {
	b.Run("priority", func(b *testing.B) {
		registry := workload.Registry()
		b.ReportAllocs()
		for b.Loop() {
			if _, err := btxml.LoadText[*workload.Agent]("priority.xml", workload.Files["priority.xml"], registry); err != nil {
				b.Fatal(err)
			}
		}
	})
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			folder, registry := priority(size.branches)
			fsys := folder.fs()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := btxml.Load[int](fsys, "main.xml", registry); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			folder, registry := priority(size.branches)
			doc, err := btxml.Read(folder.fs(), "main.xml")
			if err != nil {
				b.Fatal(err)
			}
			root, err := resolveMain(doc, registry)
			b.ReportAllocs()
			for b.Loop() {
				if err == nil {
					_, err = btxml.Write(io.Discard, "priority", root)
				}
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
