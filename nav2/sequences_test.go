package nav2_test

import (
	"strings"
	"testing"

	"github.com/bough/bough/nav2"
)

func TestPipelineSequenceGoesOnTickingTheChildrenThatItHasPassed(t *testing.T) {
	start(t, nav2.PipelineSequence(a, b, c)).play(
		"A:R -> RUNNING", "A:S B:R -> RUNNING", "A:R B:R -> RUNNING", "A:R B:S C:R -> RUNNING", "A:R B:R C:S A:halt B:halt -> SUCCESS",
		"A:R -> RUNNING")
}

func TestPipelineSequenceFailsWhenAnyChildDoes(t *testing.T) {
	start(t, nav2.PipelineSequence(a, b)).play("A:S B:R -> RUNNING", "A:F B:halt -> FAILURE", "A:S B:F -> FAILURE")
}

func TestPipelineSequenceIsSkippedOnlyIfAllItsChildrenAreInOneTick(t *testing.T) {
	start(t, nav2.PipelineSequence(a, b)).play("A:K B:R -> RUNNING", "A:K B:S -> SUCCESS", "A:S B:K -> SUCCESS", "A:K B:K -> SKIPPED")
}

func TestNonblockingSequenceSucceedsWhenAllItsChildrenDoInOneTick(t *testing.T) {
	start(t, nav2.NonblockingSequence(a, b)).play("A:R B:S -> RUNNING", "A:S B:R -> RUNNING", "A:S B:S -> SUCCESS")
}

func TestNonblockingSequenceFailsWhenAnyChildDoes(t *testing.T) {
	start(t, nav2.NonblockingSequence(a, b, c)).play("A:R B:R C:R -> RUNNING", "A:R B:F A:halt C:halt -> FAILURE")
}

func TestNonblockingSequenceIsSkippedOnlyIfAllItsChildrenAreInOneTick(t *testing.T) {
	start(t, nav2.NonblockingSequence(a, b)).play("A:K B:R -> RUNNING", "A:K B:S -> SUCCESS", "A:K B:K -> SKIPPED")
}

func TestPersistentSequenceKeepsItsPlaceInAnEntry(t *testing.T) {
	r := start(t, nav2.PersistentSequence("{step}", a, b, c)).set("step", 0)
	r.play("A:S B:R -> RUNNING", "B:R -> RUNNING", "B:halt -> halted").has("step", 1)
	r.play("B:K C:S -> SUCCESS").has("step", 0)
}

func TestPersistentSequenceFailsWithItsChildAndBeginsAgain(t *testing.T) {
	start(t, nav2.PersistentSequence("{step}", a, b, c)).set("step", 0).play("A:S B:F -> FAILURE").has("step", 0).play("A:R -> RUNNING")
}

func TestPersistentSequenceFollowsAnEntryThatWasMoved(t *testing.T) {
	r := start(t, nav2.PersistentSequence("{step}", a, b, c)).set("step", 2).play("C:R -> RUNNING")
	r.set("step", 0).play("C:halt A:R -> RUNNING")
	r.set("step", 3).play("A:halt -> SUCCESS").has("step", 0)
}

func TestPersistentSequenceNeedsAPlace(t *testing.T) {
	r := start(t, nav2.PersistentSequence("{step}", a))
	if _, err := r.Tick(); err == nil || !strings.Contains(err.Error(), "step") {
		t.Errorf("with no entry: got %v", err)
	}
	if _, err := r.set("step", -1).Tick(); err == nil || !strings.Contains(err.Error(), "current_child_idx is -1") {
		t.Errorf("with a negative entry: got %v", err)
	}
}
