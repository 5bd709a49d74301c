package nav2_test

import (
	"testing"

	"github.com/bough/bough/nav2"
)

func TestPauseResumeControllerGoesThroughItsPhases(t *testing.T) {
	r := start(t, nav2.PauseResumeController("{paused}", a, b, c, leaf("D")))
	r.play("A:R -> RUNNING")
	r.set("paused", true).play("A:halt C:R -> RUNNING", "C:S -> RUNNING", "B:S -> RUNNING", "B:R -> RUNNING")
	r.set("paused", false).play("B:halt D:S -> RUNNING", "A:K -> SUCCESS")
}

func TestPauseResumeControllerSpendsATickOnEachMissingPhase(t *testing.T) {
	r := start(t, nav2.PauseResumeController("{paused}", a)).play("A:R -> RUNNING")
	r.set("paused", true).play("A:halt -> RUNNING", "-> RUNNING")
	r.set("paused", false).play("-> RUNNING", "A:S -> SUCCESS")
}

func TestPauseResumeControllerResumesOnlyOncePausedAndPausesAtAnyTime(t *testing.T) {
	r := start(t, nav2.PauseResumeController("{paused}", a, b, c, leaf("D")))
	r.set("paused", true).play("C:R -> RUNNING")
	r.set("paused", false).play("C:S -> RUNNING", "D:R -> RUNNING")
	r.set("paused", true).play("D:halt C:F -> FAILURE")
	r.set("paused", false).play("A:F -> FAILURE")
}
