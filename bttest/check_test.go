package bttest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btxml"
)

func TestExamples(t *testing.T) { bttest.Run(t, "../examples") }

func TestExpectations(t *testing.T) {
	root := tree(t, `<ReactiveSequence name="Top"><C _post="n += 1"/><Action ID="Go" name="Drive" out="{m}"/></ReactiveSequence>`)
	const run = "blackboard: {n: 0}\nleaves: {C: [S, S, F], Drive: R}\nexpect:\n  "
	for expect, want := range map[string]string{
		"status: F":                     "",
		"status: S":                     "s.yaml:4: tick 3: the tree returned FAILURE, want SUCCESS",
		"blackboard: {n: 3.0, m: null}": "",
		"blackboard: {n: 2}":            "tick 3: n is 3, want 2",
		"blackboard: {m: 0}":            "m is not set, want 0",
		"blackboard: {n: null}":         "n is 3, want not set",
		"order: [start Go, C FAILURE, halt Top/Drive, Top FAILURE]": "",
		"order: [halt Drive, start Drive]":                          "no [start Drive] after [halt Drive]",
		"order: [Top FAILURE, halt Drive]":                          "no [halt Drive]",
		"order: [start Drive, start Drive]":                         "no [start Drive]",
		"never: [Drive SUCCESS, halt C]":                            "",
		"never: Drive":                                              "tick 1: got [start Drive RUNNING], but [Drive] must never happen",
		"never: [resume Top/Drive]":                                 "tick 2: got [resume Drive RUNNING]",
		"ticks: {1: R, 3: {events: [C, halt Go]}}":                  "",
		"ticks: {2: S, 3: S}":                                       "tick 2: the tree returned RUNNING",
		"ticks: {1: {events: [C]}}":                                 "got [start Drive RUNNING], want no more events",
		"ticks: {1: {events: [C, Drive, Drive]}}":                   "got no more events, want [Drive]",
		"ticks: {2: {blackboard: {n: 1}}}":                          "tick 2: n is 2, want 1",
		"ticks: {4: R}":                                             "has no tick 4",
	} {
		err := bttest.Real[any]{}.Check(t.Context(), root, scenario(t, run+expect))
		failure, failed := errors.AsType[*bttest.Failure](err)
		if want == "" && err != nil || want != "" && (!failed || len(failure.Differences) != 1 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", expect, err, want)
		}
	}
}

func TestAnEmptyCheckIsNoPass(t *testing.T) {
	for text, want := range map[string]string{
		"": "nothing to check", "expect:": "nothing to check", "expect: {never: [], ticks: {1: {}}}": "nothing to check",
		"expect: {never: [Drvie]}": `the tree has no node "Drvie"; did you mean "Drive"?`,
	} {
		if err := (bttest.Real[any]{}).Check(t.Context(), tree(t, "<Drive/>"), scenario(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

type robot struct{ battery, beeps int }

func (r *robot) IsCharged() bool { return r.battery > 20 }

func (r *robot) Beep() error {
	r.beeps++
	return nil
}

func TestRealLeavesInAFile(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "t.xml", file(`<Fallback><IsCharged/><Sequence><Beep/><Dock/></Sequence></Fallback>`))
	path := save(t, dir, "s.yaml", "tree: t.xml\nleaves: {IsCharged: F, Dock: [R, S]}\nexpect: {order: [Beep SUCCESS, Dock SUCCESS]}")
	r := &robot{battery: 100}
	registry := btxml.NewRegistry(bough.If("IsCharged", (*robot).IsCharged), bough.Do("Beep", (*robot).Beep))
	(bttest.Real[*robot]{Agent: r, Registry: registry}).Run(t, path)
	if r.beeps != 1 {
		t.Errorf("the real leaf ran %d times, want 1", r.beeps)
	}
}

// IsCharged is real, and Drive is scripted in place of its code.
func ExampleReal_Check() {
	root := bough.ReactiveSequence(
		bough.If("IsCharged", (*robot).IsCharged),
		bough.Go("Drive", func(*robot, context.Context) error { panic("not called") }),
	)
	s := &bttest.Scenario{
		Leaves: map[string]bttest.Leaf{"Drive": bttest.ByTick(bough.Running, bough.Failure)},
		Expect: bttest.Expect{Status: bough.Success},
	}
	fmt.Println(bttest.Real[*robot]{Agent: &robot{battery: 80}}.Check(context.Background(), root, s))
	// Output:
	// tick 2: the tree returned FAILURE, want SUCCESS
	//
	// tick              1   2
	// ReactiveSequence
	//   IsCharged       S   S
	//   Drive           >---F
	// tree              R   F
	//
	// > started   R running   S success   F failure   X halted   . not ticked
	// FAILURE after 2 ticks: ReactiveSequence failed because Drive failed
}
