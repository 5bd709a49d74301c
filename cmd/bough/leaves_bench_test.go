//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const pythonCondition = `from bough import Leaves
leaves = Leaves()
leaves.condition("Same")(lambda call: call.ports["in"] == "1")
leaves.serve()`

// BenchmarkLeavesTick times a tick that asks 20 conditions, each with a port.
func BenchmarkLeavesTick(b *testing.B) {
	b.Run("Go", func(b *testing.B) { benchmarkLeaves(b, "leaves-program") })
	b.Run("Python", func(b *testing.B) {
		if _, err := exec.LookPath("python3"); err != nil {
			b.Skip("needs python3")
		}
		benchmarkLeaves(b, "PYTHONPATH=../../examples/python python3 -Bc '"+pythonCondition+"'")
	})
}

func benchmarkLeaves(b *testing.B, program string) {
	const ticks = `<root BTCPP_format="4"><BehaviorTree ID="T">
		<Repeat num_cycles="%d"><Sequence>%s</Sequence></Repeat></BehaviorTree></root>`
	tree := filepath.Join(b.TempDir(), "tree.xml")
	if err := os.WriteFile(tree, fmt.Appendf(nil, ticks, b.N, strings.Repeat(`<Same in="1"/>`, 20)), 0o666); err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	if code := execute(b.Context(), []string{"run", tree, "--leaves", program}, nil, io.Discard, os.Stderr); code != 0 {
		b.Fatalf("exit code %d", code)
	}
}
