package bough_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
)

func stow(j *journal) *bough.Node {
	return bough.Sequence(j.action("Lower", time.Second, 0), bough.Sleep(25*time.Millisecond), j.instant("Open"), j.action("Fold", time.Second, 0))
}

const stowed = "+Carry@0 -Carry@1200 +Lower@1200 -Lower@2200 Open@2225 +Fold@2225 -Fold@3225"

func TestCleanupRunsWholeBeforeTheNextAction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		must(runWithAlarm(t, alarmed(j.instant("Flee"), guarded(j.action("Carry", time.Hour, braking), stow(j)))))
		equal(t, drain(j.notes), stowed+" Flee@3225")
	})
}

func TestCleanupRunsWholeWhateverTheHostDoes(t *testing.T) {
	for name, stop := range map[string]func(*bough.Instance) error{
		"halt":           (*bough.Instance).Halt,
		"reset":          (*bough.Instance).Reset,
		"swap":           func(m *bough.Instance) error { return m.Swap(compile(t, bough.AlwaysSuccess()).Program) },
		"pause and halt": func(m *bough.Instance) error { return errors.Join(m.Pause(), m.Halt()) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				j := newJournal()
				m := compile(t, guarded(j.action("Carry", time.Hour, braking), stow(j))).New(nil)
				must(m.Tick())
				time.Sleep(time.Second)
				check(t, stop(m))
				check(t, m.Wait(t.Context()))
				equal(t, drain(j.notes), stowed)
			})
		})
	}
}

func TestAnUrgentStepOfCleanupDoesNotWaitAndTheOthersDo(t *testing.T) {
	for want, cleanup := range map[string]func(*journal) *bough.Node{
		"Cut@1000 -Carry@1200 Flee@1200": func(j *journal) *bough.Node { return j.instant("Cut").Urgent() },
		"+Cut@1000 -Cut@1050 -Carry@1200 Open@1200 Flee@1200": func(j *journal) *bough.Node {
			return bough.Sequence(j.action("Cut", 50*time.Millisecond, 0).Urgent(), j.instant("Open"))
		},
		"-Carry@1200 +Lower@1200 -Lower@2200 Cut@2200 Flee@2200": func(j *journal) *bough.Node {
			return bough.Sequence(j.action("Lower", time.Second, 0), j.instant("Cut").Urgent())
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			j := newJournal()
			must(runWithAlarm(t, alarmed(j.instant("Flee"), guarded(j.action("Carry", time.Hour, braking), cleanup(j)))))
			equal(t, drain(j.notes), "+Carry@0 "+want)
		})
	}
}

func TestAnUrgentCleanupKeepsItsTurnThroughARestore(t *testing.T) {
	inner := guarded(act("Carry", "R"), act("Inner", "RRRS"))
	tree := compile(t, guarded(inner, bough.Sequence(instant("Cut", "S").Urgent(), instant("Outer", "S"))))
	w := new(world)
	m, restored := w.start(tree), w.start(tree)
	w.expect(t, m, "Carry:R -> RUNNING")
	check(t, m.Halt())
	check(t, restored.Restore(must(m.Snapshot())))
	w.expect(t, restored, "Carry:halt Inner:R Cut:S Inner:R -> RUNNING", "Inner:R -> RUNNING", "Inner:S Outer:S Carry:R -> RUNNING")
}

func TestCleanupKeepsItsSubtreesEntriesThroughAReset(t *testing.T) {
	release := bough.Sequence(act("Lower", "RRS"), bough.Script("@released := held"))
	w, m := start(t, bough.SubTree("Sub", guarded(bough.Sequence(bough.Script("held := 'cup'"), act("Carry", "R")), release)))
	w.expect(t, m, "Carry:R -> RUNNING")
	check(t, m.Reset())
	w.expect(t, m, "Carry:halt Lower:R Lower:R -> RUNNING", "Lower:S Carry:R -> RUNNING")
	equal(t, entry(m, "released"), "cup")
}

func TestCleanupOfPolledActionsGoesOnTickByTick(t *testing.T) {
	expect(t, bough.ReactiveFallback(when(is("C", "FSF"), act("Flee", "R")),
		bough.TryCatch(is("Empty", "S"), act("Carry", "R"), act("Release", "RRRS")).With("catch_on_halt", true)),
		"C:F Empty:S Carry:R -> RUNNING",
		"C:S Carry:halt Release:R -> RUNNING",
		"Release:R C:F -> RUNNING", // it asks nothing until its last run is cleaned up
		"Release:S C:F Empty:S Carry:R -> RUNNING")
}

func TestCleanupGoesFromTheInsideOutAndOneAtATime(t *testing.T) {
	inner := guarded(act("Carry", "R"), act("Inner", "RRS"))
	expect(t, bough.Timeout(period, guarded(bough.ParallelAll(1, inner, guarded(act("Look", "R"), act("Beside", "S"))), act("Outer", "S"))),
		"Carry:R Look:R -> RUNNING",
		"Carry:halt Look:halt Inner:R -> FAILURE",
		"Inner:S Beside:S Outer:S Carry:R Look:R -> RUNNING")
}

