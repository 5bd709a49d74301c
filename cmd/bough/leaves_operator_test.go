//go:build unix

package main

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// operate starts a run with the operator's controls, and waits until it has printed text.
func (f liveFolder) operate(text string, flags ...string) *liveRun {
	r := f.start(append([]string{"--view", ":0", "--operate"}, flags...)...)
	r.await(&r.stderr, text)
	return r
}

// viewer returns the address that the run has printed.
func (r *liveRun) viewer() *url.URL {
	address, _ := url.Parse(regexp.MustCompile(`viewer: (\S+)`).FindStringSubmatch(r.stderr.String())[1])
	return address
}

// call does what a script would, and checks the status and a part of the answer.
func (r *liveRun) call(name, body string, status int, want string, headers ...string) {
	r.t.Helper()
	address, _ := r.viewer().Parse(name + ".api")
	request, _ := http.NewRequest("POST", address.String(), strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.fatal(err.Error())
	}
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(answer), want) {
		r.fatal(name + " answered " + response.Status + ": " + string(answer))
	}
}

// letRun returns once a bough with --view has had time to take what leaves no sign, such
// as a signal. Unlike a sleep, it does not count the time for which bough is held up.
func (r *liveRun) letRun() {
	for range 50 {
		r.call("clock", `{}`, 200, "")
		time.Sleep(10 * time.Millisecond)
	}
}

func TestLeavesOperatorIsOffByDefaultAndKeepsTheViewersRules(t *testing.T) {
	f := newLiveFolder(t, `<Drive name="Two" until="go"/>`)
	watched, operated := f.start("--view", ":0"), f.operate("start Two")
	watched.await(&watched.stderr, "start Two")
	for _, name := range []string{"write", "cancel", "reload"} {
		watched.call(name, `{"entries":{"a":1}}`, 400, "does not allow")
		operated.call(name, `{"entries":{"a":1}}`, 403, "another origin", "Origin", "http://localhost:1")
		operated.call(name, `{"entries":{"a":1}}`, 405, "application/json", "Content-Type", "text/plain")
	}
	f.write("go", "")
	watched.exits(0).saysTimes(&watched.stderr, "start Two", 1)
	operated.exits(0).saysTimes(&operated.stderr, "operator", 0)
	f.start("--operate").exits(2).tells("bough: --operate needs --view")
	f.start("--view", "8080").exits(2).tells(`bough: --view: an address is HOST:PORT, such as 127.0.0.1:8080, not "8080"`)
}

func TestLeavesViewerNeedsItsOwnToken(t *testing.T) {
	f := newLiveFolder(t, `<Drive name="Two" until="go"/>`)
	r, other := f.operate("start Two"), f.operate("start Two")
	token := r.viewer().Path
	for _, prefix := range []string{"/", other.viewer().Path, token[:len(token)-2] + "/", "/run" + token} {
		for _, name := range []string{"state", "pause", "cancel"} {
			r.call(prefix+name, `{}`, 403, "the one that bough printed")
		}
	}
	f.write("go", "")
	r.exits(0).saysTimes(&r.stderr, "pause", 0)
	other.exits(0)
}

func TestLeavesViewerTakesItsTokenFromTheEnvironment(t *testing.T) {
	f := newLiveFolder(t, `<Drive name="Two"/>`)
	startWith := func(token string) *liveRun {
		r := f.prepare("--view", ":0", "--operate")
		r.cmd.Env = append(r.cmd.Env, "BOUGH_VIEW_TOKEN="+token)
		return r.start()
	}
	r := startWith("the-same_each-time-7")
	r.await(&r.stderr, "start Two")
	r.call("/the-same_each-time-7/cancel", `{}`, 200, "{}")
	r.exits(1)
	for _, bad := range []string{"short", "long enough, but not/for a path"} {
		startWith(bad).exits(2).tells("bough: --view: BOUGH_VIEW_TOKEN must be 16 to 200 letters, digits, hyphens or underscores")
	}
}

func TestLeavesOperatorsWriteOutlastsAKillAndADeclaration(t *testing.T) {
	f := newLiveFolder(t, sequence(`<Drive name="Two" until="go"/><ScriptCondition code="first == 9007199254740993"/>`))
	r := f.operate("start Two", "--state", "run.state")
	r.call("write", `{"entry":"first"}`, 400, "give the entries")
	r.call("write", `{"entries":{"first":9007199254740993}}`, 200, "{}")
	r.signal(syscall.SIGKILL)
	r.exits(-1)
	f.write("go", "")
	f.startSaved().exits(0)
}

