package explore_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/explore"
)

// The brute force plays every run of up to depth ticks from its start, on ordinary
// instances with a scenario's kind of leaf and even ticks. It shares no code with the search: it saves no state and merges nothing.
const (
	depth    = 3
	mostRuns = 20_000 // a case that needs more is left out
)

var cases = flag.Int("cases", 110, "how many random trees to compare with brute force")

// world is the agent of a brute-force run. It answers each new question by its plan.
type world struct {
	plan, sizes []int
	hasHost     bool
	steady      bool // a condition keeps its answer until an action is called or halted, as for a diff
	answers     map[question]int
	now         question
	acts        []string
	facts       map[string]bool
}

type question struct {
	tick, calls int
	leaf        string
}

func (w *world) ask(leaf string, ways int) int {
	w.now.leaf = leaf
	if _, ok := w.answers[w.now]; !ok {
		if len(w.sizes) == len(w.plan) {
			w.plan = append(w.plan, 0)
		}
		w.answers[w.now], w.sizes = w.plan[len(w.sizes)], append(w.sizes, ways)
	}
	return w.answers[w.now]
}

func condition(name string) *bough.Node {
	return bough.If(name, func(w *world) bool {
		w.facts["holds "+name] = w.ask(name, 2) == 0
		if !w.steady {
			w.now.calls++
		}
		return w.facts["holds "+name]
	})
}

type worldly struct{}

func action(name string) *bough.Node {
	n := bough.Action(name, worldly{})
	n.Def.Facts.StandIn = true
	return n
}

func (worldly) Tick(t bough.Tick, w *world) bough.Status {
	name := t.Node().Label()
	status := bough.Success + bough.Status(w.ask(name, 3))
	w.acts, w.now.calls = append(w.acts, fmt.Sprint(name, t.Starting())), w.now.calls+1
	return status
}

func (worldly) Halt(t bough.Tick, w *world) {
	w.acts, w.now.calls = append(w.acts, "halt "+t.Node().Label()), w.now.calls+1
}

func (w *world) listen(trace *bough.Trace) {
	for _, e := range trace.Events {
		fact := map[bough.EventKind]string{bough.Start: "ticked", bough.Resume: "ticked", bough.Halt: "halted"}[e.Kind]
		if fact == "" {
			fact = map[bough.Status]string{bough.Success: "succeeded", bough.Failure: "failed"}[e.Status]
		}
		w.facts[fact+" "+trace.Node(e).Label()] = true
	}
}

// hostWrites gives h a value of its domain or, once it has one, may leave it alone.
func (w *world) hostWrites(instance *bough.Instance) {
	if value := w.ask("host", min(w.now.tick+1, 3)); value < 2 {
		_ = instance.Blackboard().Set("h", value)
	}
}

// shortest returns the fewest ticks after which bad can be true, 0 if that is over
// depth, or false if there are too many runs.
func shortest(t *testing.T, roots []*bough.Node, bad func(w *world, outcomes []string) bool) (ticks int, ok bool) {
	var trees []*bough.Tree[*world]
	for _, root := range roots {
		tree, err := bough.Compile[*world](root)
		if err != nil {
			t.Fatal(err)
		}
		trees = append(trees, tree)
	}
	limit, plan, hasHost := depth, []int{}, mentions("h", roots...)
	for range mostRuns {
		w := &world{plan: plan, hasHost: hasHost, steady: len(roots) > 1, answers: map[question]int{}}
		if at := w.play(t, trees, limit, bad); at > 0 {
			ticks, limit = at, at-1
		}
		plan = w.plan[:len(w.sizes)]
		for len(plan) > 0 && plan[len(plan)-1]+1 == w.sizes[len(plan)-1] {
			plan = plan[:len(plan)-1]
		}
		if len(plan) == 0 || limit == 0 {
			return ticks, true
		}
		plan[len(plan)-1]++
	}
	return 0, false
}

