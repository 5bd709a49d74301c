package tracetext

import (
	"regexp"
	"strings"
	"testing"

	"github.com/bough/bough"
)

// leaf returns a result for each letter in turn, over and over.
func leaf(name, letters string) *bough.Node {
	calls := -1
	return bough.Poll(name, func(any) bough.Status {
		calls++
		return bough.Status(1 + strings.IndexByte("SFRK", letters[calls%len(letters)]))
	}, nil)
}

func play(t *testing.T, root *bough.Node, ticks int, add func(*bough.Trace) error) {
	tree, err := bough.Compile[any](root)
	if err != nil {
		t.Fatal(err)
	}
	m := tree.New(nil, bough.WithListener(func(trace *bough.Trace) { _ = add(trace) }))
	for range ticks {
		_, _ = m.Tick()
	}
	_ = m.Halt()
}

func table(t *testing.T, root *bough.Node, ticks int, style Style) string {
	var text strings.Builder
	table := NewTable(&text, style)
	play(t, root, ticks, table.Add)
	if err := table.Close(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func wantLines(t *testing.T, text string, lines ...string) {
	t.Helper()
	if want := strings.Join(lines, "\n") + "\n"; !strings.Contains(text, want) {
		t.Errorf("got\n%s\nwant in it\n%s", text, want)
	}
}

func TestALongRunGoesOnInTheNextBlock(t *testing.T) {
	wantLines(t, table(t, bough.ReactiveSequence(leaf("A", "SK"), leaf("B", "R")), 10, Style{Width: 50}),
		"tick              1   2   3   4   5   6   7   8",
		"ReactiveSequence",
		"  A               S   K   S   K   S   K   S   K",
		"  B               >---R---R---R---R---R---R---R--",
		"tree              R   R   R   R   R   R   R   R",
		"",
		"tick              9   10",
		"ReactiveSequence",
		"  A               S   K",
		"  B               R---R--",
	)
}

func TestGuardsAndALeafThatRunsTwiceInATick(t *testing.T) {
	text := table(t, bough.Sequence(bough.Inverter(leaf("A", "S")).SkipIf("true"), bough.Repeat(2, leaf("B", "RS"))), 3, Style{})
	wantLines(t, text, "  Inverter  k", "    A       .   .   .", "  Repeat", "    B       >---S>--S")
	wantLines(t, text, "not ticked   k _skipIf or _while")
}

func TestALargeTreeShowsWhatRanAndAFewReasons(t *testing.T) {
	var running, idle []*bough.Node
	for range 20 {
		running, idle = append(running, leaf("Run", "R")), append(idle, leaf("Idle", "S"))
	}
	root := bough.Sequence(bough.Parallel(bough.SuccessAll, bough.FailureOne, append(running, leaf("Bad", "F"))...), bough.Sequence(idle...))
	text := table(t, root, 1, Style{})
	wantLines(t, text, "tick 1: Run was halted because Bad failed", "tick 1: and 12 more halted")
	if strings.Contains(text, "Idle") {
		t.Errorf("leaves that never ran are shown:\n%s", text)
	}
}

func TestColorAddsOnlyCodesAndNamesAddNone(t *testing.T) {
	root := func() *bough.Node { return bough.ReactiveSequence(leaf("A\x1b[2J\n", "SF"), leaf("B", "R")) }
	plain, colored := table(t, root(), 2, Style{}), table(t, root(), 2, Style{Color: true})
	if strings.Contains(plain, "\x1b") || colored == plain || regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored, "") != plain {
		t.Errorf("plain %q\ncolored %q", plain, colored)
	}
}

func TestSideBySide(t *testing.T) {
	draw := func(width int) string {
		left, right := NewPane("왼쪽", Style{Width: width}), NewPane("right", Style{Width: width})
		play(t, bough.Sequence(leaf("안전", "SF"), leaf("B", "R")), 2, left.Add)
		play(t, bough.ReactiveSequence(leaf("안전", "SF"), leaf("B", "R")), 2, right.Add)
		var text strings.Builder
		if err := SideBySide(&text, left, right); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	wantLines(t, draw(80),
		"왼쪽                   right",
		"tick      1   2        tick              1   2",
		"Sequence               ReactiveSequence",
		"  안전    S   .          안전            S   F",
		"  B       >---R--        B               >---X",
		"tree      R   R        tree              R   F",
		"",
		"right, tick 2: B was halted because 안전 failed",
	)
	wantLines(t, draw(40), "tree      R   R", "", "right")
}
