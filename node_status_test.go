package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestInverterSwapsSuccessAndFailure(t *testing.T) {
	expect(t, bough.Inverter(act("A", "SFRK")), "A:S -> FAILURE", "A:F -> SUCCESS", "A:R -> RUNNING", "A:K -> SKIPPED")
}

func TestForceSuccessSucceedsWhenItsChildFinishes(t *testing.T) {
	expect(t, bough.ForceSuccess(act("A", "SFRK")), "A:S -> SUCCESS", "A:F -> SUCCESS", "A:R -> RUNNING", "A:K -> SKIPPED")
}

func TestForceFailureFailsWhenItsChildFinishes(t *testing.T) {
	expect(t, bough.ForceFailure(act("A", "SFRK")), "A:S -> FAILURE", "A:F -> FAILURE", "A:R -> RUNNING", "A:K -> SKIPPED")
}

func TestAlwaysSuccessAndAlwaysFailure(t *testing.T) {
	expect(t, bough.AlwaysSuccess(), "-> SUCCESS")
	expect(t, bough.AlwaysFailure(), "-> FAILURE")
}