func (w *world) play(t *testing.T, trees []*bough.Tree[*world], ticks int, bad func(*world, []string) bool) int {
	clock := bough.WithClock(func() time.Time { return time.UnixMilli(int64(w.now.tick) * 100) })
	var instances []*bough.Instance
	for _, tree := range trees {
		instances = append(instances, tree.New(w, clock, bough.WithListener(w.listen)))
		_ = instances[len(instances)-1].Blackboard().Set("n", 0)
	}
	for tick := 1; tick <= ticks; tick++ {
		var outcomes []string
		for _, instance := range instances {
			w.now, w.acts, w.facts = question{tick: tick}, nil, map[string]bool{}
			if w.hasHost {
				w.hostWrites(instance)
			}
			status, err := instance.Tick()
			if err != nil {
				t.Fatal(err)
			}
			for _, n := range instance.Program().Nodes() {
				if instance.IsRunning(n) {
					w.facts["running "+n.Label()] = true
				}
			}
			outcomes = append(outcomes, fmt.Sprint(status, w.acts))
		}
		if bad(w, outcomes) {
			return tick
		}
	}
	return 0
}

// checkLooseTimers requires the verdict that the exact search gave, and no node called dead that it reached.
func checkLooseTimers(t *testing.T, seed uint64, root *bough.Node, expr string, exact *btverify.Result) {
	explore.Impatiently(func() {
		loose, err := btverify.Verify(t.Context(), root, optionsFor(root), btverify.Never(expr))
		if err != nil || loose.Limit == "" && loose.Summary() != exact.Summary() {
			t.Fatalf("seed %d: with loose timers: %v, %v; without: %v", seed, loose, err, exact)
		}
		for _, n := range loose.Unreached {
			if !slices.ContainsFunc(exact.Unreached, func(top *bough.NodeInfo) bool { return strings.HasPrefix(n.Path()+"/", top.Path()+"/") }) {
				t.Errorf("seed %d: with loose timers, %s is said never to run", seed, n.Path())
			}
		}
	})
}

func TestSearchesAgreeWithBruteForce(t *testing.T) {
	var lengths [2][depth + 1]int
	for seed := range uint64(*cases) {
		r, command := rand.New(rand.NewPCG(seed, 0)), seed%2
		roots := []*bough.Node{randomTree(r, 2+r.IntN(4))}
		expr, bad := randomProperty(r, roots[0])
		var result *btverify.Result
		var err error
		if command == 0 {
			result, err = btverify.Verify(t.Context(), roots[0], optionsFor(roots...), btverify.Never(expr))
		} else {
			roots, bad = append(roots, mutate(r, roots[0])), func(_ *world, outcomes []string) bool { return outcomes[0] != outcomes[1] }
			result, err = btverify.Diff(t.Context(), roots[0], roots[1], optionsFor(roots...))
		}
		if err == nil && result.Limit == "states" {
			continue
		}
		if err != nil || result.Verdict != btverify.Proved && result.Verdict != btverify.Refuted {
			t.Fatalf("seed %d: %v, %v", seed, result, err)
		}
		if command == 0 {
			checkLooseTimers(t, seed, roots[0], expr, result)
		}
		got := 0
		if result.Verdict == btverify.Refuted && result.Counterexample.Ticks <= depth {
			got = result.Counterexample.Ticks
		}
		want, ok := shortest(t, roots, bad)
		if got > 0 && len(result.Counterexample.Scenarios[0].Kinds) > 0 && (want == 0 || got < want) {
			continue // it takes real actions, and a replay has confirmed it
		}
		if ok && got != want {
			t.Errorf("seed %d: brute force needs %d ticks (0 is none), but the search says %v", seed, want, result)
		} else if ok {
			lengths[command][want]++
		}
	}
	t.Logf("cases by length, for verify and diff: %v", lengths)
	if slices.Contains(lengths[0][:], 0) || slices.Contains(lengths[1][:], 0) {
		t.Errorf("some length never came up: %v", lengths)
	}
}
