package bough_test

import (
	"errors"
	"testing"

	"github.com/bough/bough"
)

func afterTwoTicks(t *testing.T, root *bough.Node) *bough.Instance {
	w, m := start(t, root, bough.Explain())
	w.step(m)
	w.step(m)
	return m
}

func TestWhyHalted(t *testing.T) {
	drive, emergency := act("Drive", "R"), is("IsEmergency", "FS")
	for want, root := range map[string]*bough.Node{
		"IsEmergency succeeded (ReactiveFallback/Sequence/IsEmergency)": bough.ReactiveFallback(bough.Sequence(emergency, act("Beep", "S"), act("Stop", "R")), bough.Fallback(drive)),
		"IsEmergency succeeded (ReactiveFallback/IsEmergency)":          bough.ReactiveFallback(emergency, drive),
		"IsEmergency succeeded (ReactiveFallback/Reflex/IsEmergency)":   bough.ReactiveFallback(bough.Sequence(emergency, act("Stop", "S")).Named("Reflex"), drive),
		"IsEmergency succeeded (WhileDoElse/IsEmergency)":               bough.WhileDoElse(emergency, act("Stop", "R"), drive),
		"IsEmergency succeeded (ReactiveSequence/Inverter/IsEmergency)": bough.ReactiveSequence(bough.Inverter(emergency), drive),
		"IsEmergency succeeded (ReactiveFallback/Outer/IsEmergency)":    bough.ReactiveFallback(bough.Sequence(emergency, bough.Fallback(is("IsStopped", "F"), act("Stop", "R"))).Named("Outer"), drive),
		"Switch2 chose another child (Switch2)":                         bough.Switch("{mode}", []any{1, 2}, act("One", "R"), act("Two", "R"), bough.Sequence(bough.Script("mode := 1"), drive)),
		"Dodge started (ReactiveFallback/Dodge)":                        bough.ReactiveFallback(is("Other", "F"), act("Dodge", "FR"), drive),
		"Monitor failed (Parallel/Monitor)":                             bough.Parallel(bough.SuccessOne, bough.FailureOne, act("Monitor", "RF"), drive, act("Hum", "R")),
		"Timeout ran out of time (Timeout)":                             bough.Timeout(period, bough.Sequence(drive)),
		"Leg was skipped by its _skipIf or _while (ParallelAll/Leg)":    bough.ParallelAll(1, bough.Sequence(drive).Named("Leg").While("!isSet(x)"), bough.Script("x := 1")),
		"of an error: ReactiveSequence/C: panic: boom":                  bough.ReactiveSequence(is("C", "SP"), drive),
	} {
		equal(t, must(afterTwoTicks(t, root).WhyHalted("Drive")).String(), "Drive was halted because "+want)
	}
	m := afterTwoTicks(t, drive)
	_, err := m.WhyHalted("Drive")
	mentions(t, err, "was not halted")
	check(t, m.Halt())
	equal(t, must(m.WhyHalted("Drive")).String(), "Drive was halted because the tree was halted")
}

func TestWhyFailed(t *testing.T) {
	jammed := errors.New("jammed")
	open := bough.Do("Open", func(*world) error { return jammed })
	cause := must(afterTwoTicks(t, bough.Sequence(act("Walk", "RS"), bough.ParallelAll(1, open, act("Wave", "S")))).WhyFailed())
	equal(t, cause.String(), "Sequence failed because Open failed: jammed (Sequence/ParallelAll/Open)")
	equal(t, cause.Err, jammed)

	_, err := afterTwoTicks(t, act("A", "FS")).WhyFailed()
	mentions(t, err, "did not fail")
	_, err = expect(t, open, "-> FAILURE").WhyFailed()
	equal(t, err, bough.ErrNotExplained)
}

func TestOutlineExplainsATreeThatDoesNotCompile(t *testing.T) {
	unknown := &bough.Node{ID: "Fly"}
	leg := bough.SubTree("Leg", bough.Sequence(is("IsClear", "S"), unknown.SkipIf("((("))).With("to", "{goal}")
	outline := must(bough.Outline(bough.ReactiveFallback(leg.Children[0], leg).RecheckGuards()))
	equal(t, len(outline.Nodes()), 8)
	owner, name := outline.Nodes()[7].Entry("to")
	equal(t, owner == nil && name == "goal", true)
	trace := bough.Trace{Program: outline, Events: []bough.Event{{Node: 2, Kind: bough.Finish, Status: bough.Success}, {Node: 3, Kind: bough.Start}}}
	equal(t, trace.Why(1).Text, "Fly started because IsClear succeeded")

	_, m := start(t, act("Walk", "R"))
	mentions(t, m.Swap(outline), "compiled for")
}
