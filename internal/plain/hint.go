package plain

import (
	"fmt"
	"iter"
	"strings"
)

// longest bounds the work that one absurd name can cause.
const longest = 100

// Nearest returns the candidate closest to name, or "" if none is close.
// Letter case costs nothing, and ties go to the first in alphabetical order.
func Nearest(name string, candidates iter.Seq[string]) string { return nearest(name, candidates, 4) }

func nearest(name string, candidates iter.Seq[string], mostSlips int) string {
	want := []rune(strings.ToLower(name))
	if len(want) > longest {
		return ""
	}
	best, limit := "", min((len(want)+1)/3, mostSlips)
	for candidate := range candidates {
		have := []rune(strings.ToLower(candidate))
		if candidate == name || max(len(have)-len(want), len(want)-len(have)) > limit {
			continue
		}
		if d := distance(want, have); d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	return best
}

// Hint returns `; did you mean "X"?` to end a message with, or "" if no candidate is close.
func Hint(name string, candidates iter.Seq[string]) string { return suggest(Nearest(name, candidates)) }

// CloseHint is [Hint] for a name that may well be right, so it allows two slips at most.
func CloseHint(name string, candidates iter.Seq[string]) string {
	return suggest(nearest(name, candidates, 2))
}

func suggest(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", name)
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b []rune) int {
	before, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		before, above, row = above, row, before
		row[0] = i + 1
		for j := range b {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
