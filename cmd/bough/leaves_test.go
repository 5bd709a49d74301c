//go:build unix

package main

import (
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

const sayDone = `{'type':'result','id':ID,'status':'SUCCESS'}`

func TestLeavesHandover(t *testing.T) {
	for name, c := range map[string]struct {
		attribute string
		braked    string // what is printed before Go may end
		order     []string
	}{
		"slow brake": {``, "brake Go", []string{"start Go", "brake Go", "end Go", "start Stop", "end Stop"}},
		"urgent":     {`_urgent="true"`, "end Stop", []string{"start Stop", "end Stop", "end Go"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newLiveFolder(t, `<ReactiveFallback>
				<Sequence><Exists name="Alarm" file="alarm"/><Drive name="Stop" until="alarm" `+c.attribute+`/></Sequence>
				<Drive name="Go" brake="500ms" braked="braked"/></ReactiveFallback>`)
			r := f.start()
			r.await(&r.stderr, "start Go")
			r.await(&r.stdout, "Go started")
			f.write("alarm", "")
			r.await(&r.stderr, c.braked)
			f.write("braked", "")
			r.exits(0).says(&r.stderr, c.order...)
			r.says(&r.stdout, "Alarm failed", "Go started", "Alarm succeeded", "Go was halted because Alarm succeeded", "Stop succeeded", "SUCCESS")
			if strings.Count(r.stdout.String(), "Alarm failed") != 1 {
				r.fatal("an answer that did not change is printed again")
			}
		})
	}
}

func TestLeavesPortsAndWrites(t *testing.T) {
	r := newLiveFolder(t, `<Sequence>
		<Say lines="|{'type':'set','entries':{'a':{'n':[9007199254740993,0.5,'é']},'first':null}}|`+sayDone+`"/>
		<Same in="{a}" out="{b}"/><Echo in="{b}" out="{c}"/><Echo in="12" out="{d}"/>
	</Sequence>`).start("--format", "jsonl", "--period", "0").exits(0)
	const value = `{"n":[9007199254740993,0.5,"é"]}`
	r.says(&r.stdout,
		`{"tick":1,"status":"RUNNING","events":[{"node":"Say","event":"start","status":"RUNNING"}],"blackboard":{"first":1}}`+"\n",
		`"status":"SUCCESS","events":[{"node":"Echo","event":"resume","status":"SUCCESS"}],"blackboard":{"a":`+value+`,"b":`+value+`,"c":`+value+`,"d":"12"}}`+"\n")
}

// The write and the action's result come in the middle of the second tick, just before it looks at the action.
func TestLeavesResultNeverOvertakesAWrite(t *testing.T) {
	const writeAndResult = `|{'type':'set','entries':{'n':1}}|{'type':'result','id':1,'status':'SUCCESS'}|`
	newLiveFolder(t, `<ReactiveSequence>
		<SayIf _skipIf="first != 2" _post="first := 3" lines="`+writeAndResult+sayDone+`"/>
		<Sequence><Script code="first := 2; n := 0"/><Say lines="|"/><ScriptCondition code="n == 1"/></Sequence>
	</ReactiveSequence>`).start().exits(0)
}

func TestLeavesWake(t *testing.T) {
	r := newLiveFolder(t, `<Parallel><Drive/><Say lines="|{'type':'wake'}"/></Parallel>`).start("--period", "0", "--format", "jsonl", "--grace", "1h")
	r.await(&r.stdout, `{"tick":2,`)
	r.signal(syscall.SIGKILL)
	r.exits(-1)
}

func TestLeavesOutcomes(t *testing.T) {
	const motor = `<Parallel><Drive brake="50ms"/>`
	for name, c := range map[string]struct {
		tree  string
		flags []string
		code  int
		says  []string
	}{
		"exit after the last result": {`<Do what="quit"/>`, nil, 0, nil},
		"blank lines, CRLF and BOM":  {"<Say lines=\"| |\ufeff" + sayDone + "&#13;\"/>", nil, 0, nil},
		"exit too early":             {`<Sequence><Do what="quit"/><Sleep msec="60000"/></Sequence>`, nil, 2, []string{"the leaves program ended (exit status 0)"}},
		"crash":                      {`<Do what="crash"/>`, nil, 2, []string{"tree.xml:2: Do: the leaves program ended (exit status 3)"}},
		"crash, grandchild lives":    {`<Sequence><Do what="spawn"/><Do what="crash"/></Sequence>`, nil, 2, []string{"ended (exit status 3)"}},
		"grandchild at the end":      {`<Do what="spawn"/>`, nil, 0, nil},
		"outlives its input":         {`<Echo in="1"/>`, []string{"--leaves", "leaves-program stubborn", "--grace", "4s"}, 0, nil},
		"hung action":                {`<Do what="hang"/>`, []string{"--grace", "300ms"}, 2, []string{"tree.xml:2: Do: the leaves program has hung or is not reading"}},
		"full pipe": {`<Sequence><Do what="answer and hang"/><Echo in="` + strings.Repeat("x", 1<<20) + `"/></Sequence>`,
			[]string{"--grace", "500ms"}, 2, []string{"is not reading its input"}},
		"mute condition": {motor + `<Delay delay_msec="1"><Mute/></Delay></Parallel>`, []string{"--check-timeout", "50ms"}, 2,
			[]string{"end Drive", "tree.xml:2: Parallel/Delay/Mute: the leaves program did not answer this condition within 50ms"}},
		"overrun grace": {`<Timeout msec="1"><Drive brake="5m"/></Timeout>`, []string{"--grace", "4s"}, 2, []string{"Drive: the action was halted and has not returned within 4s"}},
		"stray print":   {motor + `<Say lines="hello|` + sayDone + `"/></Parallel>`, nil, 2, []string{"end Drive", "wrote `hello`, which is no message"}},
		"long line":     {motor + `<Say lines="LONG|` + sayDone + `"/></Parallel>`, nil, 2, []string{"end Drive", "a line of over 1 MiB"}},
		"unknown id":    {`<Say lines="|{'type':'result','id':99,'status':'SUCCESS'}|` + sayDone + `"/>`, nil, 2, []string{"a result for id 99"}},
		"error":         {`<Say lines="|{'type':'result','id':ID,'status':'ERROR','reason':'no arm'}"/>`, nil, 2, []string{"tree.xml:2: Say: no arm"}},
		"literal out":   {`<Echo in="1" out="x"/>`, nil, 2, []string{"port out cannot be written"}},
		"undeclared":    {"<Sequence>\n<Drve/>\n<Exsts/></Sequence>", nil, 2, []string{`tree.xml:3: unknown node "Drve"; did you mean "Drive"?`, `tree.xml:4:`}},
		"wrong kind":    {`<Condition ID="Drive"/>`, nil, 2, []string{`tree.xml:2: the leaves program declares the condition "Drive" as an action`}},
		"no command":    {`<Drive/>`, []string{"--leaves", "./absent"}, 2, []string{"absent", "ended (exit status 127) before it declared its leaves"}},
		"silence":       {`<Drive/>`, []string{"--leaves", "cat", "--start-timeout", "50ms"}, 2, []string{"declared no leaves within 50ms"}},
		"no declare":    {`<Drive/>`, []string{"--leaves", `echo '{"type":"wake"}'`}, 2, []string{`sent "wake" before "declare"`}},
		"scenario":      {`<Drive/>`, []string{"--scenario", "a.yaml"}, 2, []string{"--scenario does not go with --leaves"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newLiveFolder(t, c.tree).start(c.flags...).exits(c.code)
			if r.says(&r.stderr, c.says...); c.says == nil {
				r.tells()
			}
		})
	}
}

func TestLeavesFailure(t *testing.T) {
	r := newLiveFolder(t, `<Sequence><Say lines="|{'type':'result','id':ID,'status':'FAILURE','reason':'door \u001b shut'}"/></Sequence>`).start().exits(1)
	r.says(&r.stdout, `Say failed: door \x1b shut`, "FAILURE: Sequence failed because Say failed")
}

func TestLeavesSignalHaltsAndWaits(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) { // as under nohup, which bough would inherit
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			r := newLiveFolder(t, `<TryCatch catch_on_halt="true"><Drive brake="200ms"/><Drive name="Park" until="."/></TryCatch>`).start()
			r.await(&r.stderr, "start Drive")
			r.signal(signal)
			r.exits(0).tells("start Drive", "brake Drive", "end Drive", "start Park", "end Park", "interrupted; no action is left running")
			r.says(&r.stdout, "Drive was halted because the tree was halted")
		})
	}
}

