package analysis_test

import (
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/nav2"
)

var (
	yes, no = bough.AlwaysSuccess(), bough.AlwaysFailure()
	work    = &bough.Node{ID: "Work"}
)

// The tests against the engine show that a forecast leaves nothing out. These show that it rules things out.
func TestForecasts(t *testing.T) {
	const S, F, R, K = facts.Success, facts.Failure, facts.Running, facts.Skipped
	for _, c := range []struct {
		node                    *bough.Node
		possible, ever, atStart facts.Statuses
	}{
		{work, facts.Any, S | F | R, R},
		{yes.SkipIf("done"), S, S | K, S | K},
		{bough.Sleep(time.Second), S | R, S | R, R},
		{bough.Sleep(0), S | R, S, S},
		{bough.SetBlackboard("a", 1), S, S, S},
		{bough.SetBlackboard("a", "{b}"), S | F, S | F, S | F},
		{bough.ScriptCondition("1 > 2"), S | F, F, F},
		{bough.Inverter(yes), facts.Any, F, F},
		{bough.ForceSuccess(work), S | R | K, S | R, R},
		{bough.KeepRunningUntilFailure(work), F | R, F | R, R},
		{bough.Repeat(bough.Forever, yes), facts.Any, R, R},
		{bough.RetryUntilSuccessful(3, no), facts.Any, F | R, F},
		{bough.Timeout(time.Second, bough.Sleep(time.Hour)), facts.Any, S | F | R, R},
		{bough.Timeout(time.Second, yes), facts.Any, S, S},
		{bough.Delay(time.Second, no), facts.Any, F | R, R},
		{bough.Debounce(time.Second, yes), facts.Any, S, S},
		{bough.RunOnce(yes), facts.Any, S | K, S | K},
		{bough.Precondition("ready", bough.Skipped, no), facts.Any, F | K, F | K},
		{nav2.RateController(1, yes), facts.Any, S | R, S},
		{bough.Sequence(work, no), facts.Any, F | R, R},
		{bough.Fallback(no, yes), facts.Any, S, S},
		{bough.IfThenElse(no, yes), facts.Any, F, F},
		{bough.IfThenElse(yes, yes, no), facts.Any, S, S},
		{bough.Switch("{mode}", []any{1, 2}, no, no, no), facts.Any, F, F},
		{bough.TryCatch(no, yes), facts.Any, F, F},
		{bough.ParallelCount(2, 2, work, no), facts.Any, F | R, F | R},
		{bough.Inverter(yes).Over(yes, yes), facts.Any, S | F | R, S | F},
	} {
		possible := analysis.Possible(c.node)
		ever := analysis.Ever(nil).Of(c.node)
		atStart := analysis.AtStart(func(n *bough.Node) bool { return n == work }).Of(c.node)
		if possible != c.possible || ever != c.ever || atStart != c.atStart {
			t.Errorf("%s: got %v %v %v, want %v %v %v", outline(c.node), possible, ever, atStart, c.possible, c.ever, c.atStart)
		}
	}
}

func TestStatusesMatchTheEngines(t *testing.T) {
	got := []facts.Statuses{facts.Of(bough.Success), facts.Of(bough.Failure), facts.Of(bough.Running), facts.Of(bough.Skipped)}
	if !slices.Equal(got, []facts.Statuses{facts.Success, facts.Failure, facts.Running, facts.Skipped}) {
		t.Errorf("got %v", got)
	}
}

func TestHalted(t *testing.T) {
	for n, want := range map[*bough.Node]int{
		bough.Sequence(work, work):                            0,
		bough.ParallelAll(1, work, work):                      0,
		bough.ReactiveFallback(work, work, work):              2,
		bough.WhileDoElse(work, work, work):                   2,
		bough.Switch("{mode}", []any{1, 2}, work, work, work): 3,
		bough.Timeout(time.Second, work):                      1,
		nav2.PipelineSequence(work, work):                     2,
		{ID: "Mystery", Children: []*bough.Node{work, work}}:  0,
	} {
		if got := len(facts.Halted(analysis.Facts(n), n.Children)); got != want {
			t.Errorf("%s may halt %d children, want %d", outline(n), got, want)
		}
	}
}
