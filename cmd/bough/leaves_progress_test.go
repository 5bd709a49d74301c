//go:build unix

package main

import (
	"strings"
	"testing"
	"time"
)

func progressOf(ports string) string { return "|{'type':'progress','id':ID,'ports':" + ports + "}" }

func TestLeavesProgressReachesAGuardWhileItsActionRuns(t *testing.T) {
	f := pythonFolder(t)
	f.writeTree(`<Sequence><Script code="left := 9"/><ReactiveFallback><ScriptCondition code="left == 1"/><Drive left="{left}"/></ReactiveFallback></Sequence>`)
	f.write("drive.py", `import bough
leaves = bough.Leaves()
@leaves.action("Drive")
def drive(call):
    for left in (3, 2, 1):
        call.progress(left=left, unused=0)
    call.sleep()
leaves.serve()
`)
	r := f.start("--leaves", "python3 drive.py", "--period", "0").exits(0)
	r.says(&r.stdout, "Drive started", "left = 1", "Drive was halted")
}

func TestLeavesProgressComesBeforeItsResultAndNotAfter(t *testing.T) {
	lines := progressOf("{'a':1,'b':1}") + progressOf("{'a':2}") + "|{'type':'result','id':ID,'status':'SUCCESS','ports':{'b':3}}" + progressOf("{'a':4}")
	f := newLiveFolder(t, sequence(`<Say lines="`+lines+`" a="{a}" b="{b}"/><Echo in="1"/><ScriptCondition code="a == 2 &amp;&amp; b == 3"/>`))
	f.start().exits(0)
	f.startSaved().exits(0)
}

func TestLeavesWrongProgress(t *testing.T) {
	for node, want := range map[string]string{
		`<Say lines="|{'type':'progress','id':99}|` + sayDone + `"/>`:        "progress for id 99, which it was never given",
		`<SayNow lines="` + progressOf("{}") + `|` + sayDone + `"/>`:         "only an action that was started has any",
		`<Say a="7" lines="` + progressOf("{'a':1}") + `|` + sayDone + `"/>`: "port a",
	} {
		t.Run(want, func(t *testing.T) {
			r := newLiveFolder(t, node).start().exits(2)
			r.says(&r.stderr, want)
		})
	}
}

func TestLeavesFloodOfProgressBringsFewTicksAndFewerWrites(t *testing.T) {
	f := newLiveFolder(t, `<Timeout msec="600000"><Flood n="{n}"/></Timeout>`)
	f.write("flood.sh", `echo '{"type":"declare","version":2,"actions":["Flood"]}'; read start; n=0
		until [ -e stop ]; do n=$((n+1)); echo '{"type":"progress","id":1,"ports":{"n":'$n'}}'; done
		echo '{"type":"result","id":1,"status":"FAILURE"}'; read halt`)
	began := time.Now()
	r := f.start("--leaves", "sh flood.sh", "--state", "run.state", "--period", "0")
	r.await(&r.stdout, "n = ")
	versions := map[string]bool{}
	for (strings.Count(r.stdout.String(), "n = ") < 15 || len(versions) < 2) && time.Since(began) < patience {
		versions[f.read("run.state")] = true
		time.Sleep(5 * time.Millisecond)
	}
	f.write("stop", "")
	r.exits(1)
	seconds := time.Since(began).Seconds()
	if given := strings.Count(r.stdout.String(), "n = "); given < 15 || float64(given) > 10*seconds+2 {
		t.Errorf("progress was given %d times in %.1f s", given, seconds)
	}
	if len(versions) < 2 || float64(len(versions)) > seconds+3 {
		t.Errorf("the state was written %d times in %.1f s", len(versions), seconds)
	}
}

func TestLeavesPermanentFailureIsNotTriedAgain(t *testing.T) {
	f := pythonFolder(t)
	f.writeTree(`<Fallback><RetryWithBackoff num_attempts="9" msec="1"><Dock/></RetryWithBackoff>
		<RetryWithBackoff num_attempts="9" msec="1"><Look/></RetryWithBackoff></Fallback>`)
	f.write("dock.py", `import bough
leaves = bough.Leaves()
failures = [bough.Failure("busy"), bough.PermanentFailure("no dock"), bough.Failure(), bough.PermanentFailure()]
def fail(call):
    print(call.name)
    raise failures.pop(0)
leaves.action("Dock")(fail)
leaves.instant("Look")(fail)
leaves.serve()
`)
	r := f.start("--leaves", "python3 dock.py", "--state", "run.state").exits(1)
	r.tells("Dock", "Dock", "Look", "Look")
	r.says(&r.stdout, "Dock failed: busy", "Dock failed: no dock")
}
