package viewer

import (
	"bytes"
	"slices"
	"sort"

	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
)

// lane has a letter for an action's state on each tick of a window. page/lane.js draws it.
type lane struct {
	Place int    `json:"place"` // -1 if the action is not in the tree that is shown
	Label string `json:"label"`
	Cells string `json:"cells"`
}

const (
	idleCell      = ' '
	droppedCell   = '?'
	runningCell   = 'r'
	restartedCell = 'H' // halted, and running again
	haltedCell    = 'h'
	errorCell     = 'e'
	failedCell    = 'f'
	succeededCell = 's'
	skippedCell   = 'k'
)

const (
	maxWindow = 2000
	// A tree with more actions than this has lanes only for those that ran in the window.
	fewActions = 12
)

// lanes returns count ticks from the given one, for a page that shows the tree of tick shown.
func (r Run) lanes(shown, from, count int64) []lane {
	w := r.window(max(from, 1), min(max(count, 0), maxWindow))
	tree := r.treeAt(shown)
	within := btrecord.Range{From: w[0], To: w[len(w)-1]}
	blank := w.blank()
	var lanes []lane
	ran := map[int]bool{}
	for _, recorded := range r.Recording.Timeline(within, int(within.To-within.From)) {
		place := recorded.Node.Index
		if place >= len(tree.Places) || tree.Places[place].Node != recorded.Node.Node {
			place = -1
		}
		ran[place] = true
		lanes = append(lanes, lane{place, plain.Text(recorded.Node.Label()), w.cells(blank, recorded.Spans)})
	}
	if all := actions(tree); len(all) <= fewActions {
		for _, place := range slices.DeleteFunc(all, func(place int) bool { return ran[place] }) {
			lanes = append(lanes, lane{place, plain.Text(tree.Places[place].Node.Label()), string(blank)})
		}
	}
	slices.SortStableFunc(lanes, func(a, b lane) int { return a.Place - b.Place })
	return lanes
}

func actions(tree render.Tree) (places []int) {
	for i, p := range tree.Places {
		if p.Node.IsAction() {
			places = append(places, i)
		}
	}
	return places
}

// window has the index of each tick's frame, and at its end that of the tick after.
// A dropped tick has the same index as the next.
type window []int64

func (r Run) window(from, count int64) window {
	_, last := r.ticks()
	w := make(window, max(0, min(count, last-from+1))+1)
	gaps := r.Recording.Gaps()
	// Ticks and frames mostly go one for one, and then only the ends need looking up.
	var fill func(lo, hi int)
	fill = func(lo, hi int) {
		crosses := func(gap btrecord.Range) bool { return gap.From <= w[hi] && w[lo] <= gap.To }
		even := w[hi]-w[lo] == int64(hi-lo) && !slices.ContainsFunc(gaps, crosses)
		if even || w[hi] == w[lo] || hi-lo < 2 {
			for i := lo + 1; i < hi; i++ {
				w[i] = min(w[i-1]+1, w[hi])
			}
			return
		}
		middle := (lo + hi) / 2
		w[middle] = r.Recording.IndexOfTick(from + int64(middle))
		fill(lo, middle)
		fill(middle, hi)
	}
	end := len(w) - 1
	w[0], w[end] = r.Recording.IndexOfTick(from), r.Recording.IndexOfTick(from+int64(end))
	fill(0, end)
	return w
}

func (w window) blank() []byte {
	cells := bytes.Repeat([]byte{idleCell}, len(w)-1)
	for i := range cells {
		if w[i] == w[i+1] {
			cells[i] = droppedCell
		}
	}
	return cells
}

// cell returns the position of the tick that a frame belongs to.
func (w window) cell(index int64) int {
	return sort.Search(len(w), func(i int) bool { return w[i] > index }) - 1
}

func (w window) cells(blank []byte, spans []btrecord.Span) string {
	cells := slices.Clone(blank)
	for _, span := range spans {
		last := w.cell(span.To - 1)
		for i := w.cell(span.From); i <= last; i++ {
			switch cells[i] {
			case idleCell:
				cells[i] = runningCell
			case haltedCell:
				cells[i] = restartedCell
			}
		}
		if end := ending(span); end != runningCell && (cells[last] != restartedCell || end == haltedCell) {
			cells[last] = end
		}
	}
	return string(cells)
}

// ending returns the letter of the gravest way in which a span's runs ended.
func ending(span btrecord.Span) byte {
	switch {
	case span.Aborted > 0:
		return errorCell
	case span.Halted > 0:
		return haltedCell
	case span.Failed > 0:
		return failedCell
	case span.Succeeded > 0:
		return succeededCell
	case span.Skipped > 0:
		return skippedCell
	}
	return runningCell
}
