package main

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func gameOf(t *testing.T, size int) *Game {
	g, err := newGame(size)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestFlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var first, second strings.Builder
		g := gameOf(t, 2000)
		if err := g.play(&first, 3); err != nil {
			t.Fatal(err)
		}
		if counts := g.census(); slices.Contains(counts[:], 0) || strings.Count(first.String(), "\n") != 4 {
			t.Errorf("want a line a second, with sheep at every activity:\n%s", &first)
		}
		if err := gameOf(t, 2000).play(&second, 3); err != nil || first.String() != second.String() {
			t.Errorf("a second game differs: %v\n%s\n%s", err, &first, &second)
		}
	})
}

func TestChasedSheep(t *testing.T) {
	g := gameOf(t, 1)
	sheep := &g.flock[0]
	for _, stage := range []struct {
		gap    complex128
		length time.Duration
		flees  bool
		dashes int
	}{
		{50, time.Second, false, 0},
		{5, nerve / 2, false, 0}, // a glimpse does not count
		{50, time.Second, false, 0},
		{5, dashEvery, true, 1},
		{5, dashEvery / 2, true, 2},
		{50, nerve / 2, true, 2},
		{50, nerve, false, 2},
	} {
		for range stage.length / frame {
			sheep.at = g.wolf + stage.gap
			if err := g.advance(); err != nil {
				t.Fatal(err)
			}
		}
		if (sheep.doing == fleeing) != stage.flees || sheep.dashes != stage.dashes {
			t.Fatalf("after %+v: %+v", stage, *sheep)
		}
	}
}
