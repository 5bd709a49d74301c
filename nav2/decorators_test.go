package nav2_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

// replanning keeps a node from being released, as Nav2's own trees do: B follows the path.
func replanning(n *bough.Node) *bough.Node { return nav2.PipelineSequence(n, b) }

func TestRateControllerCountsFromItsChildsLastSuccess(t *testing.T) {
	start(t, replanning(nav2.RateController(5, a))).play(
		"A:R -> RUNNING", "A:S B:R -> RUNNING", "B:R -> RUNNING", "A:R B:R -> RUNNING", "A:S B:R -> RUNNING", "B:R -> RUNNING", "A:F B:halt -> FAILURE")
}

func TestRateControllerCountsFromItsStartUntilItsChildSucceeds(t *testing.T) {
	start(t, replanning(nav2.RateController(5, a))).play("A:R -> RUNNING", "A:K B:R -> RUNNING", "A:K B:R -> RUNNING")
	start(t, replanning(nav2.RateController(5, a))).play("A:K B:R -> RUNNING", "B:R -> RUNNING", "A:S B:R -> RUNNING")
}

func TestRateControllerRunsInBetween(t *testing.T) {
	start(t, nav2.NonblockingSequence(nav2.RateController(5, a), b)).play("A:S B:R -> RUNNING", "B:S -> RUNNING", "A:S B:S -> SUCCESS")
}

func TestRateControllerStartsAtOnceAfterItIsReleased(t *testing.T) {
	start(t, replanning(nav2.RateController(1, a))).play("A:S B:S -> SUCCESS", "A:S B:R -> RUNNING", "B:halt -> halted", "A:S B:R -> RUNNING")
}

func TestRateControllerWithARateThatIsNotPositive(t *testing.T) {
	start(t, replanning(nav2.RateController(-1, a))).play("A:S B:R -> RUNNING", "A:S B:R -> RUNNING")
	never := start(t, replanning(nav2.RateController(0, a))).play("A:S B:R -> RUNNING")
	never.now = never.now.AddDate(1, 0, 0)
	never.play("B:R -> RUNNING")
}

func TestRateControllerTakesOneHertzForARateThatItCannotRead(t *testing.T) {
	r := start(t, replanning(nav2.RateController(0, a).With("hz", "{unset}"))).play("A:S B:R -> RUNNING")
	r.now = r.now.Add(time.Second - 2*period)
	r.play("B:R -> RUNNING", "A:S B:R -> RUNNING")
}

func TestRateControllerRefusesWhatIsNoRate(t *testing.T) {
	if _, err := bough.Compile[*robot](nav2.RateController(math.NaN(), a)); err == nil || !strings.Contains(err.Error(), "is no rate") {
		t.Errorf("got %v", err)
	}
}

func TestSingleTriggerLetsItsChildFinishOnceUntilItIsReleased(t *testing.T) {
	start(t, replanning(nav2.SingleTrigger(a))).play(
		"A:R -> RUNNING", "A:K B:R -> RUNNING", "A:S B:R -> RUNNING", "B:halt -> FAILURE", "A:F -> FAILURE")
}

func TestSingleTriggerCountsAFailureAsFinishing(t *testing.T) {
	start(t, bough.Parallel(bough.SuccessOne, bough.FailureAll, nav2.SingleTrigger(a), b)).play("A:F B:R -> RUNNING", "B:R -> RUNNING")
}