func TestLeavesCancelledRunCleansUpAndIsNotResumed(t *testing.T) {
	f := newLiveFolder(t, `<TryCatch catch_on_halt="true"><Drive name="Two" brake="50ms"/><Mark name="Release"/></TryCatch>`)
	r := f.operate("start Two", "--state", "run.state")
	r.call("cancel", `{}`, 200, "{}")
	r.exits(1).says(&r.stderr, "brake Two", "end Two", "do Release", "cancelled by the operator")
	f.startSaved().exits(1).tells("run.state: this run was cancelled; delete the file to run again")
}

func TestLeavesReloadGoesOnWhereTheRunWas(t *testing.T) {
	for name, flags := range map[string][]string{"saved": {"--state", "run.state", "--record", "run.btrec"}, "in memory": {"--format", "jsonl"}} {
		t.Run(name, func(t *testing.T) {
			const one, two = `<Drive name="One" until="."/><Script code="n := 7"/>`, `<Drive name="Two" until="go" brake="50ms"/>`
			f := newLiveFolder(t, sequence(one+two))
			r := f.operate("start Two", flags...)

			f.writeTree(sequence(one + `<Drve/>`))
			r.call("reload", `{}`, 400, "tree.xml:2")
			f.writeTree(sequence(one + `<Mark/>`))
			r.call("reload", `{}`, 400, "Sequence/Two: ")
			r.saysTimes(&r.stderr, "brake", 0)

			f.writeTree(sequence(`<Mark name="Early"/>` + one + two + `<Mark name="Late" _skipIf="n != 7"/>`))
			r.call("reload", `{}`, 200, `{"dropped":["tree.xml:2: Sequence/Early: it is new here`)
			f.write("go", "")
			r.exits(0).says(&r.stderr, "brake Two", "end Two", "start Two", "do Late")
			r.saysTimes(&r.stderr, "start One", 1)
			r.saysTimes(&r.stderr, "do Early", 0)
		})
	}
}

func TestLeavesReloadMayStartOver(t *testing.T) {
	const once = `<RunOnce><Mark name="Calibrate"/></RunOnce>`
	f := newLiveFolder(t, sequence(once+`<Drive name="Two"/>`))
	r := f.operate("start Two")
	r.call("write", `{"entries":{"goal":"dock"}}`, 200, "")
	f.writeTree(sequence(once + `<ScriptCondition code="goal == 'dock'"/>`))
	r.call("reload", `{}`, 400, "startOver")
	r.call("reload", `{"startOver":true}`, 200, "starts from its beginning")
	r.exits(0).saysTimes(&r.stderr, "do Calibrate", 1)
}

func TestLeavesReloadKnowsOfTheCleanupThatItBrings(t *testing.T) {
	const steps = `<Mark name="Grasp"/><Drive name="Two" until="go"/>`
	const guarded = `<TryCatch catch_on_halt="true">` + steps + `<Say lines="|{'type':'set','entries':{'open':1}}|` + sayDone + `"/></TryCatch>`
	f := newLiveFolder(t, sequence(guarded))
	r := f.operate("start Two")
	f.writeTree(sequence(steps))
	r.call("reload", `{}`, 400, "TryCatch")
	r.saysTimes(&r.stderr, "brake", 0)

	f.writeTree(sequence(guarded + `<ScriptCondition code="open == 1"/>`))
	r.call("reload", `{}`, 200, `"dropped":[]`)
	f.write("go", "")
	r.exits(0).saysTimes(&r.stderr, "do Grasp", 2)
}

func TestLeavesEndDuringAReloadStartsNothingAndCleansUpOnce(t *testing.T) {
	for name, code := range map[string]int{"interrupted": 0, "cancelled": 1} {
		t.Run(name, func(t *testing.T) {
			f := newLiveFolder(t, `<TryCatch catch_on_halt="true"><Mark name="Grasp"/><Drive name="Two" braked="braked"/><Mark name="Release"/></TryCatch>`)
			r := f.operate("start Two", "--state", "run.state")
			var calls sync.WaitGroup
			calls.Go(func() { r.call("reload", `{}`, 200, "") })
			r.await(&r.stderr, "brake Two")
			if name == "cancelled" {
				calls.Go(func() { r.call("cancel", `{}`, 200, "") })
			} else {
				r.signal(syscall.SIGINT)
			}
			r.letRun()
			f.write("braked", "")
			calls.Wait()
			r.exits(code).saysTimes(&r.stderr, "do Grasp", 1)
			r.saysTimes(&r.stderr, "do Release", 1)
		})
	}
}
