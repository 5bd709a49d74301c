package temporal_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/temporal"
	"go.temporal.io/sdk/worker"
)

// bump is an instant action that writes an entry.
type bump struct {
	In  bough.In[int]  `bt:"in"`
	Out bough.Out[int] `bt:"out"`
}

func (b *bump) Tick(t bough.Tick, _ any) bough.Status {
	b.Out.Set(t, b.In.Get(t)+1)
	return bough.Success
}

// The first release recorded these, each of a tree that today's rules would run otherwise.
func TestHistoriesOfTheFirstRulesReplay(t *testing.T) {
	type params struct {
		Ms    int `bt:"ms,optional"`
		Brake int `bt:"brake,optional"`
		Out   int `bt:"out,out"`
	}
	config := configOf(nil, bough.AlwaysSuccess())
	config.Retired = []*bough.Node{bough.Action[any]("Bump", &bump{})}
	for _, id := range []string{"A", "B", "C", "D"} {
		config.Retired = append(config.Retired, bough.Task(id, func(*robot, context.Context, *params) error { return nil }))
	}
	for _, rule := range []string{"parallel", "timeout", "cleanup", "handover", "starved"} {
		t.Run(rule, func(t *testing.T) {
			replay(t, must(temporal.New(config)), readHistory("testdata/first-rules/"+rule+".json"))
		})
	}
}

// editPlan changes the plan in the arguments of a mission's next run.
func editPlan(args []any, edit func(plan entries)) []any {
	var from entries
	decoder := json.NewDecoder(strings.NewReader(string(args[1].(json.RawMessage))))
	decoder.UseNumber()
	if err := decoder.Decode(&from); err != nil {
		panic(err)
	}
	edit(from["plan"].(entries))
	return []any{nil, json.RawMessage(must(json.Marshal(from)))}
}

func TestMissionOfTheFirstRulesTakesUpTodaysAsItContinues(t *testing.T) {
	r := new(robot)
	config := configOf(r, bough.Parallel(bough.SuccessAll, bough.FailureOne, step("Pay"), bough.Sleep(time.Hour)))
	runToContinue := func(args ...any) []any {
		s := simulate(t, config)
		s.SetCurrentHistoryLength(fillingHistory)
		return s.runToContinue(args...)
	}
	old := editPlan(runToContinue(), func(plan entries) {
		plan["tree"] = plan["xml"]
		for _, name := range []string{"xml", "rules", "enums"} {
			delete(plan, name)
		}
	})
	expectStatus(t, simulate(t, config).run(runToContinue(old...)...), bough.Success)
	r.expect(t, "Pay")

	_, err := simulate(t, config).try(editPlan(old, func(plan entries) { plan["rules"] = 99 })...)
	expectError(t, err, "a later release")
}

func TestServerMissionKeepsItsConstantsThroughADeploy(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), new(robot)
	wait := drive(0)
	deploy := func(options ...bough.CompileOption) (*temporal.Fleet, func()) {
		config := configOf(r, wait)
		config.Tree = must(bough.Compile[*robot](bough.Sequence(until("done", wait), bough.Script("sum := DROPPED + CHANGED + ADDED")), options...))
		config.Compile = options
		fleet := must(temporal.New(config))
		return fleet, s.serve(fleet, worker.Options{})
	}
	_, stop := deploy(bough.Enum("DROPPED", 1), bough.Enum("CHANGED", 20))
	run := s.start("m", entries{"done": false, "ADDED": 300})
	r.await(t, "driving")
	stop()
	fleet, _ := deploy(bough.Enum("CHANGED", 0), bough.Enum("ADDED", 0))
	s.signal(run, entries{"done": true})
	expectEntry(t, s.result(run), "sum", "321")
	replay(t, fleet, s.histories(run.GetID(), run.GetRunID())...)
}
