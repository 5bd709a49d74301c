package browser

import (
	"path/filepath"
	"testing"
)

func TestACounterexamplesLoopIsMarkedUntilTheRunIsEdited(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tree := writeViewed(t, dir, "tree.xml", treeFile(`<RetryUntilSuccessful num_attempts="-1"><Timeout msec="500"><Grasp/></Timeout></RetryUntilSuccessful>`))
	run := filepath.Join(dir, "run.yaml")
	if stdout, stderr, code := callBough(t, "verify", tree, "--always", "eventually(finished())", "--leaf", "Grasp=R", "--counterexample", run); code != 1 {
		t.Fatal(stdout, stderr)
	}
	p := Open(t, startView(t, tree, "--scenario", run))
	p.Shows("#loop", "Ticks 2 to 3 repeat for ever")
	p.Counts(".tracks .loop", 1)
	p.Click("#loop")
	p.At(2)
	p.Click("#last")
	p.At(3)
	p.Press("t")
	p.Counts("#loop:not([hidden]), .tracks .loop", 0)
}
