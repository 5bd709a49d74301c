package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestLoopRunsItsChildForOneItemATick(t *testing.T) {
	w, m := start(t, bough.Loop[string]("a;b;c", "{item}", act("A", "SRSK")))
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, wantsTickAtOnce(m), true)
	w.expect(t, m, "A:R -> RUNNING")
	equal(t, wantsTickAtOnce(m), false)
	w.expect(t, m, "A:S -> RUNNING")
	equal(t, entry(m, "item"), "b")
	w.expect(t, m, "A:K -> RUNNING", "-> SUCCESS")
	equal(t, entry(m, "item"), "c")
}

func TestLoopFailsWithItsChildAndThenBeginsAgain(t *testing.T) {
	m := expect(t, bough.Loop[float64]("0.5;1.5", "{item}", act("A", "SFS")), "A:S -> RUNNING", "A:F -> FAILURE", "A:S -> RUNNING")
	equal(t, entry(m, "item"), "0.5")
}

func TestLoopReturnsIfEmptyWhenNoItemIsLeft(t *testing.T) {
	expect(t, bough.Loop[bool]("true", "{item}", act("A", "S")).With("if_empty", "FAILURE"), "A:S -> RUNNING", "-> FAILURE")
	expect(t, bough.Loop[int]("{unset}", "{item}", act("A", "S")), "-> SUCCESS")
	w, m := startWith(t, bough.Loop[int]("{queue}", "{item}", act("A", "S")), "queue", (*[]int)(nil))
	w.expect(t, m, "-> SUCCESS")
}

func TestLoopTakesEveryFormOfQueue(t *testing.T) {
	live := []int{1, 2}
	for _, queue := range []any{"1; 2", []int{1, 2}, "json:[1,2]", []any{1, 2.0}, &live} {
		w, m := start(t, bough.Loop[int]("{queue}", "{item}", bough.Script("sum += item")))
		check(t, m.Blackboard().Set("queue", queue))
		check(t, m.Blackboard().Set("sum", 0))
		w.expect(t, m, "-> RUNNING", "-> RUNNING", "-> SUCCESS")
		equal(t, entry(m, "sum"), "3")
	}
	equal(t, len(live), 0)
	m := expect(t, bough.Loop[vec]([]vec{{1, 2}}, "{at}", act("Go", "S")), "Go:S -> RUNNING", "-> SUCCESS")
	equal(t, entry(m, "at"), "{1 2}")
}

func TestLoopReadsItsQueueAtTheStart(t *testing.T) {
	for _, queues := range [][2]any{{"1;2", "7;8;9"}, {[]int{1, 2}, []int{7, 8, 9}}} {
		w, m := startWith(t, bough.Loop[int]("{queue}", "{item}", act("A", "S")), "queue", queues[0])
		w.expect(t, m, "A:S -> RUNNING")
		put(t, m, "queue", queues[1])
		w.expect(t, m, "A:S -> RUNNING", "-> SUCCESS")
		equal(t, entry(m, "item"), "2")
		w.expect(t, m, "A:S -> RUNNING")
		equal(t, entry(m, "item"), "7")
	}
}

func TestLoopRefusesAnItemOfAnotherType(t *testing.T) {
	expectRefused(t, bough.Loop[int]("1;two", "{item}", act("A", "S")), "port queue")
	for _, queue := range []any{"one;2", []string{"one"}} {
		w, m := startWith(t, bough.Loop[int]("{queue}", "{item}", act("A", "S")), "queue", queue)
		w.expectError(t, m, "port queue")
	}
}

func TestLoopIsTheBuiltinNodeOfItsType(t *testing.T) {
	equal(t, bough.Loop[int]("1", "{item}", act("A", "S")).ID, "LoopInt")
	own := bough.LoopOf[vec]("LoopVec").Def
	equal(t, own.Builtin && own.Extension, true)
}
