package temporal_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
	"github.com/bough/bough/temporal"
)

type asksAgent struct{ Limit bough.In[int] }

func (asksAgent) Check(bough.Tick, *robot) bool { return true }

func TestNewRefusesWhatWouldNotReplay(t *testing.T) {
	ready := func(*robot) bool { return true }
	for want, root := range map[string]*bough.Node{
		"Sequence/Ready: it uses the agent inside the tick": bough.Sequence(bough.If("Ready", ready)),
		"Beep: it uses the agent":                           bough.Do("Beep", func(*robot) error { return nil }),
		"Walk: it uses the agent":                           bough.Poll("Walk", func(*robot) bough.Status { return bough.Running }, nil),
		"Near: it uses the agent":                           bough.Condition("Near", asksAgent{}),
		"Noon: it runs inside the tick and has no ports":    bough.If("Noon", func(any) bool { return time.Now().Hour() == 12 }),
		"Far: a Remote action":                              bough.Remote("Far"),
		`"A" is declared twice`:                             bough.Sequence(step("A"), step("A")),
		"the value of _score has no text form":              bough.UtilityFallback(step("A").Score(bough.ScoreOf(func(*robot) float64 { return 1 }))),
		"bytes of XML, and the limit is":                    step("A").Named(strings.Repeat("x", 600_000)),
	} {
		_, err := temporal.New(configOf(nil, root))
		expectError(t, err, want)
	}
}

func TestNewRefusesABadConfig(t *testing.T) {
	type config = temporal.Config[*robot]
	for want, spoil := range map[string]func(*config){
		"needs a Name":             func(c *config) { c.Agent = nil },
		"a duration is negative":   func(c *config) { c.Grace = -1 },
		"at least twice Heartbeat": func(c *config) { c.Silence = c.Heartbeat },
		"History must be from":     func(c *config) { c.History = 60_000 },
		"Retired[0]: the node":     func(c *config) { c.Retired = []*bough.Node{nil} },
		"it takes a string": func(c *config) {
			c.Retired = []*bough.Node{bough.Go("Old", func(string, context.Context) error { return nil })}
		},
		"does Config.Compile hold": func(c *config) {
			c.Tree = must(bough.Compile[*robot](bough.Script("x := one()"), bough.Func("one", func() int { return 1 })))
		},
	} {
		c := configOf(nil, step("A"))
		spoil(&c)
		_, err := temporal.New(c)
		expectError(t, err, want)
	}
}

type above struct{ Value, Limit bough.In[float64] }

func (a above) Check(t bough.Tick, _ any) bool { return a.Value.Get(t) > a.Limit.Get(t) }

// A mission runs its tree's XML, so all that Go can build must come through that unchanged.
func TestTreeBuiltInGoRunsAsInProcess(t *testing.T) {
	type params struct {
		At   point         `bt:"at"`
		Wait time.Duration `bt:"wait"`
	}
	visit := bough.Task("Visit", func(r *robot, _ context.Context, p *params) error {
		r.note(p.At.Name + " " + p.Wait.String())
		return nil
	}).With("wait", 1500*time.Millisecond)
	tour := func(name string) *bough.Node {
		return bough.Loop[point]([]point{{Name: name}, {Name: "<" + name + ">"}}, "{p}", visit.With("at", "{p}"))
	}
	a := step("A")
	root := bough.Sequence(
		tour("x"), tour("y"),
		bough.SubTree("Errand", visit.With("at", "{where}")).With("where", point{Name: "dock"}),
		bough.SetBlackboard("on", true), bough.ScriptCondition("on"), bough.ScriptCondition("on == true && !(on == false)"),
		bough.SetBlackboard("off", false), bough.ScriptCondition("!off"),
		bough.SetBlackboard("n", 5), bough.Script("n += Fast"), bough.ScriptCondition("n == 7"),
		bough.SetBlackboard("text", "5 "), bough.ScriptCondition("text == '5 '"),
		bough.Condition("Above", above{}).With("Value", "{n}").With("Limit", 6.5),
		bough.Switch("{n}", []any{1, 7}, a, step("Seven"), a),
		nav2.RecoveryNode(1, a, a),
	)
	options := []bough.CompileOption{bough.Enum("Fast", 2)}
	tree, local, durable := must(bough.Compile[*robot](root, options...)), new(robot), new(robot)
	if status := must(tree.New(local).Run(t.Context())); status != bough.Success {
		t.Fatalf("in process: %v", status)
	}
	config := configOf(durable, a)
	config.Tree, config.Compile = tree, options
	expectStatus(t, simulate(t, config).run(), bough.Success)
	durable.expect(t, local.diary()...)
}
