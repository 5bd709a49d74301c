package btverify_test

import (
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/nav2"
)

func TestProofsCoverTheHandover(t *testing.T) {
	stop := action("Stop")
	instant := options{Results: results{"Stop": {bough.Success}}}
	guarded := func(stop *bough.Node) *bough.Node { return bough.ReactiveFallback(bough.Sequence(c, stop), a) }
	withCleanup := bough.ReactiveSequence(c, bough.TryCatch(a, bough.Sequence(b, action("E"))).With("catch_on_halt", true))
	towed := bough.ReactiveSequence(bough.Script("level := 0"), bough.Fallback(
		bough.ReactiveSequence(c, bough.ForceSuccess(bough.Action("Read", sensor{}))), bough.ScriptCondition("level == 0"), a))
	late := bough.Timeout(time.Second, bough.ParallelCount(1, 2, b, bough.Sequence(bough.Sleep(2*time.Second), a)))
	prove(t, map[string]proof{
		"a chosen action halts first":   {tree: bough.ReactiveSequence(bough.Fallback(c, a), b), always: "!(succeeded('A') && halted('B'))", want: "violated in 2 ticks"},
		"a step on the way does not":    {tree: bough.ReactiveSequence(stop, b), options: instant, always: "!halted('B')", want: holds},
		"nor twice in a row":            {tree: guarded(b), always: "!(failed('B') && halted('A') && prev(failed('B') && halted('A')))", want: holds},
		"an instant action may wait":    {tree: guarded(stop), options: instant, always: "!holds('C') || succeeded('Stop')", want: "violated in 2 ticks"},
		"but not for ever":              {tree: bough.Fallback(bough.Timeout(time.Second, a), stop), options: instant, always: "!halted('A') || eventually(succeeded('Stop'))", want: holds},
		"nor if it is urgent":           {tree: guarded(stop.Urgent()), options: instant, always: "!holds('C') || succeeded('Stop')", want: holds},
		"nor if nothing is ever halted": {tree: bough.Sequence(a, stop), options: instant, always: "!running('Stop')", want: holds},
		"cleanup outlasts its tick":     {tree: withCleanup, always: "!running('E') || ticked('TryCatch')", want: "violated in 2 ticks"},
		"a scenario's does not":         {tree: withCleanup, always: "!halted('E') || prev(running('E'))", want: "violated in 2 ticks"},
		"a halt hook writes":            {tree: towed, always: "!(halted('Read') && ticked('A') && !prev(running('A')))", want: "violated in 2 ticks"},
		"finished work is in time":      {tree: late, always: "!ticked('A')", want: "violated in 2 ticks"},
	})
}

func TestProofsCoverWhatATreeLeavesOpen(t *testing.T) {
	gate := func(children ...*bough.Node) *bough.Node { return undeclared("Gate").Over(children...) }
	inDoubt := nav2.RoundRobin(false).Def.New(c, d)
	prove(t, map[string]proof{
		"an unknown node is halted too": {tree: bough.ReactiveSequence(c, gate(a)), always: "holds('C') || !running('A')", want: holds},
		"it may skip its child":         {tree: bough.Sequence(gate(c), a), always: "!ticked('A') || ticked('C') || prev(running('A'))", want: "violated in 1 tick"},
		"or tick it twice":              {tree: gate(c), always: "!(succeeded('C') && failed('C'))", want: "violated in 1 tick"},
		"or run two at once":            {tree: gate(a, b), always: "!(running('A') && running('B'))", want: "violated in 1 tick"},
		"or halt one and go on":         {tree: gate(a), always: "!(halted('A') && running('Gate'))", want: "violated in 1 tick"},
		"or write its ports":            {tree: bough.Sequence(bough.Script("n := 0"), gate(c).With("out", "{n}"), bough.ScriptCondition("n > 0"), a), options: options{Domains: domains{"n": {1}}}, always: "!ticked('A')", want: "violated in 1 tick"},
		"its children may wait in turn": {tree: gate(a, b), options: options{Results: results{"B": {bough.Success}}}, always: "!running('B') || prev(running('B')) || prev(finished()) || prev(prev(true))", want: "violated in 2 ticks"},
		"it cannot be in a cleanup":     {tree: bough.ReactiveSequence(c, bough.TryCatch(a, gate(d)).With("catch_on_halt", true)), always: "true", want: "give it a stand-in"},
		"RoundRobin may wrap":           {tree: inDoubt, always: "!succeeded('D') || failed('RoundRobin')", want: "violated in 1 tick"},
		"or not":                        {tree: inDoubt, always: "!succeeded('D') || succeeded('RoundRobin')", want: "violated in 1 tick"},
		"unless the tree says":          {tree: nav2.RoundRobin(true, c, d), always: "!succeeded('D') || succeeded('RoundRobin')", want: holds},
		"a pause may be asked for":      {tree: nav2.PauseResumeController("{paused}", a), always: "!halted('A')", want: "violated in 2 ticks"},
	})
	result, err := btverify.Diff(t.Context(), inDoubt, nav2.RoundRobin(false, c, d), options{})
	expect(t, result, err, "different in 1 tick")
}
