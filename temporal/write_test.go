package temporal_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/testsuite"
)

type trip struct {
	To    point         `bt:"to"`
	Wait  time.Duration `bt:"wait"`
	Order int64         `bt:"order"`
}

// errand waits for the entry "go", and then notes its ports, which are in a subtree.
func errand() *bough.Node {
	travel := bough.Task("Travel", func(r *robot, _ context.Context, p *trip) error {
		r.note(fmt.Sprint(*p))
		return nil
	})
	call := bough.SubTree("Trip", travel.With("to", "{target}").With("wait", "{@wait}").With("order", "{order}"))
	return bough.Sequence(until("go && speed > 0", bough.Sleep(time.Hour)), call.With("target", "{goal}").Autoremap())
}

var errandStart = entries{"go": false, "speed": 1, "goal": point{"home", 0}, "wait": time.Second, "order": 1}

func TestWritesTakeThePortsTypes(t *testing.T) {
	r := new(robot)
	s := simulate(t, configOf(r, errand()))
	s.signalAt(time.Minute, json.RawMessage(`{"go": true, "speed": 0.5, "goal": {"name": "dock", "x": 2}, "wait": "1.5s", "order": 9007199254740993}`))
	expectEntry(t, s.run(errandStart), "speed", "0.5")
	r.expect(t, "{{dock 2} 1.5s 9007199254740993}")
}

var badWrites = map[string]string{
	`"go"`:                            "a JSON object",
	`null`:                            "a JSON object",
	`{"go": "banana"}`:                "neither true nor false",
	`{"go": null}`:                    "null is no value",
	`{"go": [1]}`:                     `entry "go"`,
	`{"speed": "fast"}`:               "not a number",
	`{"speed": 1e999}`:                "out of range",
	`{"sped": 2}`:                     `did you mean "speed"?`,
	`{"order": 1.5}`:                  "not a whole number",
	`{"goal": {"nmae": "dock"}}`:      `unknown field "nmae"`,
	`{"wait": "soon"}`:                `entry "wait"`,
	`{"go": true, "goal": {"x": ""}}`: `entry "goal"`,
}

func TestBadSignalChangesNothing(t *testing.T) {
	for write, want := range badWrites {
		r := new(robot)
		s := simulate(t, configOf(r, errand()))
		s.signalAt(time.Minute, []byte("not JSON"))
		s.signalAt(2*time.Minute, json.RawMessage(write))
		s.RegisterDelayedCallback(func() { r.expect(t) }, 3*time.Minute)
		s.signalAt(4*time.Minute, entries{"go": true})
		if state := s.run(errandStart); !strings.Contains(state.Refused, want) {
			t.Errorf("%s: refused with %q, want %q", write, state.Refused, want)
		}
		r.expect(t, "{{home 0} 1s 1}")
	}
}

func TestBadUpdateIsRejected(t *testing.T) {
	s := simulate(t, configOf(new(robot), errand()))
	rejected, completed := 0, 0
	s.RegisterDelayedCallback(func() {
		for write, want := range badWrites {
			s.UpdateWorkflow(temporal.SetName, write, &testsuite.TestUpdateCallback{
				OnReject: func(err error) { rejected++; expectError(t, err, want) },
			}, json.RawMessage(write))
		}
		s.UpdateWorkflow(temporal.SetName, "good", &testsuite.TestUpdateCallback{
			OnComplete: func(_ any, err error) { completed++; check(t, err) },
		}, entries{"go": true})
	}, time.Minute)
	expectEntry(t, s.run(errandStart), "go", "true")
	if rejected != len(badWrites) || completed != 1 {
		t.Errorf("%d rejected and %d completed, want %d and 1", rejected, completed, len(badWrites))
	}
}

func TestBadStartIsRefusedAtOnce(t *testing.T) {
	_, err := simulate(t, configOf(nil, errand())).try(entries{"goal": 5, "order": "x"})
	expectError(t, err, "the mission's blackboard", `entry "goal"`, `entry "order"`)
}

func TestEntryThatOnlyASubtreesGuardNamesCanBeWritten(t *testing.T) {
	s := simulate(t, configOf(nil, bough.Timeout(time.Hour, bough.SubTree("Rest", bough.Sleep(2*time.Hour)).With("_while", "!isSet(stop)"))))
	s.signalAt(time.Minute, entries{"stop": true})
	expectEntry(t, s.run(), "stop", "true")
}

// tally adds up the entry "n" each time that it is written.
func tally() *bough.Node {
	return bough.ForceSuccess(bough.Sequence(bough.WasEntryUpdated("n"), bough.Script("sum += n")))
}

func TestEachWriteHasItsTick(t *testing.T) {
	const writes = 900 // the test environment can queue 1,000
	s := simulate(t, configOf(nil, bough.ReactiveSequence(tally(), until(fmt.Sprint("n == ", writes), bough.Sleep(time.Hour)))))
	s.RegisterDelayedCallback(func() {
		for n := 1; n < writes; n++ {
			s.SignalWorkflowSkippingWorkflowTask(temporal.SetName, entries{"n": n})
		}
		s.SignalWorkflow(temporal.SetName, entries{"n": writes})
	}, time.Minute)
	expectEntry(t, s.run(entries{"n": 0, "sum": 0}), "sum", fmt.Sprint(writes*(writes+1)/2))
}
