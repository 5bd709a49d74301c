package btverify_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/nav2"
)

type (
	options = btverify.Options
	values  = map[string]any
	domains = map[string][]any
	results = map[string][]bough.Status
)

var a, b, c, d = action("A"), action("B"), condition("C"), condition("D")

// undeclared is a leaf as a file with no model gives it.
func undeclared(id string) *bough.Node { return &bough.Node{ID: id} }

func backoff(child *bough.Node) *bough.Node { return bough.RetryWithBackoff(3, time.Second, child) }

type sensor struct {
	Level bough.Out[int] `bt:"level" default:"{level}"`
}

func (sensor) Tick(bough.Tick, *world) bough.Status { panic("a leaf's own code ran") }

type near struct {
	Place bough.In[any] `bt:"place"`
}

func (near) Check(bough.Tick, *world) bool { panic("a leaf's own code ran") }

func at(place any) *bough.Node { return bough.Condition("At", near{}).With("place", place) }

type seeing struct {
	Seen bough.Out[string] `bt:"seen" default:"{seen}"`
}

func (seeing) Check(bough.Tick, *world) bool { panic("a leaf's own code ran") }

type turning struct {
	Angle bough.In[float64] `bt:"angle" default:"1.5"`
}

func (turning) Tick(bough.Tick, *world) bough.Status { panic("a leaf's own code ran") }

type planning struct {
	Code int `bt:"code,out" default:"{code}"`
}

type colour int

func (*colour) UnmarshalText([]byte) error { panic("a leaf's own code ran") }

type looking struct {
	Colour bough.Out[colour] `bt:"colour" default:"{colour}"`
}

func (looking) Tick(bough.Tick, *world) bough.Status { panic("a leaf's own code ran") }

// nosy is a control node that looks at the agent.
type nosy struct{}

func (nosy) Tick(t bough.Tick) bough.Step {
	if t.Agent() == nil {
		return bough.Return(bough.Failure)
	}
	return bough.TickChild(0)
}

func (nosy) Next(_ bough.Tick, r bough.Result) bough.Step { return bough.Return(r.Status) }

