package check

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

// The forecast restates what each node may return, so it is held to the engine:
// no node returns what it rules out, and none that it calls unreachable starts.
func TestForecastAgreesWithTheEngine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	unreachable := 0
	for range 3000 {
		root := randomTree(random, 3)
		tree, err := bough.Compile[*rand.Rand](root, bough.Func("coin", func() bool { return random.IntN(2) == 0 }))
		if err != nil {
			continue
		}
		dead := map[*bough.Node]bool{}
		f := &forecast{newChecker(nil, Config{}), false, map[*bough.Node]outcomes{}, func(n *bough.Node, _ string, _ ...any) { dead[n] = true }}
		f.of(root)
		unreachable += len(dead)
		var now time.Time
		m := tree.New(random, bough.WithClock(func() time.Time { return now }), bough.WithListener(func(trace *bough.Trace) {
			for _, e := range trace.Events {
				n := trace.Node(e).Node
				if e.Kind == bough.Start && dead[n] {
					t.Fatalf("%s started in %s", trace.Node(e).Path(), outline(root))
				}
				if (e.Kind == bough.Finish || e.Kind == bough.Bypass) && !f.of(n).has(1<<e.Status) {
					t.Fatalf("%s returned %v in %s", trace.Node(e).Path(), e.Status, outline(root))
				}
			}
		}))
		for range 30 {
			if status, err := m.Tick(); err != nil || !f.of(root).has(1<<status) {
				t.Fatalf("%v, %v from %s", status, err, outline(root))
			}
			now = now.Add(time.Millisecond)
		}
	}
	if unreachable < 1000 {
		t.Errorf("only %d unreachable nodes were tried", unreachable)
	}
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

var portValues = map[string][]string{
	"num_cycles": {"-1", "0", "2"}, "num_attempts": {"-1", "0", "2"}, "number_of_retries": {"0", "1"},
	"msec": {"0", "2"}, "delay_msec": {"0", "2"}, "hz": {"500"},
	"success_count": {"", "", "-2", "0", "1"}, "failure_count": {"", "", "-1", "0", "2"}, "max_failures": {"0", "1"},
	"success_policy": {"", "", "", "SUCCESS_ALL", "SUCCESS_ONE"}, "failure_policy": {"", "", "", "FAILURE_ALL"},
	"if": {"true", "false", "coin()"}, "code": {"true", "false", "coin()"},
	"else": {"SUCCESS", "FAILURE", "SKIPPED", "RUNNING"}, "if_empty": {"SUCCESS", "SKIPPED"}, "queue": {"1;0"},
	"then_skip": {"true", "false"}, "catch_on_halt": {"true", "false"}, "wrap_around": {"true", "false"},
	"entry": {"e"}, "variable": {"1", "2"}, "case_1": {"1", "2"}, "case_2": {"1", "2"},
}

var parents = func() (defs []*bough.Def) {
	all := bough.Builtins()
	for _, n := range nav2.Nodes() {
		all = append(all, n.Def)
	}
	for _, def := range all {
		if def.Shape.Max != 0 && def.Shape.Min <= 3 {
			defs = append(defs, def)
		}
	}
	return defs
}()

func randomTree(random *rand.Rand, depth int) *bough.Node {
	n := pick(random, bough.AlwaysSuccess(), bough.AlwaysFailure(), bough.Sleep(0), bough.ScriptCondition(""),
		bough.Poll("Act", func(r *rand.Rand) bough.Status { return pick(r, bough.Success, bough.Failure, bough.Running) }, nil))
	if depth > 0 && random.IntN(4) > 0 {
		def := pick(random, parents...)
		count := def.Shape.Min
		if def.Shape.Max != count {
			count += random.IntN(3)
		}
		n = def.New()
		for range count {
			n.Children = append(n.Children, randomTree(random, depth-1))
		}
	}
	for _, port := range n.Def.Ports {
		if values := portValues[port.Name]; values != nil {
			n = n.With(port.Name, pick(random, values...))
		}
	}
	if random.IntN(5) == 0 {
		n = n.With(pick(random, guards...).attribute, pick(random, "true", "false", "coin()"))
	}
	return n
}

func outline(n *bough.Node) string {
	parts := []string{n.ID}
	for _, attr := range n.Attrs {
		parts = append(parts, attr.Name+"="+attr.Value)
	}
	for _, child := range n.Children {
		parts = append(parts, outline(child))
	}
	return "(" + strings.Join(parts, " ") + ")"
}
