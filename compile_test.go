package bough_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
)

type wrongHook struct{ walk }

func (wrongHook) Halt(*world) {}

type sensor interface{ ready() bool }

func (w *world) ready() bool { return w.tick > 0 }

func TestCompileListsEveryErrorWithItsPath(t *testing.T) {
	_, err := bough.Compile[*world](bough.Sequence(
		bough.Fallback(),
		bough.Fallback(nil, bough.If("Other", func(*testing.T) bool { return true })),
		bough.Sleep(time.Second).With("mesc", 5),
		bough.Timeout(-time.Second, bough.Script("1 +")),
		bough.Parallel(bough.SuccessAll, "SOMETIMES", is("C", "S")).With("success_count", 1),
		bough.ParallelCount(3, 1, is("C", "S").SkipIf("(")),
		bough.If[*world]("Nothing", nil),
		bough.Action("Walk", wrongHook{}),
		&bough.Node{ID: "Mystery"},
	).Named("Top"))
	want := []string{
		"Top/Fallback[1]: Fallback takes at least one child, not 0",
		"Top/Fallback[2]/Other: takes an agent of type *testing.T, but the tree is compiled for *bough_test.world",
		"Top/Fallback[2]: child 1 is nil",
		`Top/Sleep: Sleep has no port "mesc"; did you mean "msec"?`,
		"Top/Timeout/Script: code: ",
		"Top/Timeout: port msec: -1000 is no length of time",
		"Top/Parallel[1]: a Parallel takes policies or counts, not both",
		`Top/Parallel[1]: port failure_policy: `,
		"Top/Parallel[2]/C: _skipIf: ",
		"Top/Parallel[2]: success_count is 3, more than the number of children, 1",
		"Top/Nothing: Nothing is declared with a nil function",
		"Top/Walk: method Halt of bough_test.wrongHook must be a func(bough.Tick, *bough_test.world)",
		`Top/Mystery: unknown node "Mystery"`,
	}
	mentions(t, err, want...)
	list, _ := errors.AsType[bough.Errors](err)
	equal(t, len(list), len(want))
}

func TestLeavesForAnInterfaceMixWithConcreteOnes(t *testing.T) {
	expect(t, bough.Sequence(bough.If("Ready", sensor.ready), act("A", "S")), "-> FAILURE", "A:S -> SUCCESS")
}

func TestLimits(t *testing.T) {
	nest := func(depth int) *bough.Node {
		n := bough.AlwaysSuccess()
		for range depth - 1 {
			n = bough.ForceSuccess(n)
		}
		return n
	}
	expect(t, nest(bough.MaxDepth), "-> SUCCESS")
	mentions(t, bough.Validate(nest(bough.MaxDepth+1)), "nested more than 1000 deep")

	bomb := bough.AlwaysSuccess()
	for i := range 100 {
		bomb = bough.SubTree(fmt.Sprint("T", i), bough.Sequence(bomb, bomb))
	}
	mentions(t, bough.Validate(bomb), "more than 1000000 nodes")

	wordy := bough.Script(strings.Repeat(" ", 1<<20) + "1")
	for range 8 {
		wordy = bough.Sequence(wordy, wordy)
	}
	mentions(t, bough.Validate(wordy), "MiB of attributes")

	loop := bough.SubTree("Patrol", nil)
	loop.Children[0] = bough.Sequence(loop)
	mentions(t, bough.Validate(loop), "Patrol → Sequence → Patrol")
	mentions(t, bough.Validate(nil), "no root")
}

func TestANodeInTwoPlacesHasTwoStates(t *testing.T) {
	shared := bough.Sequence(act("A", "SR"), act("B", "R"))
	expect(t, bough.ParallelAll(1, shared, bough.Delay(period, shared)), "A:S B:R -> RUNNING", "B:R A:R -> RUNNING")
}

func TestBuilderMethodsLeaveTheOriginalAlone(t *testing.T) {
	original := bough.Sleep(time.Second)
	changed := original.With("msec", 5).Named("Nap")
	before, _ := original.Attr("msec")
	after, _ := changed.Attr("msec")
	equal(t, original.Label()+before+changed.Label()+after, "Sleep1000Nap5")
}

func TestTheListOfErrorsIsBounded(t *testing.T) {
	children := make([]*bough.Node, 5000)
	for i := range children {
		children[i] = bough.Fallback()
	}
	list, _ := errors.AsType[bough.Errors](bough.Validate(bough.Sequence(children...), nil))
	equal(t, len(list), 1001)
	mentions(t, list[1000], "only the first 1000 errors")
}

func TestASubtreeWithManyPorts(t *testing.T) {
	call := bough.SubTree("Sub", bough.Script("out := k7 + k99")).With("out", "{sum}")
	for i := range 100 {
		call = call.With(fmt.Sprint("k", i), i)
	}
	equal(t, entry(expect(t, call, "-> SUCCESS"), "sum"), "106")
}