// expect requires the summary or the error to hold want, and any counterexample to survive being written and read.
func expect(t *testing.T, result *btverify.Result, err error, want string) {
	t.Helper()
	got := fmt.Sprint(err)
	if err == nil {
		got = result.Summary()
	}
	if !strings.Contains(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if err != nil || result.Counterexample == nil {
		return
	}
	var text bytes.Buffer
	if err := result.Counterexample.Scenarios[0].Write(&text); err != nil {
		t.Fatal(err)
	}
	if _, err := bttest.Parse("run.yaml", text.Bytes()); err != nil {
		t.Fatal(err)
	}
}

func TestVerify(t *testing.T) {
	read, low := bough.Action("Read", sensor{}), bough.ScriptCondition("level < 2")
	counter, summed := bough.Script("n += 1"), bough.ScriptCondition("level + 1 < 3")
	retried := func(n *bough.Node) *bough.Node {
		return bough.Sequence(bough.RetryUntilSuccessful(2, n), bough.ScriptCondition("code == 0"))
	}
	preset := options{Blackboard: values{"code": 0}}
	coded := []bough.DynamicPort{{Name: "code", Direction: bough.Output, Default: "{code}"}}
	plan := bough.Task("Plan", func(*world, context.Context, *planning) error { return nil })
	rechecked := bough.ReactiveFallback(bough.Sequence(undeclared("X"), a), b).RecheckGuards()
	everyTenth := options{Period: 100 * time.Millisecond}
	race := func(limit, wait time.Duration) *bough.Node {
		return bough.Timeout(limit*time.Millisecond, bough.Sequence(bough.Sleep(wait*time.Millisecond), a))
	}
	for name, test := range map[string]struct {
		tree        *bough.Node
		options     options
		never, want string
	}{
		"a sensor changes within a tick":    {tree: bough.Sequence(c, bough.Inverter(c), a), never: "ticked('A')", want: "violated in 1 tick"},
		"an unknown leaf is an action":      {tree: undeclared("X"), never: "running('X')", want: "violated"},
		"unless it is named a condition":    {tree: undeclared("X"), options: options{Conditions: []string{"X"}}, never: "running('X')", want: holds},
		"or its guard is asked again":       {tree: rechecked, never: "halted('A')", want: "give --condition X"},
		"once that is said":                 {tree: rechecked, options: options{Conditions: []string{"X"}}, never: "halted('A')", want: "violated in 2 ticks"},
		"holds of an unknown leaf":          {tree: bough.ReactiveSequence(undeclared("X"), a), never: "!holds('X') && running('A')", want: holds},
		"holds of a script":                 {tree: bough.ReactiveSequence(low.Named("Low"), a), options: options{Domains: domains{"level": {1, 2}}}, never: "!holds('Low') && running('A')", want: holds},
		"narrowed":                          {tree: bough.Fallback(a, b), options: options{Results: map[string][]bough.Status{"A": {bough.Success}}}, never: "ticked('B')", want: holds},
		"narrowed to nothing":               {tree: c, options: options{Results: map[string][]bough.Status{"C": {bough.Running}}}, never: "false", want: "no result"},
		"by path":                           {tree: bough.Sequence(a, a), never: "ticked('Sequence/A[2]') && running('Sequence/A[1]')", want: holds},
		"ticks may be far apart":            {tree: bough.Timeout(time.Second, a), never: "halted('A')", want: "violated in 2 ticks"},
		"or close together":                 {tree: race(180, 120), never: "ticked('A')", want: "violated in 2 ticks"},
		"but not at a period":               {tree: race(180, 120), options: everyTenth, never: "ticked('A')", want: holds},
		"timers keep their order":           {tree: race(120, 120), never: "ticked('A')", want: holds},
		"and add up":                        {tree: bough.Timeout(time.Second, bough.Sequence(bough.Repeat(4, bough.Sleep(250*time.Millisecond)), a)), never: "ticked('A')", want: holds},
		"to the nanosecond":                 {tree: bough.Timeout(time.Second+1, bough.Sequence(bough.Repeat(4, bough.Sleep(250*time.Millisecond)), a)), never: "ticked('A')", want: "violated in 5 ticks"},
		"a rate of zero never comes round":  {tree: bough.KeepRunningUntilFailure(nav2.PipelineSequence(nav2.RateController(0, c), a)), never: "prev(running('A')) && ticked('C')", want: holds},
		"a period":                          {tree: bough.Timeout(time.Second, a), options: everyTenth, never: "halted('A')", want: "violated in 11 ticks"},
		"a longer period":                   {tree: bough.Timeout(time.Second, a), options: options{Period: 400 * time.Millisecond}, never: "halted('A')", want: "violated in 4 ticks"},
		"chance goes every way":             {tree: bough.RandomFallback(a, b, undeclared("X")), never: "failed('X') && running('B') && !ticked('A')", want: "violated in 1 tick"},
		"but not to a weight of zero":       {tree: bough.RandomFallback(a, b.Weight(0)), never: "ticked('B')", want: holds},
		"the agent's scores go every way":   {tree: bough.UtilityFallback(a.Score(1), b.Score(bough.ScoreOf(func(*world) float64 { return 0 }))), never: "ticked('B') && !ticked('A')", want: "violated"},
		"an output's domain is derived":     {tree: bough.Sequence(read, low, a), never: "ticked('A') && level > 1", want: holds},
		"unless it is summed":               {tree: bough.Sequence(read, summed), never: "false", want: `entry "level" needs a domain`},
		"or is a port's number":             {tree: bough.Repeat(1, a).With("num_cycles", "{level}"), never: "false", want: `entry "level" needs a domain`},
		"a number may lie between two":      {tree: bough.Sequence(low, a), never: "ticked('A') && level > 1 && !prev(running('A'))", want: "violated in 1 tick"},
		"or equal one and be above it":      {tree: bough.Sequence(bough.ScriptCondition("x == 2 && x > 2"), a), never: "ticked('A')", want: "violated in 1 tick"},
		"a word may be any other":           {tree: bough.Switch("{mode}", []any{"on", "off"}, b, b, a), never: "ticked('A') && mode != 'on'", want: "violated in 1 tick"},
		"words in order are not derived":    {tree: bough.ScriptCondition("mode < 'on'"), never: "false", want: `entry "mode" needs a domain`},
		"nor words and numbers":             {tree: bough.ScriptCondition("mode == 'on' || mode == 3"), never: "false", want: `entry "mode" needs a domain`},
		"even if each meets only its own":   {tree: bough.Switch("{x}", []any{"idle", 7}, a, b, bough.ScriptCondition("x > 5")), never: "ticked('A')", want: `entry "x" needs a domain`},
		"a flag may hold another word":      {tree: bough.Switch("{x}", []any{"auto", true}, a, b, bough.RunOnce(b).With("then_skip", "{x}")), never: "ticked('A')", want: `entry "x" needs a domain`},
		"to unset is not to create":         {tree: bough.Sequence(bough.ScriptCondition("isSet(job)"), a, bough.UnsetBlackboard("job")), never: "ticked('A')", want: "violated in 1 tick"},
		"an error may be permanent":         {tree: backoff(bough.Sequence(c, a)), never: "finished() && count(failed('A')) == 1 && count(failed('C')) == 0 && failed('A')", want: "violated in 1 tick"},
		"if a leaf is to blame":             {tree: backoff(bough.Fallback(a, bough.AlwaysFailure())), never: "failed('RetryWithBackoff') && count(failed('A')) < 3", want: holds},
		"a copy takes its source along":     {tree: bough.Sequence(bough.Script("level := x"), low, bough.SetBlackboard("y", "{x}"), bough.ScriptCondition("y == 1.5"), a), never: "ticked('A')", want: "violated in 1 tick"},
		"an entry may be unset if asked":    {tree: bough.Fallback(bough.ScriptCondition("isSet(x)"), a), never: "ticked('A')", want: "violated in 1 tick"},
		"whatever its domain":               {tree: bough.Fallback(bough.ScriptCondition("isSet(x)"), a), options: options{Domains: domains{"x": {1}}}, never: "ticked('A')", want: "violated in 1 tick"},
		"and though its writer succeeds":    {tree: bough.Sequence(read, a.SkipIf("isSet(level)")), options: options{Domains: domains{"level": {1}}}, never: "ticked('A')", want: "violated in 1 tick"},
		"not if only leaves read it":        {tree: bough.Sequence(read, at("{level}")), never: "false", want: holds},
		"a property's comparisons count":    {tree: read, never: "succeeded('Read') && level > 7", want: "violated"},
		"an output takes each value":        {tree: bough.Sequence(read, low, a), options: options{Domains: domains{"level": {5, 1}}}, never: "ticked('A')", want: "violated in 1 tick"},
		"and no other":                      {tree: bough.Sequence(read, low, a), options: options{Domains: domains{"level": {5, 2}}}, never: "ticked('A')", want: holds},
		"an undeclared port may write":      {tree: bough.Sequence(bough.Script("level := 5"), undeclared("X").With("p", "{level}"), summed), never: "false", want: "X may write it"},
		"unless the domain is empty":        {tree: bough.Sequence(bough.Script("level := 5"), undeclared("X").With("p", "{level}"), low, a), options: options{Domains: domains{"level": {}}}, never: "ticked('A')", want: holds},
		"an entry through a subtree":        {tree: bough.SubTree("S", summed).With("level", "{outer}"), never: "false", want: `entry "outer" needs a domain`},
		"a subtree's literal":               {tree: bough.SubTree("S", bough.Sequence(low, a)).With("level", "5"), never: "ticked('A')", want: holds},
		"the host writes between ticks":     {tree: bough.Sequence(low, a), options: options{Domains: domains{"level": {1, 5}}}, never: "level > 2 && running('A')", want: "violated in 2 ticks"},
		"or writes nothing":                 {tree: bough.WasEntryUpdated("x"), options: options{Domains: domains{"x": {1}}}, never: "failed('WasEntryUpdated')", want: "violated in 2 ticks"},
		"an entry only a property has":      {tree: a, options: options{Domains: domains{"x": {1, 2}}}, never: "x == 2 && running('A')", want: "violated in 1 tick"},
		"scripts are exact":                 {tree: counter, options: options{Blackboard: values{"n": 3}}, never: "n == 10", want: "violated in 7 ticks"},
		"a counter needs a first value":     {tree: counter, never: "n < 0", want: `entry "n" needs a domain`},
		"unless nothing reads it":           {tree: bough.Script("n += 1; m := n * 2; k := 1"), never: "k == 2", want: holds},
		"as through another entry":          {tree: bough.Script("n += 1; m := n * 2"), options: options{Blackboard: values{"n": 0}}, never: "m == 6", want: "violated in 3 ticks"},
		"text that nothing reads":           {tree: bough.Script("greeting := 'Hello ' + name"), never: "false", want: holds},
		"out of states":                     {tree: counter, options: options{Blackboard: values{"n": 0}, MaxStates: 50}, never: "n < 0", want: "undecided: out of states, with nothing wrong in the first 49 ticks"},
		"out of memory":                     {tree: counter, options: options{Blackboard: values{"n": 0}, MaxMemory: 1 << 20}, never: "n < 0", want: "undecided: out of memory"},
		"out of time":                       {tree: counter, options: options{Blackboard: values{"n": 0}, MaxTime: time.Millisecond}, never: "n < 0", want: "undecided: out of time"},
		"a success clears a failure's code": {tree: retried(undeclared("X").With("p", "{code}")), options: preset, never: "false", want: `"code" has no value`},
		"as does another failure":           {tree: bough.Fallback(bough.Dynamic("Plan", coded, nil), bough.ScriptCondition("code > 0")), options: preset, never: "false", want: "error in tick 2"},
		"a Task's goes back to zero":        {tree: bough.Fallback(plan, bough.ScriptCondition("code > 0"), a), options: options{Blackboard: values{"code": 1}, Domains: domains{"code": {1, 2}}}, never: "ticked('A')", want: "violated in 2 ticks"},
		"but not a script's value":          {tree: bough.Sequence(bough.Script("code := 0"), bough.ForceSuccess(undeclared("X").With("p", "{code}")), bough.ScriptCondition("code == 0")), options: options{Domains: domains{"code": {1}}}, never: "false", want: holds},
		"nor what Go code writes itself":    {tree: retried(read.With("level", "{code}")), options: preset, never: "false", want: holds},
		"nor if the action never fails":     {tree: retried(undeclared("X").With("p", "{code}")), options: options{Blackboard: preset.Blackboard, Results: results{"X": {bough.Success}}}, never: "false", want: holds},
		"a Go port types its entry":         {tree: bough.Sequence(read, bough.Script("level := 0.5")), never: "false", want: "not a whole number"},
		"a type may have words":             {tree: bough.Sequence(bough.Action("Look", looking{}), bough.Switch("{colour}", []any{"red", "green"}, a, b, c)), never: "ticked('B')", want: "violated in 1 tick"},
		"a tick's error":                    {tree: bough.Sequence(bough.Sleep(time.Millisecond), bough.Fallback(bough.Sequence(c, bough.Script("level := 1")), low)), never: "false", want: "error in tick 2: Sequence/Fallback/ScriptCondition"},
		"a violation beats an error":        {tree: bough.Fallback(bough.Sequence(c, bough.Sleep(time.Millisecond), bough.Script("level := 1"), a), low), never: "ticked('A')", want: "violated in 2 ticks"},
		"a Go function is refused":          {tree: bough.ScriptCondition("f()"), options: options{Compile: []bough.CompileOption{bough.Func("f", func() bool { return true })}}, never: "false", want: "PureFuncs"},
		"unless it is pure":                 {tree: bough.ScriptCondition("f() == ON"), options: options{Compile: []bough.CompileOption{bough.Func("f", func() int { return 1 }), bough.Enum("ON", 1)}, PureFuncs: []string{"f"}}, never: "ON == 1", want: "violated"},
		"the agent is refused":              {tree: bough.Decorator("Nosy", nosy{}).Over(a), never: "ticked('A')", want: "reads the agent"},
		"a live queue is refused":           {tree: bough.Loop[int]("{q}", "{i}", a), options: options{Blackboard: values{"q": &[]int{1}}}, never: "false", want: "changes in place"},
		"a leaf named like a built-in":      {tree: bough.Sequence(bough.Sleep(time.Millisecond), action("Sleep"), a), never: "ticked('A')", want: "violated in 2 ticks"},
		"an entry named by another":         {tree: bough.Fallback(bough.Sequence(c, bough.SetBlackboard("{k}", 5)), a), options: options{Blackboard: values{"k": "p"}}, never: "running('A')", want: "violated in 1 tick"},
		"a stand-in":                        {tree: undeclared("Odd").Over(a, b), options: options{Nodes: map[string]string{"Odd": "Fallback"}}, never: "failed('A') && running('B')", want: "violated"},
		"paths merge within a tick":         {tree: checklist(60), never: "running('Do0') && running('Do59')", want: holds},
		"and under a node that goes back":   {tree: bough.RetryUntilSuccessful(2, checklist(20)), never: "running('Do0') && running('Do19')", want: holds},
		"a watched run is never forgotten":  {tree: nav2.PipelineSequence(a, b), never: "halted('A')", want: "violated in 2 ticks"},
		"a forgotten run is still replayed": {tree: nav2.PipelineSequence(a, bough.Timeout(time.Second, b)), options: options{Period: everyTenth.Period, Results: map[string][]bough.Status{"A": {bough.Success, bough.Running}}}, never: "halted('B') && !succeeded('A')", want: "violated in 11 ticks"},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := btverify.Verify(t.Context(), test.tree, test.options, btverify.Never(test.never))
			expect(t, result, err, test.want)
		})
	}
}

