package explore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/nav2"
)

var controls = []func(...*bough.Node) *bough.Node{
	bough.Sequence, bough.Fallback, bough.ReactiveSequence, bough.ReactiveFallback, bough.ReactiveSequence, bough.ReactiveFallback,
	bough.SequenceWithMemory, bough.AsyncFallback, bough.IfThenElse, bough.WhileDoElse,
	nav2.PipelineSequence, nav2.NonblockingSequence, nav2.PipelineSequence, nav2.NonblockingSequence,
	func(c ...*bough.Node) *bough.Node { return bough.Parallel(bough.SuccessAll, bough.FailureOne, c...) },
	func(c ...*bough.Node) *bough.Node { return bough.ParallelCount(1, 2, c...) },
	func(c ...*bough.Node) *bough.Node { return bough.TryCatch(c...).With("catch_on_halt", true) },
	func(c ...*bough.Node) *bough.Node { return nav2.RecoveryNode(1, c[0], bough.Sequence(c[1:]...)) },
	func(c ...*bough.Node) *bough.Node { return bough.ParallelAll(1, c...) },
	func(c ...*bough.Node) *bough.Node { return bough.ReactiveFallback(c...).RecheckGuards() },
	func(c ...*bough.Node) *bough.Node { return bough.Switch("{n}", []any{1, 0}, c[0], c[1], c[len(c)-1]) },
	func(c ...*bough.Node) *bough.Node { return nav2.RoundRobin(true, c...) },
}

var decorators = []func(*bough.Node) *bough.Node{
	bough.Inverter, bough.ForceSuccess, bough.RunOnce, bough.KeepRunningUntilFailure, nav2.SingleTrigger,
	func(c *bough.Node) *bough.Node { return bough.RetryUntilSuccessful(2, c) },
	func(c *bough.Node) *bough.Node { return bough.Repeat(2, c) },
	func(c *bough.Node) *bough.Node { return bough.Timeout(150*time.Millisecond, c) },
	func(c *bough.Node) *bough.Node { return bough.Delay(100*time.Millisecond, c) },
	func(c *bough.Node) *bough.Node { return nav2.RateController(5, c) },
	func(c *bough.Node) *bough.Node { return bough.Cooldown(200*time.Millisecond, c) },
	func(c *bough.Node) *bough.Node { return bough.Loop[int]("1;2", "item", c) },
	func(c *bough.Node) *bough.Node { return bough.SubTree("Part", c).Autoremap() },
	func(c *bough.Node) *bough.Node { return bough.Precondition("n == 0", bough.Running, c) },
	func(c *bough.Node) *bough.Node { return bough.WaitValueUpdate("h", c) },
	func(c *bough.Node) *bough.Node { return c.While("n == 0") },
	func(c *bough.Node) *bough.Node { return c.While("h == 0") },
	func(c *bough.Node) *bough.Node { return c.SuccessIf("n == 1") },
	func(c *bough.Node) *bough.Node { return c.FailureIf("h == 1") },
	func(c *bough.Node) *bough.Node { return c.OnHalted("n := 1 - n") },
	func(c *bough.Node) *bough.Node { return c.Post("n := 1 - n") },
	func(c *bough.Node) *bough.Node { return c.SkipIf("n == 1") },
	func(c *bough.Node) *bough.Node { return c.OnSuccess("n := 1 - n") },
	func(c *bough.Node) *bough.Node { return bough.SkipUnlessUpdated("n", c) },
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// randomTree has the actions A and B, the conditions C and D, and control nodes named G.
// Scripts write the entry n, and the host h.
func randomTree(r *rand.Rand, leaves int) (n *bough.Node) {
	switch name := pick(r, []string{"A", "A", "B", "B", "C", "C", "D", "Sleep", "Debounce"}); {
	case leaves > 1:
		left := 1 + r.IntN(leaves-1)
		children := []*bough.Node{randomTree(r, left), randomTree(r, leaves-left)}
		if r.IntN(5) == 0 {
			children = append(children, randomTree(r, 1))
		}
		n = pick(r, controls)(children...)
		if r.IntN(3) == 0 {
			n = n.Named("G")
		}
	case name == "Sleep":
		n = bough.Sleep(200 * time.Millisecond)
	case name == "Debounce":
		n = bough.Debounce(100*time.Millisecond, condition("C"))
	case name < "C":
		n = action(name)
	default:
		n = condition(name)
	}
	if r.IntN(3) == 0 {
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
	case len(children) > 1:
		return pick(r, controls)(children...)
	}
	return pick(r, decorators)(n)
}

func contains(root *bough.Node, match func(*bough.Node) bool) bool {
	return match(root) || slices.ContainsFunc(root.Children, func(child *bough.Node) bool { return contains(child, match) })
}

// mentions reports whether an attribute begins with an entry's name.
func mentions(key string, roots ...*bough.Node) bool {
	return contains(bough.Sequence(roots...), func(n *bough.Node) bool {
		return slices.ContainsFunc(n.Attrs, func(a bough.Attr) bool {
			first, _, _ := strings.Cut(strings.Trim(a.Value, "{}"), " ")
			return first == key
		})
	})
}

func optionsFor(roots ...*bough.Node) (o btverify.Options) {
	o.Period, o.MaxStates, o.MaxTime = 100*time.Millisecond, 2000, time.Hour
	if mentions("n", roots...) {
		o.Blackboard = map[string]any{"n": 0}
	}
	if mentions("h", roots...) {
		o.Domains = map[string][]any{"h": {0, 1}}
	}
	return o
}

// randomProperty returns a conjunction, and the same in Go. It leaves some nodes
// out, so that the search forgets what it can of them.
func randomProperty(r *rand.Rand, root *bough.Node) (expr string, holds func(*world, []string) bool) {
	expr, wanted := "true", map[[2]string]bool{}
	for _, name := range []string{"A", "B", "C", "D", "G"} {
		if !contains(root, func(n *bough.Node) bool { return n.Label() == name }) {
			continue
		}
		functions := []string{"running", "halted", "ticked", "succeeded", "failed"}
		if name == "C" || name == "D" {
			functions = []string{"holds", "holds", "ticked", "failed"}
		}
		for range r.IntN(3) {
			fact := [2]string{pick(r, functions), name}
			if _, twice := wanted[fact]; !twice {
				wanted[fact] = r.IntN(4) > 0
				expr = fmt.Sprintf("%s && %s('%s') == %v", expr, fact[0], name, wanted[fact])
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
