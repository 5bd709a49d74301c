package temporal_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
)

const (
	missionType = "Mission"
	patience    = 4 * time.Minute // only a failing test waits so long
)

type entries = map[string]any

var (
	quiet = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	// A loaded machine may stall any goroutine for the default second.
	unhurried = worker.Options{DeadlockDetectionTimeout: 20 * time.Second}
)

// robot is an agent that keeps a diary of what its actions do.
type robot struct {
	mu    sync.Mutex
	notes []string
}

func (r *robot) note(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes = append(r.notes, text)
}

func (r *robot) diary() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.notes)
}

func (r *robot) count(note string) int {
	return len(slices.DeleteFunc(r.diary(), func(n string) bool { return n != note }))
}

func (r *robot) await(t testing.TB, note string) {
	t.Helper()
	eventually(t, note, func() bool { return r.count(note) > 0 })
}

func (r *robot) expect(t testing.TB, want ...string) {
	t.Helper()
	if got := r.diary(); !slices.Equal(got, want) {
		t.Errorf("the robot did %q, want %q", got, want)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for: %s", what)
		}
	}
}

// step is an action that notes its ID and succeeds.
func step(id string) *bough.Node {
	return bough.Go(id, func(r *robot, _ context.Context) error {
		r.note(id)
		return nil
	})
}

// drive is an action that runs until its context ends, and then takes a while to stop.
// It returns nil, as many do, which must not count as having arrived.
func drive(braking time.Duration) *bough.Node {
	return bough.Go("Drive", func(r *robot, ctx context.Context) error {
		r.note("driving")
		<-ctx.Done()
		time.Sleep(braking)
		r.note("stopped")
		return nil
	})
}

// onEmergency runs usual until the entry "emergency" is true, and then rescue.
func onEmergency(rescue, usual *bough.Node) *bough.Node {
	return bough.ReactiveFallback(bough.Sequence(bough.ScriptCondition("emergency"), rescue), usual)
}

// cleanedUp runs work, and some steps in turn if that is halted.
func cleanedUp(work *bough.Node, steps ...*bough.Node) *bough.Node {
	return bough.TryCatch(work, bough.Sequence(steps...)).With("catch_on_halt", true)
}

// until runs beside until a script holds, and then succeeds.
func until(script string, beside *bough.Node) *bough.Node {
	return bough.ReactiveFallback(bough.ScriptCondition(script), beside)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func expectEntry(t testing.TB, state temporal.State, name, want string) {
	t.Helper()
	if got := string(state.Blackboard[name]); got != want {
		t.Errorf("entry %s is %s, want %s", name, got, want)
	}
}

func expectStatus(t testing.TB, state temporal.State, want bough.Status) {
	t.Helper()
	if state.Status != want {
		t.Errorf("want %v, got %s", want, must(json.Marshal(state)))
	}
}

func configOf(r *robot, root *bough.Node) temporal.Config[*robot] {
	return temporal.Config[*robot]{
		Name:   missionType,
		Tree:   must(bough.Compile[*robot](root)),
		Agent:  func(context.Context, string) (*robot, error) { return r, nil },
		Limits: temporal.Limits{Heartbeat: 50 * time.Millisecond},
	}
}

// simulation is a mission in the SDK's test environment, which skips time.
type simulation struct {
	*testsuite.TestWorkflowEnvironment
	t testing.TB
}

func simulate[A any](t testing.TB, config temporal.Config[A]) simulation {
	t.Helper()
	fleet, err := temporal.New(config)
	check(t, err)
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(quiet)
	env := suite.NewTestWorkflowEnvironment().SetTestTimeout(patience).SetWorkerOptions(unhurried)
	fleet.Register(env)
	return simulation{env, t}
}

func (s simulation) try(args ...any) (state temporal.State, err error) {
	s.ExecuteWorkflow(missionType, args...)
	err = s.GetWorkflowResult(&state)
	return state, err
}

func (s simulation) run(args ...any) temporal.State {
	s.t.Helper()
	state, err := s.try(args...)
	check(s.t, err)
	return state
}

func (s simulation) signalAt(delay time.Duration, values any) {
	s.RegisterDelayedCallback(func() { s.SignalWorkflow(temporal.SetName, values) }, delay)
}

func (s simulation) state() (state temporal.State) {
	check(s.t, must(s.QueryWorkflow(temporal.StateName)).Get(&state))
	return state
}
