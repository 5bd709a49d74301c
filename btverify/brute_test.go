package btverify_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/nav2"
)

// The brute force plays every run of up to depth ticks from its start, on ordinary
// instances. It shares no code with the search: it saves no state and merges nothing.
const (
	depth    = 3
	mostRuns = 20_000 // a case that needs more is left out
)

var cases = flag.Int("cases", 600, "how many random trees to compare with brute force")

// world is the agent of a brute-force run. It answers each new question by its plan.
type world struct {
	plan, sizes []int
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
		return w.facts["holds "+name]
	})
}

type worldly struct{}

func action(name string) *bough.Node { return bough.Action(name, worldly{}) }

func (worldly) Tick(t bough.Tick, w *world) bough.Status {
	name := t.Node().Label()
	status := bough.Success + bough.Status(w.ask(name, 3))
	w.acts, w.now.calls = append(w.acts, fmt.Sprint(name, t.Starting())), w.now.calls+1
	w.facts["ticked "+name], w.facts[status.String()+" "+name] = true, true
	return status
}

func (worldly) Halt(t bough.Tick, w *world) {
	w.acts, w.facts["halted "+t.Node().Label()] = append(w.acts, "halt "+t.Node().Label()), true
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
	limit, plan := depth, []int{}
	for range mostRuns {
		w := &world{plan: plan, answers: map[question]int{}}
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
		instances = append(instances, tree.New(w, clock))
		_ = instances[len(instances)-1].Blackboard().Set("n", 0)
	}
	for tick := 1; tick <= ticks; tick++ {
		var outcomes []string
		for _, instance := range instances {
			w.now, w.acts, w.facts = question{tick: tick}, nil, map[string]bool{}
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

var controls = []func(...*bough.Node) *bough.Node{
	bough.Sequence, bough.Fallback, bough.ReactiveSequence, bough.ReactiveFallback, bough.ReactiveSequence, bough.ReactiveFallback,
	bough.SequenceWithMemory, bough.AsyncFallback, bough.IfThenElse, bough.WhileDoElse, nav2.PipelineSequence, nav2.NonblockingSequence,
	func(c ...*bough.Node) *bough.Node { return bough.Parallel(bough.SuccessAll, bough.FailureOne, c...) },
	func(c ...*bough.Node) *bough.Node { return bough.ParallelCount(1, 2, c...) },
	func(c ...*bough.Node) *bough.Node { return bough.TryCatch(c...).With("catch_on_halt", true) },
	func(c ...*bough.Node) *bough.Node { return nav2.RecoveryNode(1, c[0], c[1]) },
	func(c ...*bough.Node) *bough.Node { return nav2.RoundRobin(true, c...) },
}

var decorators = []func(*bough.Node) *bough.Node{
	bough.Inverter, bough.ForceSuccess, bough.RunOnce, bough.KeepRunningUntilFailure,
	func(c *bough.Node) *bough.Node { return bough.RetryUntilSuccessful(2, c) },
	func(c *bough.Node) *bough.Node { return bough.Repeat(2, c) },
	func(c *bough.Node) *bough.Node { return bough.Timeout(150*time.Millisecond, c) },
	func(c *bough.Node) *bough.Node { return bough.Delay(100*time.Millisecond, c) },
	func(c *bough.Node) *bough.Node { return nav2.RateController(5, c) },
	func(c *bough.Node) *bough.Node { return c.SkipIf("n == 1") },
	func(c *bough.Node) *bough.Node { return c.OnSuccess("n := 1 - n") },
	func(c *bough.Node) *bough.Node { return bough.SkipUnlessUpdated("n", c) },
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomTree(r *rand.Rand, leaves int) (n *bough.Node) {
	switch name := pick(r, []string{"A", "A", "B", "C", "C", "D", ""}); {
	case leaves > 1:
		left := 1 + r.IntN(leaves-1)
		n = pick(r, controls)(randomTree(r, left), randomTree(r, leaves-left))
	case name == "":
		n = bough.Sleep(100 * time.Millisecond)
	case name < "C":
		n = action(name)
	default:
		n = condition(name)
	}
	if r.IntN(4) == 0 {
		return pick(r, decorators)(n)
	}
	return n
}

// mutate changes one node, so that the two trees are often alike or nearly so.
func mutate(r *rand.Rand, n *bough.Node) *bough.Node {
	switch children := slices.Clone(n.Children); {
	case len(children) > 0 && r.IntN(3) > 0:
		i := r.IntN(len(children))
		children[i] = mutate(r, children[i])
		return n.Over(children...)
	case len(children) == 2:
		return pick(r, controls)(children...)
	}
	return pick(r, decorators)(n)
}

func labels(root *bough.Node) map[string]bool {
	found := map[string]bool{}
	root.Rewrite(func(n *bough.Node) *bough.Node {
		found[n.ID] = true
		return n
	})
	return found
}

func randomOptions(roots ...*bough.Node) btverify.Options {
	var o btverify.Options
	for _, root := range roots {
		root.Rewrite(func(n *bough.Node) *bough.Node {
			if slices.ContainsFunc(n.Attrs, func(a bough.Attr) bool { return n.IsScript(a.Name) || a.Name == "entry" }) {
				o.Blackboard = map[string]any{"n": 0}
			}
			return n
		})
	}
	return o
}

// randomProperty returns a conjunction, and the same in Go.
func randomProperty(r *rand.Rand, root *bough.Node) (expr string, holds func(*world, []string) bool) {
	expr, wanted := "true", map[[2]string]bool{}
	for _, name := range slices.Sorted(maps.Keys(labels(root))) {
		if len(name) > 1 {
			continue
		}
		for range 1 + r.IntN(2) {
			call := pick(r, [][2]string{{"running"}, {"halted"}, {"ticked"}, {"succeeded", "SUCCESS"}, {"failed", "FAILURE"}})
			if call[1] == "" {
				call[1] = call[0]
			}
			if name >= "C" {
				call = [2]string{"holds", "holds"}
			}
			if _, twice := wanted[[2]string{call[1], name}]; !twice {
				want := r.IntN(3) > 0
				wanted[[2]string{call[1], name}], expr = want, fmt.Sprintf("%s && %s('%s') == %v", expr, call[0], name, want)
			}
		}
	}
	return expr, func(w *world, _ []string) bool {
		for fact, want := range wanted {
			if value, known := w.facts[fact[0]+" "+fact[1]]; value != want && (known || fact[0] != "holds") {
				return false
			}
		}
		return true
	}
}

func TestSearchesAgreeWithBruteForce(t *testing.T) {
	var lengths [2][depth + 1]int
	for seed := range uint64(*cases) {
		r, command := rand.New(rand.NewPCG(seed, 0)), seed%2
		roots := []*bough.Node{randomTree(r, 2+r.IntN(4))}
		expr, bad := randomProperty(r, roots[0])
		result, err := btverify.Verify(t.Context(), roots[0], randomOptions(roots...), btverify.Never(expr))
		if command == 1 {
			roots, bad = append(roots, mutate(r, roots[0])), func(_ *world, outcomes []string) bool { return outcomes[0] != outcomes[1] }
			result, err = btverify.Diff(t.Context(), roots[0], roots[1], randomOptions(roots...))
		}
		if err != nil || result.Verdict != btverify.Proved && result.Verdict != btverify.Refuted {
			t.Fatalf("seed %d: %v, %v", seed, result, err)
		}
		got := 0
		if result.Verdict == btverify.Refuted && result.Counterexample.Ticks <= depth {
			got = result.Counterexample.Ticks
		}
		if want, ok := shortest(t, roots, bad); ok && got != want {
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
