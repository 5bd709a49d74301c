package nav2_test

import (
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

func TestRecoveryNodeRecoversAndTriesAgain(t *testing.T) {
	start(t, nav2.RecoveryNode(2, a, b)).play(
		"A:S -> SUCCESS", "A:F B:S A:S -> SUCCESS", "A:F B:S A:F B:S A:F -> FAILURE",
		"A:R -> RUNNING", "A:F B:R -> RUNNING", "B:S A:R -> RUNNING", "A:F B:S A:F -> FAILURE")
	start(t, nav2.RecoveryNode(0, a, b)).play("A:F -> FAILURE")
}

func TestRecoveryNodeFailsUnlessItsRemedySucceeds(t *testing.T) {
	start(t, nav2.RecoveryNode(2, a, b)).play("A:F B:F -> FAILURE", "A:F B:K -> FAILURE", "A:K -> SKIPPED")
}

func TestRecoveryNodeRetriesOnceForACountThatItCannotRead(t *testing.T) {
	r := start(t, nav2.RecoveryNode(0, a, b).With("number_of_retries", "{n}"))
	r.play("A:F B:S A:F -> FAILURE").set("n", -1).play("A:F B:S A:F -> FAILURE")
}

func TestRecoveryNodeReadsItsLimitOnceATick(t *testing.T) {
	for _, remedy := range []string{"n += 1", "n -= 1"} {
		start(t, nav2.RecoveryNode(0, a, bough.Script(remedy)).With("number_of_retries", "{n}")).set("n", 2).play("A:F A:F A:F -> FAILURE")
	}
}

func TestRecoveryNodeFailsOnceItsLimitFallsBelowItsTries(t *testing.T) {
	r := start(t, nav2.RecoveryNode(0, a, b).With("number_of_retries", "{n}"))
	r.set("n", 1).play("A:F B:S A:R -> RUNNING").set("n", 0).play("A:halt -> FAILURE")
}

func TestRecoveryNodeReleasesTheChildThatItMovesOnFrom(t *testing.T) {
	start(t, nav2.RecoveryNode(2, nav2.SingleTrigger(a), nav2.SingleTrigger(b))).play("A:F B:S A:F B:S A:S -> SUCCESS")
}

func TestRoundRobinBeginsAfterTheChildThatLastSucceeded(t *testing.T) {
	start(t, nav2.RoundRobin(true, a, b, c)).play(
		"A:S -> SUCCESS", "B:F C:R -> RUNNING", "C:S -> SUCCESS", "A:F B:S -> SUCCESS", "C:F A:S -> SUCCESS")
}

func TestRoundRobinFailsOnceEveryChildHas(t *testing.T) {
	start(t, nav2.RoundRobin(true, a, b, c)).play("A:S -> SUCCESS", "B:F C:R -> RUNNING", "C:F A:F -> FAILURE", "A:S -> SUCCESS")
}

func TestRoundRobinThatDoesNotWrapFailsOnceItsLastChildFinishes(t *testing.T) {
	start(t, nav2.RoundRobin(false, a, b)).play("A:S -> SUCCESS", "B:S -> FAILURE", "A:S -> SUCCESS", "B:F -> FAILURE", "A:S -> SUCCESS")
}

func TestRoundRobinForgetsItsPlaceWhenHalted(t *testing.T) {
	start(t, nav2.RoundRobin(true, a, b)).play("A:F B:R -> RUNNING", "B:halt -> halted", "A:S -> SUCCESS")
}

func TestRoundRobinIsSkippedOnlyIfAllItsChildrenAreInOneTick(t *testing.T) {
	start(t, nav2.RoundRobin(true, a, b)).play("A:K B:K -> SKIPPED", "A:K B:F -> FAILURE", "A:K B:R -> RUNNING", "B:K A:S -> SUCCESS")
}
