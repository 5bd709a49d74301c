package bough_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

const randomTicks = 24

// grower makes random trees.
type grower struct {
	*rand.Rand
	results string // what actions may return; P panics
	leaves  int
	// leaf, if set, makes the actions.
	leaf func(name string) *bough.Node
}

func newGrower(seed uint64) *grower {
	return &grower{Rand: rand.New(rand.NewPCG(seed, 1)), results: "SSFRRRRK"}
}

func forSeeds(t *testing.T, count int, test func(g *grower)) {
	for seed := range uint64(count) {
		func() {
			defer func() {
				if t.Failed() {
					t.Logf("seed %d", seed)
				}
			}()
			test(newGrower(seed))
		}()
	}
}

func pick[T any](g *grower, options ...T) T { return options[g.IntN(len(options))] }

func (g *grower) script(letters string) string {
	script := make([]byte, randomTicks)
	for i := range script {
		script[i] = pick(g, []byte(letters)...)
	}
	return string(script)
}

func (g *grower) name() string {
	g.leaves++
	return fmt.Sprint("L", g.leaves)
}

// counting is a polled action with both kinds of state, which decide its results.
type counting struct {
	name  string
	polls bough.State[struct{ count int }]
	runs  bough.State[[]string] `keep:"always"`
}

func (c counting) Tick(t bough.Tick, w *world) bough.Status {
	if t.Starting() {
		*c.runs.Of(t) = append(*c.runs.Of(t), c.name)
	}
	c.polls.Of(t).count++
	w.log = append(w.log, fmt.Sprint(c.name, ":", c.polls.Of(t).count, "/", len(*c.runs.Of(t))))
	if c.polls.Of(t).count > len(*c.runs.Of(t))%4 {
		return bough.Success
	}
	return bough.Running
}

func (g *grower) question() string {
	return fmt.Sprint(pick(g, "@x", "@y"), pick(g, " > ", " < ", " != "), g.IntN(3))
}

func (g *grower) change() string {
	return pick(g, "@x = @x > 1 ? 0 : @x + 1", "@y = 2 - @y", "@y = @x", "own := @x; @x = @y; @y = own")
}

func (g *grower) duration() time.Duration { return time.Duration(g.IntN(6)) * period / 2 }

func (g *grower) anyLeaf() *bough.Node {
	switch g.IntN(18) {
	case 0:
		return pick(g, bough.AlwaysSuccess(), bough.AlwaysFailure(), bough.WasEntryUpdated("@x"))
	case 1:
		return bough.Sleep(g.duration())
	case 2:
		return pick(g, bough.Script(g.change()), bough.ScriptCondition(g.question()))
	case 3:
		return pick(g, bough.SetBlackboard("note", "007"), bough.SetBlackboard("note", "{@x}"), bough.UnsetBlackboard("note"))
	case 4, 5:
		name := g.name()
		return bough.Action(name, counting{name: name})
	case 6, 7, 8, 9:
		return is(g.name(), g.script("SF"))
	}
	if g.leaf != nil {
		return g.leaf(g.name())
	}
	return act(g.name(), g.script(g.results))
}

func (g *grower) anyControl(depth int) *bough.Node {
	one := func() *bough.Node { return g.any(depth - 1) }
	some := func(least, most int) []*bough.Node {
		children := make([]*bough.Node, least+g.IntN(most-least+1))
		for i := range children {
			children[i] = one()
		}
		return children
	}
	switch g.IntN(20) {
	case 0, 1, 2, 3, 4:
		return pick(g, bough.Sequence, bough.Fallback, bough.ReactiveSequence, bough.ReactiveFallback)(some(1, 4)...)
	case 5:
		return pick(g, bough.ReactiveSequence, bough.ReactiveFallback)(some(2, 3)...).RecheckGuards()
	case 6:
		return pick(g, bough.AsyncSequence, bough.AsyncFallback, bough.SequenceWithMemory, bough.RandomFallback)(some(1, 3)...)
	case 7:
		return bough.Parallel(pick(g, bough.SuccessOne, bough.SuccessAll), pick(g, bough.FailureOne, bough.FailureAll), some(1, 3)...)
	case 8:
		if g.IntN(2) == 0 {
			return bough.ParallelAll(pick(g, -1, 1, 2), some(2, 3)...)
		}
		return bough.ParallelCount(pick(g, -1, 1, 2), pick(g, -1, 1, 2), some(2, 3)...)
	case 9:
		return pick(g, bough.IfThenElse, bough.WhileDoElse)(some(2, 3)...)
	case 10:
		return bough.TryCatch(some(2, 3)...).With("catch_on_halt", g.IntN(2) == 0)
	case 11:
		return pick(g, bough.Switch("{@x}", []any{0, 1}), bough.UtilityFallback()).Over(one().Score("@x"), one().Score("@y"), one().Score(1))
	case 12:
		return pick(g, bough.Inverter, bough.ForceSuccess, bough.ForceFailure, bough.KeepRunningUntilFailure, bough.RunOnce)(one())
	case 13:
		return pick(g, bough.Repeat, bough.RetryUntilSuccessful)(g.IntN(5)-1, one())
	case 14:
		return pick(g, bough.Timeout, bough.Delay, bough.Cooldown, bough.Debounce)(g.duration(), one())
	case 15:
		return pick(g, bough.SkipUnlessUpdated, bough.WaitValueUpdate)("@y", one())
	case 16:
		return pick(g, bough.Precondition(g.question(), bough.Skipped, nil), bough.Loop[int]("1;2;3", "{item}", nil), bough.Loop[int]("{@list}", "{item}", nil)).Over(one())
	case 17:
		return bough.SubTree("Sub", one()).With("note", "5")
	case 18:
		return pick(g, nav2.PipelineSequence(), nav2.NonblockingSequence(), nav2.RoundRobin(true), nav2.RecoveryNode(2, nil, nil)).Over(some(2, 2)...)
	}
	return pick(g, nav2.RateController(4, nil), nav2.SingleTrigger(nil)).Over(one())
}

// any makes a tree from all the built-in nodes. It needs the entries that prepare sets.
func (g *grower) any(depth int) *bough.Node {
	var n *bough.Node
	if depth == 0 || g.IntN(6) == 0 {
		n = g.anyLeaf()
	} else {
		n = g.anyControl(depth)
	}
	if g.IntN(8) == 0 {
		n = pick(g, n.SkipIf, n.SuccessIf, n.FailureIf, n.While)(g.question())
	}
	if g.IntN(4) == 0 {
		n = pick(g, n.OnSuccess, n.OnFailure, n.Post, n.OnHalted)(g.change())
	}
	return n
}

func prepare(tb testing.TB, w *world, tree *bough.Tree[*world], options ...bough.Option) *bough.Instance {
	m := w.start(tree, append(options, bough.WithRandom(rand.NewPCG(1, 2)))...)
	for name, value := range map[string]any{"x": 0, "y": 1, "list": []int{4, 5}} {
		check(tb, m.Blackboard().Set(name, value))
	}
	return m
}

// stepAll is step, with the entries that random trees change.
func (w *world) stepAll(m *bough.Instance) string {
	return fmt.Sprint(w.step(m), " ", entry(m, "x"), entry(m, "y"), entry(m, "note"), entry(m, "item"))
}
