package btrecord

import (
	"slices"

	"github.com/bough/bough"
)

// Lane is the runs of one action.
type Lane struct {
	// Program is the tree that Node is in. A recording has several if the instance swapped.
	Program *bough.Program
	Node    *bough.NodeInfo
	Spans   []Span // in order
}

// Span is one run of an action, or a summary of several.
type Span struct {
	// Range goes from the frame in which the first run started to past the one in which the last
	// ended. It is cut to the range that was asked for, and at gaps.
	Range
	// These count the runs by how they ended. Aborted is for one that met an error, and Running
	// for one that goes on past the span.
	Succeeded, Failed, Skipped, Halted, Aborted, Running int32
}

// Timeline returns a lane for each action that ran in a range, in the order of the
// trees and of their nodes. Columns is how finely the range will be drawn. Runs
// that begin in one column and are no longer than it share a span, which leaves a lane
// with about two spans a column at most. With a column for each frame, spans are exact.
func (r *Recording) Timeline(within Range, columns int) []Lane {
	within = Range{max(within.From, r.Range().From), min(within.To, r.Range().To)}
	if within.From >= within.To {
		return nil
	}
	blocks := r.blocks[r.blockAt(within.From):]
	columns = min(columns, maxCells/largestTree(blocks))
	t := timeline{grain: (within.To-within.From-1)/int64(max(columns, 1)) + 1, lanes: map[*bough.Program][][]Span{}}
	for len(blocks) > 0 && blocks[0].first < within.To {
		n := 1
		for n < len(blocks) && blocks[n].first < within.To && blocks[n].first == blocks[n-1].end && blocks[n].tree == blocks[0].tree {
			n++
		}
		t.addStretch(blocks[:n], Range{max(within.From, blocks[0].first), min(within.To, blocks[n-1].end)})
		blocks = blocks[n:]
	}
	return t.result()
}

// maxCells bounds nodes times columns, and so a timeline's memory: a huge tree gets fewer columns.
const maxCells = 4_000_000

func largestTree(blocks []*block) (size int) {
	for _, b := range blocks {
		size = max(size, b.tree.size)
	}
	return size
}

type timeline struct {
	grain    int64 // frames in a column
	programs []*bough.Program
	lanes    map[*bough.Program][][]Span // by node
}

// laneSpan is a span with the index of its node.
type laneSpan struct {
	node int32
	Span
}

// blur is how many columns wide a block may be and still be drawn from its summary.
const blur = 4

// addStretch adds the runs in blocks that have one tree and no gap.
func (t *timeline) addStretch(blocks []*block, within Range) {
	program := blocks[0].tree.program()
	if t.lanes[program] == nil {
		t.programs, t.lanes[program] = append(t.programs, program), make([][]Span, len(program.Nodes()))
	}
	lanes := t.lanes[program]
	add := func(node int32, s Span) {
		s.From = max(s.From, within.From)
		lanes[node] = extend(lanes[node], s, t.grain)
	}
	for _, b := range blocks {
		if t.grain == 1 || b.end-b.first > t.grain*blur || b.first < within.From || b.end > within.To {
			b.runs(within, add)
			continue
		}
		for _, s := range b.summarised() {
			add(s.node, s.Span)
		}
	}
	var c cursor
	c.seek(blocks[len(blocks)-1], within.To)
	for i, n := range c.nodes {
		if n.Running && program.Nodes()[i].Node.IsAction() {
			add(int32(i), Span{Range: Range{n.Started, within.To}, Running: 1})
		}
	}
}

func (t *timeline) result() (lanes []Lane) {
	for _, program := range t.programs {
		for i, spans := range t.lanes[program] {
			if len(spans) > 0 {
				lanes = append(lanes, Lane{program, program.Nodes()[i], spans})
			}
		}
	}
	return lanes
}

// extend adds s to a lane: to its last span, if s is short and begins in the same column.
func extend(lane []Span, s Span, grain int64) []Span {
	if len(lane) == 0 || s.To-s.From > grain || s.From/grain != lane[len(lane)-1].From/grain {
		return append(lane, s)
	}
	lane[len(lane)-1].absorb(s)
	return lane
}

func (s *Span) absorb(next Span) {
	s.To = next.To
	s.Succeeded += next.Succeeded
	s.Failed += next.Failed
	s.Skipped += next.Skipped
	s.Halted += next.Halted
	s.Aborted += next.Aborted
	s.Running += next.Running
}

// runs reports each run of an action that ends both in the block and within a range.
func (b *block) runs(within Range, report func(node int32, s Span)) {
	program := b.tree.program()
	nodes := program.Nodes()
	var c cursor
	c.seek(b, within.From)
	started := make([]int64, len(c.nodes))
	for i, n := range c.nodes {
		started[i] = n.Started
	}
	var events []bough.Event // of actions only
	for fresh := true; c.next < min(b.end, within.To); fresh = false {
		c.step()
		if fresh || c.flags&hasEvents != 0 {
			events = slices.DeleteFunc(append(events[:0], c.events...), func(e bough.Event) bool {
				return e.Kind == bough.Resume || e.Kind == bough.Bypass || !nodes[e.Node].Node.IsAction()
			})
		}
		atFault := c.atFault(program)
		for _, e := range events {
			if e.Kind == bough.Halt && nodes[e.Node] == atFault {
				e.Kind = bough.Abort
			}
			if e.Kind != bough.Start {
				report(e.Node, runEndedBy(e, Range{started[e.Node], c.next}))
			}
			started[e.Node] = c.next - 1
		}
	}
}

func runEndedBy(e bough.Event, frames Range) Span {
	s := Span{Range: frames}
	switch {
	case e.Kind == bough.Halt:
		s.Halted = 1
	case e.Status == bough.Success:
		s.Succeeded = 1
	case e.Status == bough.Failure:
		s.Failed = 1
	case e.Status == bough.Skipped:
		s.Skipped = 1
	default:
		s.Aborted = 1
	}
	return s
}

// summarised returns at most two spans for each action: the run that it
// brought into the block, and all its other runs that end there.
func (b *block) summarised() []laneSpan {
	b.summarise.Do(func() {
		merged := make([]int, b.tree.size) // for each node, its span's position plus one
		b.runs(Range{b.first, b.end}, func(node int32, s Span) {
			if at := merged[node]; at > 0 {
				b.summary[at-1].absorb(s)
				return
			}
			b.summary = append(b.summary, laneSpan{node, s})
			if s.From >= b.first {
				merged[node] = len(b.summary)
			}
		})
	})
	return b.summary
}
