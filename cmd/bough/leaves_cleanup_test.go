//go:build unix

package main

import (
	"syscall"
	"testing"
)

const (
	grasp   = `<Drive name="Grasp" until="."/><Script code="holding := true"/>`
	release = `<Sequence><Drive name="Lower" until="."/><Drive name="Open" until="open"/><Script code="holding := false"/></Sequence>`
)

// carry is a tree that cleans up in three steps after the given work.
func carry(work string) string {
	return `<Sequence><Drive name="Before" until="."/><TryCatch catch_on_halt="true">
		<ScriptCondition code="!holding"/>` + grasp + work + release + `</TryCatch></Sequence>`
}

func (f liveFolder) startCarrying() *liveRun { return f.startDeclaring(`{"holding":false,"lost":0}`) }

func TestLeavesResumedRunKnowsThatItsCleanupRan(t *testing.T) {
	f := newLiveFolder(t, carry(`<Drive name="Two" until="go"/>`))
	f.write("open", "")
	r := f.startCarrying()
	r.await(&r.stderr, "start Two")
	r.signal(syscall.SIGINT)
	r.exits(0).says(&r.stderr, "end Two", "end Lower", "end Open")
	f.write("go", "")
	f.startCarrying().exits(0).tells("run.state: resuming the run", "start Grasp", "end Grasp", "start Two", "end Two")
}

func TestLeavesInterruptBringsNoCleanupForWorkThatItKeptFromBeginning(t *testing.T) {
	for began, grasp := range map[string]string{"start Grasp": `<Drive name="Grasp" until="."/>`, "do Grasp": `<Mark name="Grasp"/>`} {
		t.Run(began, func(t *testing.T) {
			f := newLiveFolder(t, sequence(`<Await file="on"/><TryCatch catch_on_halt="true">`+
				grasp+`<Await file="later"/><Sleep msec="600000"/><Mark name="Release"/></TryCatch>`))
			r := f.start("--state", "run.state", "--view", ":0")
			f.interruptInTick(r)
			r.says(&r.stderr, "await on\ninterrupted")

			f.write("later", "")
			r = f.startSaved()
			r.await(&r.stderr, "await later")
			r.signal(syscall.SIGINT)
			r.exits(0).says(&r.stderr, began, "do Release")
		})
	}
}

func TestLeavesCleanupAfterAnErrorIsSavedAndItsTickIsNot(t *testing.T) {
	f := newLiveFolder(t, carry(`<Drive name="Two" until="."/><Script code="lost += 1"/>
		<Fallback><Exists file="mended"/><Script code="a := missing"/></Fallback><ScriptCondition code="lost == 1"/>`))
	f.write("open", "")
	f.startCarrying().exits(2)
	f.write("mended", "")
	f.startCarrying().exits(0).tells("run.state: resuming the run", "start Grasp", "end Grasp", "start Two", "end Two")
}

func TestLeavesCleanupThatWasKilledGoesOnFromItsStep(t *testing.T) {
	f := newLiveFolder(t, carry(`<Drive name="Two" until="go"/>`))
	r := f.startCarrying()
	r.await(&r.stderr, "start Two")
	r.signal(syscall.SIGINT)
	r.await(&r.stderr, "start Open")
	r.signal(syscall.SIGKILL)
	r.exits(-1)
	f.write("open", "")
	f.write("go", "")
	f.startCarrying().exits(0).tells("run.state: resuming the run",
		"start Open", "end Open", "start Grasp", "end Grasp", "start Two", "end Two")
}

func TestLeavesCleanupOutlastsTheTreeAndAKill(t *testing.T) {
	f := newLiveFolder(t, `<ReactiveFallback><Exists file="done"/><TryCatch catch_on_halt="true"><Drive name="Two"/>
		<Sequence><Drive name="Lower" until="."/><Drive name="Open" until="open"/></Sequence></TryCatch></ReactiveFallback>`)
	r := f.startToStepTwo()
	f.write("done", "")
	r.await(&r.stderr, "start Open")
	r.signal(syscall.SIGKILL)
	r.exits(-1)
	f.write("open", "")
	const finished = "run.state: this run has finished with SUCCESS; delete the file to run again"
	f.startSaved().exits(0).tells(finished, "start Open", "end Open")
	f.startSaved().exits(0).tells(finished)
}

func TestLeavesCleanupThatACrashPreventedDoesNotCount(t *testing.T) {
	f := newLiveFolder(t, carry(`<Fallback><Exists file="mended"/><Do what="crash"/></Fallback>`))
	f.startCarrying().exits(2)
	r := f.startCarrying().exits(2)
	r.saysTimes(&r.stderr, "Grasp", 0)
}

func TestLeavesCleanupSeesAndSavesWhatTheProgramSets(t *testing.T) {
	f := newLiveFolder(t, `<TryCatch catch_on_halt="true"><Drive name="Two" until="go"/><Sequence>
		<Say lines="|{'type':'set','entries':{'parked':true}}|`+sayDone+`"/>
		<ScriptCondition code="parked"/><Mark name="Lock"/></Sequence></TryCatch>`)
	r := f.startToStepTwo()
	r.signal(syscall.SIGINT)
	r.exits(0).says(&r.stderr, "do Lock")
	f.write("go", "")
	r = f.startSaved().exits(0)
	r.says(&r.stdout, "parked = true")
}
