package check

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// lookalikes finds the name that another is one slip away from. It is stricter
// than [plain.Nearest], since here the name may well be right, and takes the same
// time however many names it holds.
type lookalikes map[string]string

// Shorter names are too often one letter apart by chance; longer ones are not typed.
const shortestSlip, longestWord, longestSlip = 4, 6, 64

func lookalikesOf(names iter.Seq[string]) lookalikes {
	l := lookalikes{}
	for name := range names {
		for form := range forms(name) {
			if other, taken := l[form]; !taken || name < other {
				l[form] = name
			}
		}
	}
	return l
}

// meant returns the name that was likely meant, or "".
func (l lookalikes) meant(name string) string {
	for form := range forms(name) {
		if other := l[form]; other != "" && other != name && !differentWords(name, other) {
			return other
		}
	}
	return ""
}

func twoSlipsApart(a, b string) bool {
	near := lookalikesOf(forms(b))
	return slices.ContainsFunc(slices.Collect(forms(a)), func(form string) bool { return near.meant(form) != "" })
}

// differentWords reports whether two short names differ as Sleep and Sweep do, by a whole letter.
func differentWords(a, b string) bool {
	letters := func(name string) []rune { return slices.Sorted(slices.Values([]rune(fold(name)))) }
	x, y := letters(a), letters(b)
	return len(x) == len(y) && len(x) <= longestWord && !slices.Equal(x, y)
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// forms yields a name without case or underscores, and then that less each letter in
// turn. Two names share a form if a letter is missing, wrong or out of place.
func forms(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folded := []rune(fold(name))
		if !yield(string(folded)) || len(folded) < shortestSlip || len(folded) > longestSlip {
			return
		}
		for i, r := range folded {
			// Digits and lone letters tell names apart, as in goal1, pose_x and RouteA.
			if unicode.IsDigit(r) || i == len(folded)-1 && endsInLoneLetter(name) {
				continue
			}
			if !yield(string(folded[:i]) + string(folded[i+1:])) {
				return
			}
		}
	}
}

func endsInLoneLetter(name string) bool {
	return name[len(name)-2] == '_' || unicode.IsUpper(rune(name[len(name)-1]))
}
