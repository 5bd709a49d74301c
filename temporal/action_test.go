package temporal_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	sdk "go.temporal.io/sdk/temporal"
)

type point struct {
	Name string  `json:"name"`
	X    float64 `json:"x"`
}

func TestOwnFailureIsRetriedByTheTreeAlone(t *testing.T) {
	type params struct {
		Tries int `bt:"tries,inout"`
	}
	r := new(robot)
	grip := bough.Task("Grip", func(r *robot, _ context.Context, p *params) error {
		r.note("grip")
		p.Tries++
		return errors.Join(errors.New("it slipped"), context.Canceled)
	})
	state := simulate(t, configOf(r, bough.RetryUntilSuccessful(2, grip.With("tries", "{tries}")))).run(entries{"tries": 0})
	expectStatus(t, state, bough.Failure)
	expectEntry(t, state, "tries", "2")
	r.expect(t, "grip", "grip")
	if !strings.Contains(state.Why, "it slipped") {
		t.Errorf("why: %q", state.Why)
	}
}

func TestCrashIsAnErrorAndNoFailure(t *testing.T) {
	for want, crash := range map[string]func(){"panic: no arm": func() { panic("no arm") }, "exited without returning": runtime.Goexit} {
		r := new(robot)
		lift := bough.Go("Lift", func(r *robot, _ context.Context) error {
			r.note("lift")
			crash()
			return nil
		})
		root := bough.TryCatch(bough.Fallback(lift, step("Other")), step("Tidy")).With("catch_on_halt", true)
		_, err := simulate(t, configOf(r, root)).try()
		expectError(t, err, "TryCatch/Fallback/Lift: ", want)
		r.expect(t, "lift", "Tidy")
	}
}

func TestAgentIsMadeForTheMissionAndItsErrorsAreRetried(t *testing.T) {
	r := new(robot)
	config := configOf(r, step("A"))
	config.Agent = func(_ context.Context, mission string) (*robot, error) {
		r.note(mission)
		if len(r.diary()) == 1 {
			return nil, errors.New("no link")
		}
		return r, nil
	}
	expectStatus(t, simulate(t, config).run(), bough.Success)
	r.expect(t, "default-test-workflow-id", "default-test-workflow-id", "A")

	config.Agent = func(context.Context, string) (*robot, error) {
		return nil, sdk.NewNonRetryableApplicationError("no such robot", "", nil)
	}
	_, err := simulate(t, config).try()
	expectError(t, err, "A: no such robot")
}

type survey struct {
	Path   []point
	Range  float64
	Serial uint64
	Taken  time.Time
	Extra  any
	next   *point
}

func TestPortsKeepTheirValues(t *testing.T) {
	sent := survey{[]point{{"a", 0.1}}, math.Inf(1), math.MaxUint64, time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC), int8(3), &point{Name: "\xff"}}
	type out struct {
		Survey survey `bt:"survey,out"`
		Loose  any    `bt:"loose,out"`
	}
	type in struct {
		Survey survey `bt:"survey"`
		Loose  any    `bt:"loose"`
	}
	var got in
	root := bough.Sequence(
		bough.Task("Scan", func(_ *robot, _ context.Context, p *out) error { *p = out{sent, sent}; return nil }).With("survey", "{s}").With("loose", "{l}"),
		bough.Task("Use", func(_ *robot, _ context.Context, p *in) error { got = *p; return nil }).With("survey", "{s}").With("loose", "{l}"),
	)
	expectStatus(t, simulate(t, configOf(nil, root)).run(), bough.Success)
	if want := (in{sent, sent}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestPortsOfNestedStructsTravelAlone(t *testing.T) {
	type params struct {
		Arm struct {
			Reach int `bt:"reach"`
			Angle int `bt:"angle,out"`
		}
		done chan bool
	}
	turn := bough.Task("Turn", func(_ *robot, _ context.Context, p *params) error {
		p.Arm.Angle, p.done = 2*p.Arm.Reach, make(chan bool)
		return nil
	})
	expectEntry(t, simulate(t, configOf(nil, turn.With("reach", 21).With("angle", "{angle}"))).run(), "angle", "42")
}

func TestPortThatCannotTravelIsAnError(t *testing.T) {
	type params struct {
		Value any `bt:"value,inout"`
	}
	for want, value := range map[string]any{"cannot be saved": make(chan int), "the limit is": strings.Repeat("x", 3<<20), "no port": point{}} {
		r := new(robot)
		root := bough.Task("Make", func(r *robot, _ context.Context, p *params) error { r.note("make"); p.Value = value; return nil })
		_, err := simulate(t, configOf(r, root.With("value", "{v}"))).try(entries{"v": 1})
		expectError(t, err, "Make: port value: ", want)
		r.expect(t, "make")
	}

	r := new(robot)
	root := bough.Task("Take", func(r *robot, _ context.Context, _ *params) error { r.note("take"); return nil })
	_, err := simulate(t, configOf(r, root.With("value", "{v}"))).try(entries{"v": strings.Repeat("x", 3<<20)})
	expectError(t, err, "Take: port value: ", "the limit is")
	r.expect(t)
}