func TestDiff(t *testing.T) {
	const same = "same: "
	move := func(to string) *bough.Node { return undeclared("Move").With("to", to) }
	sensed := func(test string) *bough.Node {
		return bough.Sequence(bough.Action("Read", sensor{}), bough.ScriptCondition(test), a)
	}
	passed := func(between *bough.Node) *bough.Node {
		return bough.Sequence(bough.Script("level := 1"), bough.Action("Read", sensor{}), between, move("{level}"))
	}
	cleanedUp := func(by *bough.Node) *bough.Node {
		return bough.Parallel(bough.SuccessOne, bough.FailureOne, bough.TryCatch(a, bough.Sequence(b, action("E"))).With("catch_on_halt", true), by)
	}
	turn := func(angle string) *bough.Node { return bough.Action("Turn", turning{}).With("angle", angle) }
	given := func(value string, n *bough.Node) *bough.Node { return bough.Sequence(bough.Script("p := "+value), n) }
	see := bough.Condition("See", seeing{})
	type secret struct{ n int }
	levels := options{Domains: domains{"level": {1, 2, 3}}}
	for name, test := range map[string]struct {
		a, b    *bough.Node
		options options
		want    string
	}{
		"conditions in another order":      {a: bough.Sequence(c, d, a), b: bough.Sequence(d, c, c, a), want: same},
		"a condition after an action":      {a: bough.Sequence(c, a), b: bough.Sequence(a, c), want: "different in 1 tick"},
		"built-in leaves are unseen":       {a: a, b: bough.Sequence(bough.AlwaysSuccess(), bough.Script("x := 1"), a), want: same},
		"the same cleanup":                 {a: cleanedUp(c), b: cleanedUp(bough.Sequence(c, bough.ForceSuccess(d))), want: same},
		"another status":                   {a: a, b: bough.Inverter(a), want: "the first returns SUCCESS where the second returns FAILURE"},
		"another port":                     {a: move("x"), b: move("y"), want: "the first starts Move(to=x) where the second starts Move(to=y)"},
		"another value":                    {a: bough.Sequence(bough.Script("p := 1"), move("{p}")), b: bough.Sequence(bough.Script("p := 2"), move("{p}")), want: "Move(to={p}=2)"},
		"a number and its text":            {a: given("5", move("{p}")), b: given("'5'", move("{p}")), want: `Move(to={p}=int64(5)) where the second starts Move(to={p}=string("5"))`},
		"a whole number and a float":       {a: given("5", move("{p}")), b: given("5.0", move("{p}")), want: "different"},
		"are one on a declared port":       {a: given("5", turn("{p}")), b: given("'5.0'", turn("{p}")), want: same},
		"that one tree declares":           {a: given("5", turn("{p}")), b: given("5.0", undeclared("Turn").With("angle", "{p}")), want: same},
		"a Go constant and its text":       {a: move("5"), b: undeclared("Move").With("to", 5), want: "different"},
		"the same in a built-in node":      {a: bough.Sequence(bough.SetBlackboard("p", 5), move("{p}")), b: bough.Sequence(bough.SetBlackboard("p", "5"), move("{p}")), options: options{Domains: domains{"p": {}}}, want: "different"},
		"a value written by name":          {a: bough.Sequence(bough.SetBlackboard("{k}", 1), move("{p}")), b: bough.Sequence(bough.SetBlackboard("{k}", 2), move("{p}")), options: options{Blackboard: values{"k": "p"}}, want: "Move(to={p}=2)"},
		"an output overwritten":            {a: passed(bough.AlwaysSuccess()), b: passed(bough.Script("level := 1")), want: `entry "level" needs a domain`},
		"and with a domain":                {a: passed(bough.AlwaysSuccess()), b: passed(bough.Script("level := 1")), options: levels, want: "different in 1 tick"},
		"an output unset":                  {a: bough.Sequence(move("{p}"), move("{p}")), b: bough.Sequence(move("{p}"), bough.UnsetBlackboard("p"), move("{p}")), want: `entry "p" needs a domain`},
		"an input unset":                   {a: at("{p}"), b: bough.Sequence(bough.UnsetBlackboard("p"), at("{p}")), want: `entry "p" needs a domain`},
		"a condition's output":             {a: move("{seen}"), b: bough.Sequence(bough.ForceSuccess(see), move("{seen}")), want: "different in 1 tick"},
		"and the same one":                 {a: bough.Sequence(see, c, move("{seen}")), b: bough.Sequence(bough.Sequence(see, c), move("{seen}")), want: same},
		"a permanent error that is hidden": {a: backoff(a), b: backoff(bough.Fallback(a, bough.AlwaysFailure())), want: "different in 1 tick"},
		"or passed on":                     {a: backoff(a), b: backoff(bough.Inverter(bough.Inverter(a))), want: same},
		"or hidden behind a catch":         {a: backoff(bough.TryCatch(a, b)), b: backoff(bough.TryCatch(bough.Fallback(a, bough.AlwaysFailure()), b)), want: "different in 1 tick"},
		"or behind the same catch":         {a: backoff(bough.TryCatch(a, b)), b: backoff(bough.Sequence(bough.TryCatch(a, b))), want: same},
		"a subtree":                        {a: bough.Sequence(move("x"), move("{goal}")), b: bough.SubTree("S", bough.Sequence(move("{p}"), move("{q}"))).With("p", "x").With("q", "{goal}"), want: same},
		"a forgotten remap":                {a: move("{goal}"), b: bough.SubTree("S", move("{goal}")), want: "{goal of subtree 1}"},
		"declared in one tree":             {a: bough.Sequence(c, a), b: bough.Sequence(undeclared("C"), a), want: same},
		"the same outputs":                 {a: sensed("level < 2"), b: sensed("level <= 1"), options: levels, want: same},
		"another threshold":                {a: sensed("level < 2"), b: sensed("level <= 2"), options: levels, want: "different in 1 tick"},
		"the same draws":                   {a: bough.RandomFallback(a, b, c), b: bough.RandomFallback(c, b, a), want: same},
		"chance against order":             {a: bough.RandomFallback(a, b), b: bough.Fallback(a, b), want: "the first starts B where the second starts A"},
		"timers":                           {a: bough.Timeout(time.Second, a), b: bough.Timeout(time.Second+time.Millisecond, a), want: "different in 2 ticks"},
		"timers that go together":          {a: bough.Timeout(time.Second, a), b: bough.Timeout(time.Second, bough.Timeout(2*time.Second, a)), want: same},
		"one answer until an action":       {a: bough.Sequence(c, bough.Inverter(c), a), b: bough.AlwaysFailure(), want: same},
		"one answer when a node goes back": {a: nav2.RecoveryNode(1, bough.Sequence(d, c), bough.Inverter(condition("E"))), b: bough.Sequence(d, c), want: same},
		"other ports, another answer":      {a: bough.Sequence(at("x"), bough.Inverter(at("y"))), b: bough.AlwaysFailure(), want: "different"},
		"ports with no text":               {a: bough.Sequence(at(secret{1}), bough.Inverter(at(secret{2}))), b: bough.AlwaysFailure(), want: "different"},
		"another value, another answer":    {a: bough.Sequence(bough.Script("p := 1"), at("{p}"), bough.Script("p := 2"), bough.Inverter(at("{p}"))), b: bough.AlwaysFailure(), want: "different"},
		"each subtree has its own entries": {a: bough.Sequence(bough.SubTree("S", at("{p}")), bough.Inverter(bough.SubTree("S", at("{p}")))), b: bough.AlwaysFailure(), want: "different"},
		"urgency":                          {a: a, b: a.Urgent(), want: "the second starts A(_urgent=true)"},
		"a declared number's spelling":     {a: bough.Inverter(bough.Inverter(turn("5"))), b: turn("5.0"), want: same},
		"a default spelt out":              {a: bough.Action("Turn", turning{}), b: turn("1.50"), want: same},
		"an undeclared one's":              {a: move("5"), b: move("5.0"), want: "different"},
		"a condition that chooses":         {a: bough.ReactiveFallback(a, b), b: bough.ReactiveFallback(bough.Sequence(bough.ForceSuccess(c), a), b), want: "different in 3 ticks: the first starts A where the second halts B"},
		"the same choice":                  {a: bough.ReactiveFallback(bough.Sequence(c, d, a), b), b: bough.ReactiveFallback(bough.Sequence(d, bough.Sequence(c, a)), b), want: same},
		"copies of two entries":            {a: bough.Sequence(bough.Script("p := x"), move("{p}")), b: bough.Sequence(bough.Script("p := y"), move("{p}")), want: `entry "x" needs a domain`},
		"no domain for the same tree":      {a: bough.Repeat(1, a).With("num_cycles", "{n}"), b: bough.Repeat(1, a).With("num_cycles", "{n}").Named("Again"), want: same},
		"the same unknown node":            {a: undeclared("Gate").Over(a), b: undeclared("Gate").Over(bough.Sequence(a)), want: same},
		"an unknown node hears otherwise":  {a: undeclared("Gate").Over(c), b: undeclared("Gate").Over(bough.Inverter(c)), want: "the first gives Gate SUCCESS from child 1 where the second gives Gate FAILURE"},
		"an error in one":                  {a: bough.Script("x := 1"), b: bough.Script("x := 1 / 'a'"), want: "the second meets an error"},
		"an error in both":                 {a: bough.Script("x := 1 / 'a'"), b: bough.Script("x := 1 / 'a'"), want: "error in tick 1"},
		"paths merge within a tick":        {a: checklist(60), b: bough.Inverter(bough.Inverter(checklist(60))), want: same},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := btverify.Diff(t.Context(), test.a, test.b, test.options)
			expect(t, result, err, test.want)
			if err != nil {
				return
			}
			// Two nodes at one path cannot be given different choices.
			if run := result.Counterexample; run != nil && run.Scenarios[0] != run.Scenarios[1] && len(run.Scenarios[0].Choices) == 0 {
				t.Error("one scenario does not serve both trees")
			}
		})
	}
}