func TestNoCleanupForWorkThatNeverBegan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		for _, grasp := range []*bough.Node{j.action("Grasp", time.Hour, 0), j.instant("Grasp"), bough.Delay(time.Hour, j.instant("Grasp"))} {
			j.began = time.Now()
			must(runWithAlarm(t, alarmed(bough.ForceSuccess(bough.Timeout(braking/2, guarded(grasp, j.instant("Stow")))), j.action("Drive", time.Hour, braking))))
			equal(t, drain(j.notes), "+Drive@0 -Drive@1200")
		}
	})
}

func TestAScriptIsWorkToCleanUpAfter(t *testing.T) {
	root := guarded(bough.Sequence(bough.Script("locked := 1"), bough.Delay(time.Hour, act("Work", "R"))), bough.Script("locked := 2"))
	m := expect(t, root, "-> RUNNING")
	check(t, m.Halt())
	equal(t, entry(m, "locked"), "2")
}

func TestCleanupThatOverrunsItsGraceIsHaltedAndNamed(t *testing.T) {
	w, m := start(t, bough.Timeout(period, guarded(act("Carry", "R"), act("Stow", "R"))), bough.WithGrace(2*period))
	w.expect(t, m, "Carry:R -> RUNNING", "Carry:halt Stow:R -> FAILURE", "Stow:R -> RUNNING",
		"Stow:R Stow:halt -> Timeout/TryCatch/Stow: the cleanup has not finished within 200ms")
}

func TestAnErrorInCleanupEndsItAndIsReported(t *testing.T) {
	w, m := start(t, guarded(act("Carry", "R"), bough.Sequence(act("Lower", "RRP"), act("Release", "S"))))
	w.expect(t, m, "Carry:R -> RUNNING")
	check(t, m.Halt())
	w.tick++
	mentions(t, m.Wait(t.Context()), "Lower: panic: boom")
	equal(t, strings.Join(w.log, " "), "Carry:halt Lower:R Lower:P Lower:halt")
}

func TestCrowdLetsAStoppedMemberCleanUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		w, m := start(t, bough.ReactiveSequence(is("C", "SP"), guarded(j.action("Drive", time.Hour, 150*time.Millisecond), j.action("Stow", 0, 0))))
		var crowd bough.Crowd
		crowd.Add(m)
		for ; w.tick < 5; w.tick++ {
			equal(t, len(crowd.Tick()) == 1, w.tick == 1)
			time.Sleep(period)
		}
		equal(t, drain(j.notes), "+Drive@0 -Drive@250 +Stow@300 -Stow@300")
	})
}

func welding(cleanup ...*bough.Node) *bough.Node {
	return bough.ReactiveFallback(bough.Sequence(is("Alarm", "FS"), act("Stop", "R")),
		bough.TryCatch(act("Weld", "R"), bough.Sequence(cleanup...)).With("catch_on_halt", true))
}

func TestCleanupsTimersRunInAPauseAndTheTreesDoNot(t *testing.T) {
	w, m := start(t, bough.Timeout(3*period, welding(bough.Sleep(3*period), act("GasOff", "S"))))
	w.expect(t, m, "Alarm:F Weld:R -> RUNNING", "Alarm:S Weld:halt -> RUNNING")
	check(t, m.Pause())
	w.expect(t, m, "-> RUNNING", "-> RUNNING", "GasOff:S -> RUNNING", "-> RUNNING")
	check(t, m.Resume())
	w.expect(t, m, "Stop:R -> RUNNING")
}

func TestCleanupThatRanIsNotOwedAgainAfterARestore(t *testing.T) {
	tree := compile(t, welding(act("GasOff", "S")))
	var w world
	runner := bough.NewRunner(w.start(tree))
	var halted *bough.Instance
	runner.Post(func(m *bough.Instance) error { halted = m; runner.Halt(); return nil })
	_, err := runner.Run(t.Context())
	equal(t, err, bough.ErrHalted)
	equal(t, strings.Join(w.log, " "), "Alarm:F Weld:R Weld:halt GasOff:S")
	later := world{tick: 1}
	m := later.start(tree)
	check(t, m.Restore(must(halted.Snapshot())))
	later.expect(t, m, "Alarm:S Stop:R -> RUNNING")
}

func TestCleanupSeesItsErrorsAfterAResetOrASwap(t *testing.T) {
	for _, leave := range []func(*bough.Instance) error{
		(*bough.Instance).Halt,
		(*bough.Instance).Reset,
		func(m *bough.Instance) error { return m.Swap(compile(t, act("Other", "R")).Program) },
	} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			undo := bough.Go("Undo", func(*world, context.Context) error { tries++; return bough.Permanent(errors.New("gone")) })
			m := compile(t, welding(bough.RetryWithBackoff(3, period, undo))).New(new(world))
			must(m.Tick())
			check(t, leave(m))
			check(t, m.Wait(t.Context()))
			must(m.Tick())
			equal(t, tries, 1)
		})
	}
}
