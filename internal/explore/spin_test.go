package explore_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough/btverify"
)

var spinCases = flag.Int("spin", 3, "how many random trees and formulas to put to spin")

// spinFinds reports whether spin finds a run that breaks the model's one formula.
func spinFinds(t *testing.T, model string) bool {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tree.pml"), []byte(model), 0o666); err != nil {
		t.Fatal(err)
	}
	var output []byte
	for _, command := range []string{"spin -a tree.pml", cmp.Or(os.Getenv("CC"), "cc") + " -O0 -w -DNOREDUCE -o pan pan.c", "./pan -a -w18 -m1000000"} {
		words := strings.Fields(command)
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir = dir
		var err error
		if output, err = cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s\n%s", command, err, output, model)
		}
	}
	found, clear := strings.Contains(string(output), "errors: 1"), strings.Contains(string(output), "errors: 0")
	if found == clear || clear && strings.Contains(string(output), "too small") {
		t.Fatalf("spin has no verdict:\n%s", output)
	}
	return found
}

// spinCase returns a random question for both checkers.
func spinCase(seed uint64) (m *model, options btverify.Options, property btverify.Property, promela string) {
	r := rand.New(rand.NewPCG(seed, 3))
	m = &model{smallMaker: &smallMaker{r: r}}
	m.root = m.tree(1 + r.IntN(4))
	assumed := "([] <> fair)"
	for _, n := range m.all {
		switch way := r.IntN(8); {
		case n.id == "Action" && way == 0:
			m.endless = append(m.endless, n.name)
		case n.id == "Condition" && way < 2 && options.Assume == nil:
			options.Assume, assumed = []string{n.own("eventually(always(holds('@')))")}, assumed+n.own(" && (<> [] holds_@)")
		case n.id == "Condition" && way < 3 && options.Assume == nil:
			options.Assume, assumed = []string{n.own("eventually(!holds('@'))")}, assumed+n.own(" && ([] <> !holds_@)")
		}
	}
	options.Endless, options.MaxTime = m.endless, time.Hour
	script, ltl := m.formula(1+r.IntN(3), furthestNext)
	return m, options, btverify.Always(script), m.text() + fmt.Sprintf("ltl claim { (%s) -> [] ((age > %d) -> %s) }\n", assumed, furthestNext, ltl)
}

func TestVerdictsOnTimeAgreeWithSpin(t *testing.T) {
	if _, err := exec.LookPath("spin"); err != nil {
		t.Skip("spin is not installed")
	}
	seen := map[string]int{}
	for seed, tried := uint64(0), 0; tried < *spinCases; seed++ {
		m, options, property, promela := spinCase(seed)
		result, err := btverify.Verify(t.Context(), m.root.node(), options, property)
		if err != nil || result.Verdict != btverify.Proved && result.Verdict != btverify.Refuted {
			t.Fatalf("seed %d: %v, %v", seed, result, err)
		}
		verdict := "holds"
		switch run := result.Counterexample; {
		case run != nil && len(run.Scenarios[0].Kinds) > 0:
			continue // the model has no handover
		case run != nil && run.Loop > 0:
			verdict = "violated by a loop"
		case run != nil:
			verdict = "violated in a few ticks"
		}
		// Most random formulas fail at once, and would crowd out the others.
		if verdict != "holds" && seen[verdict] > seen["holds"] {
			continue
		}
		seen[verdict]++
		tried++
		if spinFinds(t, promela) == (verdict == "holds") {
			t.Errorf("seed %d: spin disagrees about %v with %+v: %v\n%s", seed, property, options.Assume, result, shown(m.root.node()))
		}
	}
	t.Log(seen)
}
