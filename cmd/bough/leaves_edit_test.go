//go:build unix

package main

import (
	"os"
	"syscall"
	"testing"
)

func sequence(nodes string) string { return "<Sequence>" + nodes + "</Sequence>" }

// killAt starts a saved run, and kills it once it has printed text.
func (f liveFolder) killAt(text string) {
	r := f.startSaved()
	r.await(&r.stderr, text)
	r.signal(syscall.SIGKILL)
	r.exits(-1)
}

func TestLeavesStateGoesOnInAnEditedTree(t *testing.T) {
	f := newLiveFolder(t, sequence(`<Echo in="7" out="{n}"/><Timeout msec="60000"><Drive name="Two" until="go"/></Timeout>`))
	f.killAt("start Two")
	f.writeTree(sequence(`<Mark name="Early"/><Echo in="7" out="{n}"/><Timeout msec="70000"><Drive name="Two" until="go"/></Timeout>` +
		`<Mark name="Late" _skipIf="n != '7'"/>`))
	f.write("go", "")
	f.startSaved().exits(0).tells("run.state: resuming the run",
		"tree.xml:2: Sequence/Early: it is new here, and is left out, since the run is past it", "start Two", "end Two", "do Late")
}

func TestLeavesSavedResultsAndStepsFollowTheirNodes(t *testing.T) {
	const one, pay, hold = `<Drive name="One" until="."/>`, `<Mark name="Pay"/>`, `<Await file="on"/>`
	const kept = ": it had finished before the edit, and is not run again"
	for name, c := range map[string]struct {
		edited string
		want   []string
	}{
		"no edit":      {one + pay, nil},
		"moved down":   {`<Exists file="."/><Exists file=".."/>` + one + pay, nil},
		"other ports":  {`<Drive name="One" until=".."/>` + pay, []string{"tree.xml:2: Sequence/One" + kept}},
		"a new delay":  {`<Delay delay_msec="20">` + one + `</Delay>` + pay, []string{"tree.xml:2: Sequence/Delay/One" + kept}},
		"work between": {one + `<Echo in="1"/><Mark name="New"/>` + pay, []string{"do New"}},
		"a step gone":  {one, []string{"1 of the instant actions that the last tick had done are forgotten"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newLiveFolder(t, sequence(one+pay+hold))
			f.killAt("await on")
			f.writeTree(sequence(c.edited + hold))
			f.write("on", "")
			want := append([]string{"run.state: resuming the run"}, c.want...)
			f.startSaved().exits(0).tells(append(want, "await on")...)
		})
	}
}

func TestLeavesSavedStepStandsForNoLaterRunOfItsBranch(t *testing.T) {
	f := newLiveFolder(t, `<ReactiveFallback><Sequence><Exists file="alarm"/><Drive name="Stop" until="calm"/><AlwaysFailure/></Sequence>`+
		sequence(`<Mark name="Open"/><Await file="on"/>`)+`</ReactiveFallback>`)
	f.killAt("await on")
	f.write("alarm", "")
	f.write("on", "")
	f.write("calm", "")
	r := f.startSaved().exits(0)
	r.says(&r.stderr, "Open: it was done before, but the run has taken another way", "end Stop", "do Open")
}

func TestLeavesStateThatCannotGoOnIsRefusedOrStartedOver(t *testing.T) {
	const count = `<Script code="runs += 1"/><RunOnce><Mark name="Calibrate"/></RunOnce>`
	f := newLiveFolder(t, sequence(`<RunOnce><Script code="runs := 0"/></RunOnce>`+count+`<Drive name="Two" until="go"/>`))
	f.killAt("start Two")
	before := f.read("run.state")
	f.writeTree(sequence(`<RunOnce><Script code="runs := 0"/></RunOnce>` + count + `<Mark name="Last"/>`))
	r := f.startSaved().exits(2)
	r.says(&r.stderr, "Sequence/Two: ", "no longer in the tree", "run.state: it is left as it is", "--start-over")
	if f.read("run.state") != before {
		t.Error("the file was changed")
	}

	r = f.start("--state", "run.state", "--start-over").exits(0)
	r.tells("run.state: starting over, with the saved entries", "Sequence/Two: it was running, and the tree starts from its beginning", "do Last")
	r.says(&r.stdout, "runs = 2")

	r = f.start("--state", "run.state", "--start-over").exits(0)
	r.says(&r.stdout, "runs = 3")
	f.start("--start-over").exits(2).tells("bough: --start-over needs --state")
}

func TestLeavesFinishedRunStaysFinishedInAnyTree(t *testing.T) {
	f := newLiveFolder(t, `<RunOnce><Mark/></RunOnce>`)
	f.startSaved().exits(0)
	before := f.read("run.state")
	f.writeTree(`<Drive/>`)
	f.startSaved().exits(0).tells("run.state: this run has finished with SUCCESS; delete the file to run again")
	if f.read("run.state") != before {
		t.Error("the file was changed")
	}
}

func TestLeavesStateOfVersion1GivesAnotherTreeOnlyItsEntries(t *testing.T) {
	f := newLiveFolder(t, `<ScriptCondition code="note == 'kept' &amp;&amp; first == 2"/>`)
	released, err := os.ReadFile("testdata/state-1/run.state")
	if err != nil {
		t.Fatal(err)
	}
	f.write("run.state", string(released))
	r := f.startSaved().exits(2)
	r.says(&r.stderr, "only in the tree that it was taken in", "--start-over")
	r = f.start("--state", "run.state", "--start-over").exits(0)
	r.says(&r.stderr, "all but the root's entries are dropped")
}
