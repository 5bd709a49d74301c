//go:build unix

package main

import (
	"syscall"
	"testing"
)

// pauseAndWait returns once the pause has been asked for, since commands are done in order.
func (r *liveRun) pauseAndWait() {
	r.call("pause", `{}`, 200, "")
	r.call("write", `{"entries":{"paused":true}}`, 200, "")
}

func TestLeavesPauseWaitsForAnActionAndStepGoesOverOne(t *testing.T) {
	for name, flags := range map[string][]string{"saved": {"--state", "run.state"}, "in memory": {"--period", "0"}} {
		t.Run(name, func(t *testing.T) {
			f := newLiveFolder(t, sequence(`<Drive name="One" until="one"/><Drive name="Two" until="two"/><Mark name="Late"/>`))
			r := f.start(append([]string{"--view", ":0"}, flags...)...)
			r.await(&r.stderr, "start One")
			r.call("pause", `{}`, 200, "")
			r.await(&r.stderr, "the pause waits for One")
			r.call("state", `{}`, 200, `"paused":false,"health":{"word":"pausing"`)
			f.write("one", "")
			r.await(&r.stderr, "paused the run")
			r.saysTimes(&r.stderr, "start Two", 0)

			r.call("step", `{}`, 200, "")
			r.await(&r.stderr, "the pause waits for Two")
			r.call("resume", `{}`, 200, "")
			r.await(&r.stderr, "withdrew the pause")
			f.write("two", "")
			r.exits(0).saysTimes(&r.stderr, "start ", 2)
			r.saysTimes(&r.stderr, "brake", 0)
		})
	}
}

func TestLeavesGuardsWatchUntilAPauseBegins(t *testing.T) {
	for response, last := range map[string]string{`<Drive name="Stop" until="."/>`: "end Stop", `<Mark name="Stop"/>`: "do Stop"} {
		t.Run(last, func(t *testing.T) {
			f := newLiveFolder(t, `<ReactiveFallback>`+sequence(`<Exists file="alarm"/>`+response+`<Sleep msec="600000"/>`)+
				`<Drive name="Two" brake="50ms"/></ReactiveFallback>`)
			r := f.operate("start Two")
			r.pauseAndWait()
			f.write("alarm", "")
			r.await(&r.stderr, "paused the run")
			r.await(&r.stderr, last)
			r.call("cancel", `{}`, 200, "")
			r.exits(1).says(&r.stderr, "brake Two", "end Two", last)
		})
	}
}

func TestLeavesReloadKeepsAResultThatAPauseWaitedFor(t *testing.T) {
	const two = `<Drive name="Two" until="go"/>`
	f := newLiveFolder(t, sequence(two))
	r := f.operate("start Two", "--state", "run.state")
	r.pauseAndWait()
	f.write("go", "")
	r.await(&r.stderr, "paused the run")
	f.writeTree(sequence(`<Exists file="."/>` + two + `<Mark name="Late"/>`))
	r.call("reload", `{}`, 200, "")
	r.call("state", `{}`, 200, `"paused":true`)
	r.call("resume", `{}`, 200, "")
	r.exits(0).says(&r.stderr, "do Late")
	r.saysTimes(&r.stderr, "start Two", 1)
}

func TestLeavesReloadBeginsAPauseThatWaits(t *testing.T) {
	r := newLiveFolder(t, `<Drive name="Two"/>`).operate("start Two")
	r.pauseAndWait()
	for _, body := range []string{`{}`, `{"startOver":true}`} {
		r.call("reload", body, 200, "")
		r.call("state", `{}`, 200, `"paused":true`)
	}
	r.call("cancel", `{}`, 200, "")
	r.exits(1).saysTimes(&r.stderr, "start Two", 1)
}

func TestLeavesPauseOutlastsARestartThatHasAViewer(t *testing.T) {
	f := newLiveFolder(t, `<Drive name="Two" until="go"/>`)
	r := f.operate("start Two", "--state", "run.state")
	r.pauseAndWait()
	r.signal(syscall.SIGKILL)
	r.exits(-1)
	r = f.operate("waits to be resumed", "--state", "run.state")
	r.call("write", `{"entries":{"a":1}}`, 200, "")
	r.signal(syscall.SIGINT)
	r.exits(0).saysTimes(&r.stderr, "start Two", 0)
	f.write("go", "")
	r = f.startSaved().exits(0)
	r.says(&r.stderr, "there is no viewer", "start Two")
	r.says(&r.stdout, "Two resumed", "Two succeeded")
}

func TestLeavesPausableActionIsToldAtOnce(t *testing.T) {
	f := pythonFolder(t)
	f.writeTree(`<Drive/>`)
	f.write("drive.py", `import bough
leaves = bough.Leaves()
@leaves.action("Drive", pausable=True)
def drive(call):
    print("driving")
    call.paused.wait()
    print("holding")
    while call.paused.is_set():
        call.sleep(0.01)
leaves.serve()
`)
	r := f.operate("driving", "--leaves", "python3 drive.py")
	r.call("pause", `{}`, 200, "")
	r.await(&r.stderr, "holding")
	r.call("resume", `{}`, 200, "")
	r.exits(0).says(&r.stderr, "the operator paused the run", "the operator resumed the run")
}

func TestLeavesCtrlZDoesNotStopTheGuards(t *testing.T) {
	f := newLiveFolder(t, `<ReactiveFallback><Exists file="alarm"/><Drive name="Two"/></ReactiveFallback>`)
	r := f.start()
	r.await(&r.stderr, "start Two")
	r.signal(syscall.SIGTSTP)
	r.await(&r.stderr, "Ctrl-Z")
	f.write("alarm", "")
	r.exits(0).says(&r.stderr, "brake Two")
}
