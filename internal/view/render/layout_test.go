package render

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bough/bough"
)

func anyTree(t *rapid.T, depth int) *bough.Node {
	n := &bough.Node{ID: rapid.StringOfN(rapid.RuneFrom([]rune("iW비상a")), 1, 30, -1).Draw(t, "id")}
	for i := range rapid.IntRange(0, 3).Draw(t, "ports") {
		n = n.With(fmt.Sprint("port", i), "{key}")
	}
	for range rapid.IntRange(0, depth).Draw(t, "children") {
		n.Children = append(n.Children, anyTree(t, depth-1))
	}
	return n
}

func TestLayoutIsTidy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		direction := rapid.SampledFrom([]Direction{Down, Right}).Draw(t, "direction")
		l := layOut(Of("", anyTree(t, 4)), View{Direction: direction})
		for i, a := range l.boxes {
			if a.x < 0 || a.y < 0 || a.x+a.w > l.width || a.y+a.h > l.height {
				t.Fatalf("node %d is outside the picture", i)
			}
			for _, b := range l.boxes[:i] {
				if a.x < b.x+b.w && b.x < a.x+a.w && a.y < b.y+b.h && b.y < a.y+a.h {
					t.Fatalf("nodes %d and %d overlap", a.place, b.place)
				}
			}
			checkFamily(t, l, a)
		}
	})
}

func checkFamily(t *rapid.T, l *layout, parent *box) {
	_, parentAt, _, length := l.axes(parent)
	for i, child := range parent.children {
		if _, childAt, _, _ := l.axes(child); parent.bend <= *parentAt+length || parent.bend >= *childAt {
			t.Fatalf("the edge to node %d does not turn between its ends", child.place)
		}
		if i > 0 && l.centre(child) <= l.centre(parent.children[i-1]) {
			t.Fatalf("node %d is out of order", child.place)
		}
	}
	if n := len(parent.children); n > 0 && (l.centre(parent) < l.centre(parent.children[0]) || l.centre(parent) > l.centre(parent.children[n-1])) {
		t.Fatalf("node %d is not over its children", parent.place)
	}
}

func wideTree(leaves int) Tree {
	var groups []*bough.Node
	for range leaves / 4 {
		groups = append(groups, bough.Sequence(bough.Sleep(1), bough.AlwaysFailure(), bough.Script("n += 1"), bough.AlwaysSuccess()))
	}
	return Of("", bough.Fallback(groups...))
}

func TestWideTreesGrowRight(t *testing.T) {
	if got := layOut(wideTree(4), View{}).direction; got != Down {
		t.Errorf("4 leaves grow %s", got)
	}
	l := layOut(wideTree(400), View{})
	if l.direction != Right || l.width > pageWidth || l.boxes[0].y > 2*reach {
		t.Errorf("400 leaves grow %s, %d wide, with the root %d down", l.direction, l.width, l.boxes[0].y)
	}
}

func TestFoldingHidesWhatLiesBeneath(t *testing.T) {
	l := layOut(wideTree(8), View{Folded: map[int]bool{1: true}})
	if len(l.boxes) != 7 || l.boxes[1].hidden != 4 || l.boxes[2].place != 6 {
		t.Errorf("%d nodes shown, %d hidden, then place %d", len(l.boxes), l.boxes[1].hidden, l.boxes[2].place)
	}
}

func TestKoreanLettersAreSquare(t *testing.T) {
	for _, name := range []string{"비상정지", "紧急停止"} {
		if got := labelWidth(strings.Repeat(name, 3)); got != 12*labelSize {
			t.Errorf("12 letters of %s are %v wide", name, got)
		}
	}
}

func BenchmarkSVG(b *testing.B) {
	for _, nodes := range []int{1000, 10_000, 100_000} {
		tree := wideTree(nodes * 4 / 5)
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			for b.Loop() {
				SVG(io.Discard, tree)
			}
		})
	}
}

// The same cases on every run, unless -rapid.seed says otherwise.
func init() { flag.Set("rapid.seed", "1") }