func TestOnlyItsWritersNarrowAnEntry(t *testing.T) {
	models, err := btxml.ReadText("models.xml", `<root BTCPP_format="4"><TreeNodesModel>
		<Action ID="Go"><input_port name="p" type="unsigned"/></Action>
		<Action ID="Count"><output_port name="p" type="unsigned"/></Action>
		<Action ID="Guess"><output_port name="p"/></Action>
	</TreeNodesModel></root>`)
	if err != nil {
		t.Fatal(err)
	}
	for ids, want := range map[string]string{"Go": "violated", "Count Go": holds, "Count Guess": "violated"} {
		var steps []*bough.Node
		for id := range strings.FieldsSeq(ids) {
			steps = append(steps, undeclared(id).With("p", "{x}"))
		}
		tree := bough.Sequence(append(steps, a.SkipIf("x >= 0"))...)
		result, err := btverify.Verify(t.Context(), tree, options{Files: []*btxml.Document{models}}, btverify.Never("ticked('A')"))
		expect(t, result, err, want)
	}
}

func TestAProofSaysWhichEntriesTheHostLeavesAlone(t *testing.T) {
	obey, reset := bough.Switch("{mode}", []any{"go", "stop"}, a, b, c), bough.SetBlackboard("mode", "idle")
	for tree, says := range map[*bough.Node]bool{bough.Sequence(obey, reset): true, bough.Sequence(reset, obey): true, bough.Sequence(reset, c): false} {
		result, err := btverify.Verify(t.Context(), tree, options{}, btverify.Never("false"))
		expect(t, result, err, holds)
		if strings.Contains(result.Scope(), "only if the host never writes mode") != says {
			t.Errorf("the scope is %q", result.Scope())
		}
	}
}

func TestUnreachedNodesAreTheTopmost(t *testing.T) {
	tree := bough.Fallback(bough.Timeout(time.Second, bough.Sequence(bough.Sleep(2*time.Second), a)), bough.AlwaysSuccess(), bough.Sequence(b, c))
	result, err := btverify.Verify(t.Context(), tree, options{})
	expect(t, result, err, "holds: ")
	var paths []string
	for _, n := range result.Unreached {
		paths = append(paths, n.Path())
	}
	if got, want := strings.Join(paths, " "), "Fallback/Timeout/Sequence/A Fallback/Sequence"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASearchShowsProgressAndCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := options{Blackboard: values{"n": 0}, Progress: func(int, int) { cancel() }}
	if result, err := btverify.Verify(ctx, bough.Script("n += 1"), o, btverify.Never("n < 0")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", result, err)
	}
}
