//go:build unix

package main

import (
	"strings"
	"syscall"
	"testing"
)

// interruptInTick presses Ctrl-C while <Await file="on"/> holds the tick of a run with --view.
func (f liveFolder) interruptInTick(r *liveRun) {
	r.await(&r.stderr, "await on")
	r.signal(syscall.SIGINT)
	r.letRun()
	f.write("on", "")
	r.exits(0)
}

func (r *liveRun) saysTimes(in *transcript, text string, want int) {
	r.t.Helper()
	if strings.Count(in.String(), text) != want {
		r.fatal("too often or too seldom: " + text)
	}
}

func TestLeavesInstantLetsTheNextActionRun(t *testing.T) {
	f := newLiveFolder(t, `<ReactiveSequence><Mark/><Drive until="go"/></ReactiveSequence>`)
	r := f.start()
	r.await(&r.stderr, "do Mark\ndo Mark\ndo Mark\n")
	f.write("go", "")
	r.exits(0).saysTimes(&r.stderr, "start Drive", 1)
}

func TestLeavesInstantOutputsWritesAndReason(t *testing.T) {
	r := newLiveFolder(t, `<Sequence>
		<SayNow lines="|{'type':'set','entries':{'a':1}}|{'type':'result','id':ID,'status':'SUCCESS','ports':{'out':2}}" out="{b}"/>
		<ScriptCondition code="a + b == 3"/>
		<SayNow name="Last" lines="|{'type':'result','id':ID,'status':'FAILURE','reason':'no fix'}"/>
	</Sequence>`).start().exits(1)
	r.says(&r.stdout, "Last failed: no fix")
}

func TestLeavesInstantErrors(t *testing.T) {
	for tree, want := range map[string]string{
		`<SayNow lines="|{'type':'result','id':ID,'status':'ERROR','reason':'no arm'}"/>`: "tree.xml:2: SayNow: no arm",
		`<Condition ID="Mark"/>`: `tree.xml:2: the leaves program declares the condition "Mark" as an action`,
	} {
		t.Run(want, func(t *testing.T) { newLiveFolder(t, tree).start().exits(2).tells(want) })
	}
}

func TestLeavesCleanupWaitsForALateInstant(t *testing.T) {
	for cleanup, done := range map[string]string{`<Mark name="Park"/>`: "do Park", `<Drive name="Park" until="."/>`: "start Park"} {
		t.Run(done, func(t *testing.T) {
			f := newLiveFolder(t, `<TryCatch catch_on_halt="true"><Drive until="."/><Dawdle until="on"/>`+cleanup+`</TryCatch>`)
			r := f.start("--check-timeout", "50ms", "--view", ":0")
			r.await(&r.stderr, "start Dawdle")
			r.letRun() // for the tick to give up
			f.write("on", "")
			r.exits(2).says(&r.stderr, "end Dawdle", done, "Dawdle: the leaves program did not answer this instant action within 50ms")
		})
	}
}

func TestLeavesInterruptStartsNoInstantButCleanup(t *testing.T) {
	r := newLiveFolder(t, `<ReactiveSequence><Mark/>
		<TryCatch catch_on_halt="true"><Drive/><Mark name="Park"/></TryCatch></ReactiveSequence>`).start("--period", "1h")
	r.await(&r.stderr, "start Drive")
	r.signal(syscall.SIGINT)
	r.exits(0).saysTimes(&r.stderr, "do Mark", 1)
	r.saysTimes(&r.stderr, "do Park", 1)
}

func TestLeavesInterruptInATickLeavesAnInstantForTheResumedRun(t *testing.T) {
	f := newLiveFolder(t, `<Sequence><Mark name="One"/><Await file="on"/><Mark name="Two"/></Sequence>`)
	r := f.start("--state", "run.state", "--view", ":0")
	f.interruptInTick(r)
	r.says(&r.stderr, "/\ndo One\nawait on\ninterrupted; no action is left running\n")
	f.startSaved().exits(0).tells("run.state: resuming the run", "do Two")
}

func TestLeavesInterruptInATickKeepsThePlaceBehindAnInstant(t *testing.T) {
	f := newLiveFolder(t, `<ReactiveSequence>
		<Fallback><Inverter><Exists file="hold"/></Inverter><Await file="on"/></Fallback><Mark/>
		<Sequence><Drive name="One" until="."/><Drive name="Two" until="go"/></Sequence></ReactiveSequence>`)
	r := f.start("--state", "run.state", "--view", ":0")
	r.await(&r.stderr, "start Two")
	f.write("hold", "")
	f.interruptInTick(r)
	f.write("go", "")
	r = f.startSaved().exits(0)
	r.saysTimes(&r.stderr, "One", 0)
}

func TestLeavesStateKeepsAnInstantStepThoughItsTickIsLost(t *testing.T) {
	const steps = `<Script code="a := 0"/><Mark name="Pay"/>
		<SayNow lines="|{'type':'set','entries':{'a':1}}|{'type':'result','id':ID,'status':'SUCCESS','ports':{'out':2}}" out="{b}"/>
		<Await file="on"/><ScriptCondition code="a + b == 3"/>`
	f := newLiveFolder(t, `<Sequence>`+steps+`</Sequence>`)
	for payments := 1; payments >= 0; payments-- {
		r := f.startSaved()
		r.await(&r.stderr, "await on")
		r.signal(syscall.SIGKILL)
		r.exits(-1).saysTimes(&r.stderr, "do Pay", payments)
	}
	f.write("on", "")
	f.startSaved().exits(0).tells("run.state: resuming the run", "await on")
}

func TestLeavesStateAsksARefreshAgain(t *testing.T) {
	f := newLiveFolder(t, `<ReactiveSequence><Mark/>
		<Fallback><Inverter><Exists file="hold"/></Inverter><Await file="on"/></Fallback><Drive name="Two" until="go"/></ReactiveSequence>`)
	r := f.startToStepTwo()
	f.write("hold", "")
	r.await(&r.stderr, "await on")
	r.signal(syscall.SIGKILL)
	r.exits(-1)
	f.write("on", "")
	f.write("go", "")
	r = f.startSaved().exits(0)
	r.says(&r.stderr, "do Mark", "start Two")
}

func TestLeavesStateDoesAgainAnInstantThatCleanupUndid(t *testing.T) {
	const body = `<Mark name="Grasp"/><SayNow lines="|{'type':'result','id':ID,'status':'ERROR'}"/>
		<Sequence><Echo in="1"/><Mark name="Release"/></Sequence>`
	for name, before := range map[string]string{"in its first tick": ``, "later": `<Drive until="."/>`} {
		t.Run(name, func(t *testing.T) {
			f := newLiveFolder(t, `<TryCatch catch_on_halt="true">`+before+body+`</TryCatch>`)
			for range 2 {
				r := f.startSaved().exits(2)
				r.says(&r.stderr, "do Grasp", "do Release")
			}
		})
	}
}

func TestLeavesInstantWaitsForWhatItDisplaces(t *testing.T) {
	f := newLiveFolder(t, `<ReactiveFallback><Sequence><Exists file="alarm"/><Mark name="Stop"/></Sequence><Drive brake="200ms"/></ReactiveFallback>`)
	r := f.start()
	r.await(&r.stderr, "start Drive")
	f.write("alarm", "")
	r.exits(0).tells("start Drive", "brake Drive", "end Drive", "do Stop")
}
