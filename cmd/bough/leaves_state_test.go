//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const twoSteps = `<Sequence>
	<Say lines="|{'type':'set','entries':{'kept':[1,{'a':null,'b':2.5}]}}|` + sayDone + `"/>
	<Drive name="One" until="."/><Drive name="Two" until="go" brake="400ms"/>
</Sequence>`

func (f liveFolder) startSaved() *liveRun { return f.start("--state", "run.state") }

func (f liveFolder) startToStepTwo() *liveRun {
	r := f.startSaved()
	r.await(&r.stderr, "start Two")
	return r
}

func TestLeavesStateResumes(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGINT: 0} {
		t.Run(signal.String(), func(t *testing.T) {
			f := newLiveFolder(t, twoSteps)
			r := f.startToStepTwo()
			r.signal(signal)
			r.exits(code)

			f.write("go", "")
			r = f.startSaved().exits(0)
			if r.says(&r.stderr, "run.state: resuming the run", "start Two", "end Two"); strings.Contains(r.stderr.String(), "One") {
				r.fatal("a finished step ran again")
			}
			r.says(&r.stdout, `kept = [1,{"a":null,"b":2.5}]`)

			f.startSaved().exits(0).tells("run.state: this run has finished with SUCCESS; delete the file to run again")
			if left, _ := filepath.Glob(filepath.Join(f.dir, "run.state?*")); left != nil {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestLeavesKeepTheRecordingOfAFinishedRun(t *testing.T) {
	f := newLiveFolder(t, `<Drive until="."/>`)
	f.start("--state", "run.state", "--record", "run.btrec").exits(0)
	first := f.read("run.btrec")
	f.start("--state", "run.state", "--record", "run.btrec").exits(0)
	if !strings.HasPrefix(f.read("run.btrec"), first) {
		t.Error("a run that did not tick replaced the recording")
	}

	r := f.start("--record", "tree.xml").exits(2)
	if r.says(&r.stderr, "not a bough recording"); strings.Contains(r.stderr.String(), "start Drive") {
		r.fatal("an action began with no recording")
	}
}

func TestLeavesStateWaitsForAKilledRunToBrake(t *testing.T) {
	f := newLiveFolder(t, `<Drive name="Two" until="go" braked="braked"/>`)
	killed := f.start("--state", "run.state", "--leaves", "leaves-program deaf") // so that it brakes to the end
	killed.await(&killed.stderr, "start Two")
	killed.signal(syscall.SIGKILL)
	next := f.startSaved()
	next.await(&next.stderr, "waiting for another run to end")
	time.Sleep(200 * time.Millisecond) // in which a run that did not wait would begin
	next.saysTimes(&next.stderr, "start Two", 0)
	f.write("braked", "")
	killed.exits(-1).says(&killed.stderr, "end Two")
	next.await(&next.stderr, "start Two")
	f.write("go", "")
	next.exits(0)
}

func TestLeavesStateServesOneRunAndIsWrittenOnlyOnChange(t *testing.T) {
	f := newLiveFolder(t, twoSteps)
	r := f.startToStepTwo()
	saved := func() time.Time {
		info, err := os.Stat(filepath.Join(f.dir, "run.state"))
		if err != nil {
			t.Fatal(err)
		}
		return info.ModTime()
	}
	before := saved()
	f.start("--state", "run.state", "--grace", "1ms").exits(2).tells("run.state: waiting for another run to end", "run.state: another run is using this file")
	if !saved().Equal(before) {
		t.Error("the file was written though nothing changed")
	}
	f.write("go", "")
	r.exits(0)
}

func TestLeavesStateIsSavedBeforeTheNextStart(t *testing.T) {
	f := newLiveFolder(t, `<Sequence><Drive name="One" until="go"/><Drive name="Two"/></Sequence>`)
	r := f.startSaved()
	r.await(&r.stderr, "start One")
	if err := os.MkdirAll(filepath.Join(f.dir, "run.state.bough-draft", "in the way"), 0o777); err != nil {
		t.Fatal(err)
	}
	f.write("go", "")
	if r.exits(2).says(&r.stderr, "run.state: cannot save the run"); strings.Contains(r.stderr.String(), "Two") {
		r.fatal("an action started though the step before it was not saved")
	}
}

func TestLeavesStateKeepsAResultFromJustBeforeACrash(t *testing.T) {
	f := newLiveFolder(t, `<Sequence><Do what="quit"/><Drive until="."/></Sequence>`)
	f.startSaved().exits(2)
	f.startSaved().exits(0).tells("run.state: resuming the run", "start Drive", "end Drive")
}

func TestLeavesStateKeepsAResultThoughItsTickIsLost(t *testing.T) {
	f := newLiveFolder(t, `<Sequence>
		<Say lines="|{'type':'set','entries':{'a':1}}|{'type':'result','id':ID,'status':'SUCCESS','ports':{'out':2}}" out="{b}"/>
		<Mute/></Sequence>`)
	f.start("--state", "run.state", "--check-timeout", "10ms").exits(2)
	// This program fails every request, so Say succeeds only if it is not asked again.
	f.write("no.sh", `echo '{"type":"declare","version":1,"actions":["Say"],"conditions":["Mute"]}'
		read request; echo '{"type":"result","id":1,"status":"FAILURE"}'`)
	r := f.start("--state", "run.state", "--leaves", "sh no.sh; read rest").exits(1)
	r.says(&r.stdout, "a = 1", "b = 2", "Say succeeded", "Mute failed")
}

func TestLeavesStateRepeatsAStepThatTheTreeRepeats(t *testing.T) {
	r := newLiveFolder(t, `<Repeat num_cycles="2"><Drive until="."/></Repeat>`).startSaved().exits(0)
	r.tells("start Drive", "end Drive", "start Drive", "end Drive")
}

func TestLeavesStateRefused(t *testing.T) {
	f := newLiveFolder(t, `<Exists file="absent"/>`)
	f.startSaved().exits(1)
	f.startSaved().exits(1).tells("run.state: this run has finished with FAILURE; delete the file to run again")
	good := f.read("run.state")
	f.writeTree(`<Drive/>`)
	for text, cause := range map[string]string{
		"":                                      "damaged",
		"my notes\n":                            "no saved run",
		good[:len(good)-9]:                      "damaged",
		strings.Replace(good, "first", "f!", 1): "damaged",
	} {
		f.write("run.state", text)
		r := f.startSaved().exits(2)
		if r.says(&r.stderr, "run.state: ", cause, "left as it is"); f.read("run.state") != text {
			t.Errorf("%q was changed", text)
		}
	}
}

// startDeclaring starts a saved run whose program declares the given entries.
func (f liveFolder) startDeclaring(entries string, flags ...string) *liveRun {
	r := f.prepare(append([]string{"--state", "run.state"}, flags...)...)
	r.cmd.Env = append(r.cmd.Env, "ENTRIES="+entries)
	return r.start()
}

func TestLeavesStateKnowsWhoWroteEachEntry(t *testing.T) {
	f := newLiveFolder(t, `<Sequence>
		<Script code="script := 2; retaken := 2; restored := 2; same := 1"/><Echo in="2" out="{port}"/><UnsetBlackboard key="unset"/>
		<Say lines="|{'type':'set','entries':{'set':2,'retaken':2,'memory':2,'gone':2}}|`+sayDone+`"/>
		<Script code="restored := 1"/><Drive name="Two" until="go"/><ScriptCondition code="added == 9"/>
	</Sequence>`)
	const entries = `{"declared":N,"set":N,"retaken":N,"script":N,"restored":N,"same":N,"port":N,"unset":N`
	for _, declared := range []string{"1", "5"} {
		r := f.startDeclaring(strings.ReplaceAll(entries, "N", declared) + "}")
		r.await(&r.stderr, "start Two")
		r.signal(syscall.SIGKILL)
		r.exits(-1)
	}
	f.write("go", "")
	r := f.startDeclaring(strings.ReplaceAll(entries, "N", "9")+`,"added":9,"gone":null}`, "--format", "jsonl").exits(0)
	r.says(&r.stdout, `{"tick":1,`, `{"added":9,"declared":9,"memory":2,"port":"2","restored":1,"retaken":9,"same":1,"script":2,"set":9}`, `{"tick":2,`)
}

func TestLeavesStateTakesTheSameDeclarationForNoUpdate(t *testing.T) {
	f := newLiveFolder(t, `<ReactiveSequence><SkipUnlessUpdated entry="first"><Mark/></SkipUnlessUpdated><Drive name="Two" until="go"/></ReactiveSequence>`)
	r := f.startToStepTwo()
	r.signal(syscall.SIGINT)
	r.exits(0).says(&r.stderr, "do Mark")
	f.write("go", "")
	f.startSaved().exits(0).tells("run.state: resuming the run", "start Two", "end Two")
}

func TestLeavesStateOfVersion1OpensWhole(t *testing.T) {
	f := newLiveFolder(t, "")
	os.Remove(filepath.Join(f.dir, "tree.xml"))
	if err := os.CopyFS(f.dir, os.DirFS("testdata/state-1")); err != nil {
		t.Fatal(err)
	}
	// This program answers one request, so the tree succeeds only if no step is done again.
	f.write("once.sh", `echo '{"type":"declare","version":1,"actions":["Say","Echo"],"conditions":["Mute"],"entries":{"first":1}}'
		read request; echo '{"type":"result","id":1,"status":"SUCCESS"}'`)
	r := f.start("--state", "run.state", "--leaves", "sh once.sh; read rest").exits(0)
	r.says(&r.stdout, "first = 2", `note = "kept"`, "count = 3", "Mute succeeded")
}

func TestLeavesStateRefusesAHugeFileUnread(t *testing.T) {
	f := newLiveFolder(t, `<Drive/>`)
	for start, cause := range map[string]string{"": "no saved run", "bough-run 1 00000000\n": "at most 256 MiB", "bough-run 99 ": "later release"} {
		f.write("run.state", start)
		if err := os.Truncate(filepath.Join(f.dir, "run.state"), 1<<30); err != nil {
			t.Fatal(err)
		}
		r := f.startSaved().exits(2)
		r.says(&r.stderr, "run.state: ", cause, "left as it is")
	}
}

func TestLeavesStateStaysALink(t *testing.T) {
	f := newLiveFolder(t, `<Drive until="."/>`)
	link := filepath.Join(f.dir, "run.state")
	if err := os.Symlink("target", link); err != nil {
		t.Fatal(err)
	}
	f.startSaved().exits(0)
	if _, err := os.Readlink(link); err != nil || !strings.Contains(f.read("target"), "SUCCESS") {
		t.Errorf("the link was replaced, or its target not saved: %v", err)
	}
}
