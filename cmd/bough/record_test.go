package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bough/bough/btrecord"
)

const sleepyTree = `<root BTCPP_format="4"><BehaviorTree ID="main"><Sleep msec="1000000000"/></BehaviorTree></root>`

func runRecorded(t *testing.T, file string) (path string, code int, stderr string) {
	dir := t.TempDir()
	tree, path := filepath.Join(dir, "tree.xml"), filepath.Join(dir, file)
	if err := os.WriteFile(tree, []byte(sleepyTree), 0o666); err != nil {
		t.Fatal(err)
	}
	var messages strings.Builder
	code = execute(t.Context(), []string{"run", tree, "--ticks", "5000", "--format", "jsonl", "--record", path}, nil, io.Discard, &messages)
	return path, code, messages.String()
}

func TestRecordHoldsEveryTickAndTheLastHalt(t *testing.T) {
	path, code, stderr := runRecorded(t, "run.btrec")
	r, err := btrecord.Open(path)
	if code != 0 || err != nil {
		t.Fatalf("exit %d, %s, %v", code, stderr, err)
	}
	if last := r.Frame(5000); r.Range().To != 5001 || r.Dropped() != 0 || r.Truncated() || !last.Trace.Between || last.Time.UnixMilli() != 499_900 {
		t.Errorf("the recording has %v, drops %d and ends with %+v", r.Range(), r.Dropped(), last)
	}
}

func TestRecordLeavesTheTreeAlone(t *testing.T) {
	path, code, stderr := runRecorded(t, "tree.xml")
	if left, _ := os.ReadFile(path); code != 2 || !strings.Contains(stderr, "not a bough recording") || string(left) != sleepyTree {
		t.Errorf("exit %d, %s; the file holds %q", code, stderr, left)
	}
}
