package main

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func inOrder(t *testing.T, text string, lines ...string) {
	t.Helper()
	rest := text
	for _, line := range lines {
		var found bool
		_, rest, found = strings.Cut(rest, line)
		if !found {
			t.Fatalf("missing, or out of order: %q in\n%s", line, text)
		}
	}
}

func TestDelivery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		if err := deliver(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		inOrder(t, out.String(),
			"MainRoute was halted because IsObstacleNear succeeded", "motor: stopped", "motor: heading for (2.",
			"MainRoute was halted because IsEmergency succeeded", "wheels: clamped", "motor: stopped", "wheels: free",
			"MainRoute failed: the main door is locked", "SUCCESS: delivered at (7.0, 2.5)")
	})
}

func TestCancelBrakesBeforeItReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 110*time.Millisecond)
		defer cancel()
		var out strings.Builder
		if err := deliver(ctx, &out); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
		inOrder(t, out.String(), "0.11s  MainRoute was halted because the tree was halted", "0.32s  motor: stopped")
	})
}
