package btverify_test

import (
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/nav2"
)

const holds, loops, finishes = "holds: ", "repeating for ever", "eventually(finished())"

type proof struct {
	tree         *bough.Node
	options      options
	always, want string
}

func prove(t *testing.T, proofs map[string]proof) {
	for name, test := range proofs {
		t.Run(name, func(t *testing.T) {
			result, err := btverify.Verify(t.Context(), test.tree, test.options, btverify.Always(test.always))
			expect(t, result, err, test.want)
		})
	}
}

func TestPropertiesOverTime(t *testing.T) {
	endless := options{Endless: []string{"A"}}
	waitFor := bough.RetryUntilSuccessful(bough.Forever, c)
	assume := func(exprs ...string) options { return options{Assume: exprs} }
	prove(t, map[string]proof{
		"an action ends":               {tree: bough.Sequence(a, b), always: finishes, want: holds},
		"unless it is endless":         {tree: bough.Sequence(a, b), options: endless, always: finishes, want: "violated by tick 2 repeating for ever"},
		"or can only run":              {tree: a, options: options{Results: results{"A": {bough.Running}}}, always: finishes, want: loops},
		"or is halted again and again": {tree: bough.ReactiveSequence(a, b), always: finishes, want: "violated by ticks 2 to 3 repeating for ever"},
		"or is never ticked again":     {tree: bough.WhileDoElse(a, b), options: endless, always: "!running('B') || eventually(!running('B'))", want: loops},
		"a forgotten action ends too":  {tree: nav2.PipelineSequence(a, b), always: finishes, want: holds},
		"or is halted with its parent": {tree: bough.KeepRunningUntilFailure(nav2.PipelineSequence(a, b)), always: "!ticked('B') || eventually(!running('PipelineSequence') || succeeded('A'))", want: holds},
		"time passes":                  {tree: bough.Timeout(time.Hour, a), options: endless, always: finishes, want: holds},
		"at a period too":              {tree: bough.Timeout(time.Second, a), options: options{Endless: endless.Endless, Period: time.Second / 4}, always: finishes, want: holds},
		"a timer may start for ever":   {tree: bough.KeepRunningUntilFailure(bough.Sleep(time.Second)), always: finishes, want: loops},
		"an unknown node may stall":    {tree: undeclared("Gate").Over(c), always: finishes, want: loops},

		"a condition may never hold":  {tree: waitFor, always: finishes, want: loops},
		"unless that is assumed":      {tree: waitFor, options: assume("eventually(holds('C'))"), always: finishes, want: holds},
		"an assumption of each tick":  {tree: bough.Sequence(c, d, a), options: assume("holds('C') != holds('D')"), always: "!ticked('A')", want: holds},
		"assumptions that no run has": {tree: waitFor, options: assume("eventually(always(holds('C')))", "eventually(!holds('C'))"), always: "false", want: "no run keeps to the assumptions"},
		"an endless one must exist":   {tree: c, options: options{Endless: []string{"C"}}, always: finishes, want: `no action "C"`},

		"next":                      {tree: bough.Sequence(a, b), always: "!running('B') || next(ticked('B'))", want: holds},
		"a failed next is finite":   {tree: bough.Sequence(a, b), always: "!running('B') || next(next(ticked('B')))", want: "violated in 3 ticks"},
		"until":                     {tree: bough.Sequence(a, b), always: "!running('A') || until(running('A'), ticked('B') || finished())", want: holds},
		"until needs its end":       {tree: a, options: endless, always: "until(running('A'), finished())", want: loops},
		"a failed always is finite": {tree: bough.Sequence(a, b), always: "!running('A') || always(!ticked('B'))", want: "violated in 2 ticks"},

		"prev is false at first":    {tree: a, always: "prev(true)", want: "violated in 1 tick"},
		"prev keeps any value":      {tree: bough.Script("n := 3 - n"), options: options{Blackboard: values{"n": 1}}, always: "!prev(true) || prev(n) + n == 3", want: holds},
		"prev of an unset entry":    {tree: bough.Sequence(a, bough.Script("n := 1")), always: "!prev(true) || prev(n) == 1", want: "no value in the tick before"},
		"count has this tick":       {tree: bough.RetryUntilSuccessful(3, c), always: "count(failed('C')) < 3", want: "violated in 3 ticks"},
		"and starts with the tree":  {tree: bough.RetryUntilSuccessful(3, c), always: "count(failed('C')) <= 3", want: holds},
		"and needs no end":          {tree: waitFor, always: "count(failed('C')) > 2 || count(true) < 4", want: holds},
		"two counts":                {tree: bough.Repeat(3, bough.Sequence(c, d)), always: "count(ticked('D')) <= count(ticked('C'))", want: holds},
		"the past of the future":    {tree: a, always: "!prev(true) || prev(next(running('A'))) == running('A')", want: holds},
		"a count of the future":     {tree: bough.Repeat(2, c), always: "count(next(finished())) < 2", want: "violated"},
		"too many arguments":        {tree: a, always: "eventually(true, false)", want: "eventually takes one argument, not 2"},
		"a slip in a function":      {tree: a, always: "eventualy(true)", want: `did you mean "eventually"`},
		"a large tree is no burden": {tree: retries(100), always: finishes, want: holds},
	})
}
