//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// noisyTree prints and records more than a pipe holds, and then leaves a saved run that has succeeded.
var noisyTree = `<Repeat num_cycles="200"><Sequence><Shout/>
	<Script code="first += 1; text := '` + strings.Repeat("x", 2000) + `' .. first"/></Sequence></Repeat>`

func (f liveFolder) awaitSuccess() {
	for began := time.Now(); time.Since(began) < patience; time.Sleep(10 * time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(f.dir, "run.state")); strings.Contains(string(text), "\nSUCCESS\n") {
			return
		}
	}
	f.t.Fatal("the run is held up")
}

func TestLeavesStalledOutputHoldsNoTick(t *testing.T) {
	f := newLiveFolder(t, noisyTree)
	from, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer from.Close()
	cmd := f.prepare("--state", "run.state", "--format", "jsonl").cmd
	cmd.Stdout, cmd.Stderr = to, to
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer cmd.Process.Kill()
	to.Close()
	f.awaitSuccess()
	text, _ := io.ReadAll(from)
	ticks, shouted := strings.Count(string(text), `{"tick":`), strings.Count(string(text), "!")
	if err := cmd.Wait(); err != nil || ticks < 200 || shouted != 200*10_000 {
		t.Errorf("%v, with %d ticks and %d bytes of the program's", err, ticks, shouted)
	}
}

func TestLeavesDeadRecordingHoldsNeitherTickNorEnd(t *testing.T) {
	f := newLiveFolder(t, noisyTree)
	if err := syscall.Mkfifo(filepath.Join(f.dir, "fifo"), 0o666); err != nil {
		t.Fatal(err)
	}
	r := f.start("--state", "run.state", "--record", "fifo")
	f.awaitSuccess()
	r.signal(syscall.SIGINT)
	r.exits(2).says(&r.stderr, "the recording is incomplete")
}

// loopRuns is how many brief runs make a restart loop.
const loopRuns = 10

func TestLeavesKeepTheRecordingOfACrash(t *testing.T) {
	f := newLiveFolder(t, `<Do what="crash"/>`)
	f.start("--record", "run.btrec").exits(2)
	crash := f.read("run.btrec")
	f.write("run.99.btrec", "no recording")
	f.writeTree(`<Exists file="absent"/>`)
	for range 3 * loopRuns {
		f.start("--record", "run.btrec").exits(1)
	}
	kept, _ := filepath.Glob(filepath.Join(f.dir, "run*.btrec"))
	if f.read("run.1.btrec") != crash || f.read("run.99.btrec") != "no recording" || len(kept) > 2*loopRuns+2 {
		t.Errorf("the crash is lost, or too much is kept: %v", kept)
	}
}

func TestARestartLoopSparesALongRun(t *testing.T) {
	f := newLiveFolder(t, `<Exists file="absent"/>`)
	f.start("--record", "run.btrec").exits(1)
	for i := range 2*loopRuns + 1 {
		name := fmt.Sprintf("run.%d.btrec", i+1)
		f.write(name, f.read("run.btrec"))
		ended := time.Now().Add(time.Hour + time.Duration(i)*time.Second) // an hour after its first tick
		if err := os.Chtimes(filepath.Join(f.dir, name), ended, ended); err != nil {
			t.Fatal(err)
		}
	}
	f.start("--record", "run.btrec").exits(1)
	if kept, _ := filepath.Glob(filepath.Join(f.dir, "run.*.btrec")); len(kept) != 2*loopRuns+2 {
		t.Errorf("%d recordings are left", len(kept))
	}
}
