package viewer

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/analysis/identity"
)

// timeline is what the actions did in a window of ticks.
type timeline struct {
	columns
	Lanes []lane `json:"lanes"`
}

// lane has a letter for what an action did in each column. page/lane.js draws it.
type lane struct {
	name
	Cells string `json:"cells"`
}

const (
	idleCell    = ' '
	runningCell = 'r'
	// endings are for skipped, succeeded, halted, failed and error, the gravest last. A column
	// has the gravest of its runs, as a capital if the action is running again at its end.
	endings = "kshfe"
)

const (
	// A tree with more actions than this has lanes only for those that ran in the window.
	fewActions = 12
	// fineness is how many times finer than the columns runs are looked at, so that each falls in its own.
	fineness = 32
)

// timeline returns q.Count ticks from q.From, for a page that shows q.Tick and has q.Node selected.
func (r Run) timeline(q Request) timeline {
	t := timeline{columns: r.columns(q), Lanes: []lane{}}
	nameOf, spans := r.namer(), map[identity.Key][]btrecord.Span{}
	var ran []name
	for _, recorded := range r.Recording.Timeline(t.frames(), t.Count*fineness) {
		name := nameOf(recorded.Program, recorded.Node)
		ran = append(ran, name)
		spans[name.Key] = append(spans[name.Key], recorded.Spans...)
	}
	// The actions of the tree that is shown come first, in its order.
	actions := r.actionsAt(q.Tick)
	names := slices.DeleteFunc(slices.Clone(actions), func(a name) bool {
		return spans[a.Key] == nil && len(actions) > fewActions && a.Key != q.Node
	})
	listed := map[identity.Key]bool{}
	for _, name := range append(names, ran...) {
		if !listed[name.Key] {
			listed[name.Key] = true
			t.Lanes = append(t.Lanes, lane{name, t.cells(spans[name.Key])})
		}
	}
	return t
}

func (r Run) actionsAt(tick int64) (actions []name) {
	tree := r.treeAt(tick)
	for i, name := range r.names(tree) {
		if tree.Places[i].Node.IsAction() {
			actions = append(actions, name)
		}
	}
	return actions
}

func (c columns) cells(spans []btrecord.Span) string {
	cells := bytes.Repeat([]byte{idleCell}, len(c.Ticks))
	slices.SortStableFunc(spans, func(a, b btrecord.Span) int { return cmp.Compare(a.From, b.From) }) // they may be from several trees
	for _, span := range spans {
		last := c.of(span.To - 1)
		for i := c.of(span.From); i <= last; i++ {
			cells[i] = started(cells[i])
		}
		cells[last] = ended(cells[last], span)
	}
	return string(cells)
}

func started(cell byte) byte {
	switch {
	case cell == idleCell:
		return runningCell
	case strings.IndexByte(endings, cell) >= 0:
		return byte(unicode.ToUpper(rune(cell)))
	}
	return cell
}

// ended returns the letter of a running cell once a span is over.
func ended(cell byte, span btrecord.Span) byte {
	gravest := strings.IndexByte(strings.ToUpper(endings), cell)
	for i, count := range [...]int32{span.Skipped, span.Succeeded, span.Halted, span.Failed, span.Aborted} {
		if count > 0 {
			gravest = max(gravest, i)
		}
	}
	switch {
	case gravest < 0:
		return runningCell
	case span.Running > 0:
		return started(endings[gravest])
	}
	return endings[gravest]
}
