package tracetext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/calls"
)

const (
	// maxMarks is the most that a cell shows; the middle of a longer one is left out.
	maxMarks = 5
	// maxHalts is how many halts of one tick are explained.
	maxHalts = 8
)

// column is a tick, or a stretch of ticks that went alike.
type column struct {
	first, last int64
	cells       []cell // in the order of their nodes
	status      byte
	notes       []string
	widest      int // of the cells
}

// cell is what happened to a node in a tick.
type cell struct {
	node  int
	marks string
	runs  bool // the node is left running
}

var statusMarks = [...]byte{0: '!', bough.Success: 'S', bough.Failure: 'F', bough.Running: 'R', bough.Skipped: 'K'}

func mark(call calls.Call) byte {
	switch {
	case call.Kind == bough.Halt:
		return 'X'
	case call.Kind == bough.Bypass:
		return strings.ToLower(string(statusMarks[call.Status]))[0]
	case call.Kind == bough.Start && call.Status == bough.Running:
		return '>'
	}
	return statusMarks[call.Status]
}

func newColumn(trace *bough.Trace, made []calls.Call) *column {
	c := &column{first: trace.Tick, last: trace.Tick, status: statusMarks[trace.Status]}
	marked := make([]cell, 0, len(made))
	halts := 0
	for _, call := range made {
		if !call.OfLeaf() && call.Kind != bough.Bypass {
			continue
		}
		marked = append(marked, cell{call.Node.Index, string([]byte{mark(call)}), call.Status == bough.Running})
		if call.Kind == bough.Halt {
			halts++
			if halts <= maxHalts {
				c.notes = append(c.notes, plain.Text(trace.Why(call.Event).Text))
			}
		}
	}
	if halts > maxHalts {
		c.notes = append(c.notes, fmt.Sprintf("and %d more halted", halts-maxHalts))
	}
	c.cells = joinByNode(marked)
	for _, joined := range c.cells {
		c.widest = max(c.widest, len(joined.marks))
	}
	return c
}

// joinByNode turns a cell for each call into a cell for each node, in place.
func joinByNode(marked []cell) []cell {
	slices.SortStableFunc(marked, func(a, b cell) int { return a.node - b.node })
	cells := marked[:0]
	for _, next := range marked {
		if len(cells) == 0 || cells[len(cells)-1].node != next.node {
			cells = append(cells, next)
			continue
		}
		last := &cells[len(cells)-1]
		if len(last.marks) == maxMarks {
			last.marks = last.marks[:maxMarks-2] + "~"
		}
		last.marks += next.marks
		last.runs = next.runs
	}
	return cells
}

// cellOf returns what happened to a node, if anything did.
func (c *column) cellOf(n *bough.NodeInfo) (cell, bool) {
	i, found := slices.BinarySearchFunc(c.cells, n.Index, func(c cell, node int) int { return c.node - node })
	if !found {
		return cell{}, false
	}
	return c.cells[i], true
}

func (c *column) heading() string {
	if c.first == c.last {
		return strconv.FormatInt(c.first, 10)
	}
	return fmt.Sprintf("%d-%d", c.first, c.last)
}

// width includes the gap after the column.
func (c *column) width() int { return max(c.widest+1, len(c.heading())+1, 4) }

// split returns a column for each tick of a stretch that is too short to be worth one.
func (c *column) split() []*column {
	if c.last-c.first >= 4 {
		return []*column{c}
	}
	var columns []*column
	for tick := c.first; tick <= c.last; tick++ {
		single := *c
		single.first, single.last = tick, tick
		columns = append(columns, &single)
	}
	return columns
}