func TestLeavesSecondInterruptKills(t *testing.T) {
	r := newLiveFolder(t, `<Sequence><Do what="spawn"/><Drive brake="5m"/></Sequence>`).start("--view", ":0", "--leaves", "leaves-program stubborn")
	r.await(&r.stderr, "start Drive")
	r.signal(syscall.SIGINT)
	r.await(&r.stderr, "brake Drive")
	r.letRun() // or the second signal is taken for an echo of the first
	r.signal(syscall.SIGINT)
	r.exits(2).says(&r.stderr, "was killed without waiting")
}

func TestLeavesDoNotOutliveAKill(t *testing.T) {
	r := newLiveFolder(t, `<Sequence><Do what="spawn"/><Drive brake="100ms"/></Sequence>`).start("--grace", "4s", "--leaves", "leaves-program stubborn")
	r.await(&r.stderr, "start Drive")
	r.signal(syscall.SIGKILL)
	r.exits(-1).tells("start Drive", "brake Drive", "end Drive")
}

func TestLeavesClosedOutputHalts(t *testing.T) {
	from, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer to.Close()
	r := newLiveFolder(t, `<Drive brake="50ms"/>`).prepare("--format", "jsonl")
	r.cmd.Stdout = to
	r.start().await(&r.stderr, "start Drive")
	from.Close()
	r.exits(2).says(&r.stderr, "end Drive", "broken pipe")
}
