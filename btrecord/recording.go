package btrecord

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// Recording is a series of frames, with their trees. It never changes, and any
// number of goroutines may use it.
type Recording struct {
	blocks    []*block
	truncated bool
}

// Frame is one tick, or what was done between two, and how it left things.
type Frame struct {
	Index int64
	Time  time.Time // by the instance's clock, in UTC
	// Trace has the tree, the tick's number, status and events, and a Why that works.
	// Its errors keep only their text. It has no instance, so do not call its Time.
	Trace *bough.Trace
	// AtFault is the node that met Trace.Err and ended by it, or nil. If it was running, its event is a Halt.
	AtFault *bough.NodeInfo
	// Nodes has an item for each of Trace.Program.Nodes().
	Nodes []NodeState
	// Blackboard has the root entries that are set, and those just unset, by name.
	Blackboard []Entry
	// Globals has those of the blackboard that was given to [bough.WithGlobals].
	Globals []Entry
	// SubTrees has the subtrees' own entries, in the order of their nodes and then by name.
	SubTrees []Entry
}

// Entry is a blackboard entry after a frame.
type Entry struct {
	Name string
	// SubTree is the node whose own entry it is, or nil. [bough.NodeInfo.Entry] gives
	// the subtree and the name that a port's key means.
	SubTree *bough.NodeInfo
	// Value is a bool, int64, uint64, float32, float64, string, time.Duration or
	// [Description]. It is nil if the entry was unset in this frame.
	Value any
	// Changed says that the frame before had another value, Before, which is nil for none.
	Changed bool
	Before  any
}

// Text returns the value as a person would write it, and "" if there is none.
func (e Entry) Text() string { return board.Of(e.Value).String() }

// Range is the frames from index From up to, and not including, index To.
type Range struct{ From, To int64 }

// Range returns the indexes from the first frame to past the last. It is the zero
// Range if there are no frames.
func (r *Recording) Range() Range {
	if len(r.blocks) == 0 {
		return Range{}
	}
	return Range{r.blocks[0].first, r.blocks[len(r.blocks)-1].end}
}

// Gaps returns the frames that are missing inside the recording's range, because a
// [Writer] could not keep up.
func (r *Recording) Gaps() (gaps []Range) {
	for i := 1; i < len(r.blocks); i++ {
		if gap := (Range{r.blocks[i-1].end, r.blocks[i].first}); gap.From < gap.To {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// Dropped counts the frames that are missing: those before the first, and those in gaps.
func (r *Recording) Dropped() int64 {
	dropped := r.Range().From
	for _, gap := range r.Gaps() {
		dropped += gap.To - gap.From
	}
	return dropped
}

// Truncated reports whether the recording is from a file that was not closed: its
// program crashed, or still runs.
func (r *Recording) Truncated() bool { return r.truncated }

// blockAt returns the position of the first block that ends after index.
func (r *Recording) blockAt(index int64) int {
	return sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].end > index })
}

// Frame returns the frame at index. If that is missing it returns the next one, else
// the last. It returns nil only if there are no frames.
func (r *Recording) Frame(index int64) *Frame {
	if len(r.blocks) == 0 {
		return nil
	}
	index = min(index, r.Range().To-1)
	b := r.blocks[r.blockAt(index)]
	var c cursor
	c.seek(b, max(index, b.first)+1)
	return c.frame(b)
}

// Frames reads the frames of a range in order, far quicker than [Recording.Frame] reads
// each. A frame's events and nodes are good until the next is read.
func (r *Recording) Frames(within Range) iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		var c cursor
		for _, b := range r.blocks[r.blockAt(within.From):] {
			if b.first >= within.To {
				return
			}
			c.seek(b, within.From)
			for c.next < min(b.end, within.To) {
				c.step()
				c.settle(0)
				if !yield(c.frame(b)) {
					return
				}
			}
		}
	}
}

// frame returns the frame that the cursor has just read from a block.
func (c *cursor) frame(b *block) *Frame {
	f := &Frame{
		Index:   c.next - 1,
		Time:    time.Unix(c.seconds, c.nanos).UTC(),
		Trace:   c.trace(b.tree.program()),
		AtFault: c.atFault(b.tree.program()),
		Nodes:   c.nodes,
	}
	c.listEntries(f)
	return f
}

// IndexOfTick returns the index of the first frame whose Trace.Tick is at least tick,
// or the end of the recording's range if there is none.
func (r *Recording) IndexOfTick(tick int64) int64 {
	i := slices.IndexFunc(r.blocks, func(b *block) bool { return b.lastTick >= tick })
	if i < 0 {
		return r.Range().To
	}
	var c cursor
	c.open(r.blocks[i])
	c.step()
	for c.tick < tick {
		c.step()
	}
	return c.next - 1
}

func (c *cursor) trace(p *bough.Program) *bough.Trace {
	t := &bough.Trace{Program: p, Tick: c.tick, Between: c.flags&isBetween != 0, Status: c.status(), Events: c.events}
	if c.flags&hasError != 0 {
		t.Err = errors.New(string(c.failure))
	}
	for _, reason := range c.reasons {
		t.Reasons = append(t.Reasons, bough.Reason{Event: reason.event, Err: errors.New(string(reason.text))})
	}
	return t
}

// listEntries gives a frame the entries that are set after it, and those that it unset.
func (c *cursor) listEntries(f *Frame) {
	before := map[int][]byte{}
	for _, change := range slices.Backward(c.changes) {
		before[change.entry] = change.before
	}
	for i, stored := range c.entries {
		e := Entry{Name: stored.name, Value: valueOf(stored.value)}
		if old, written := before[i]; written && !bytes.Equal(old, stored.value) {
			e.Before = valueOf(old)
			e.Changed = e.Before != nil || e.Value != nil
		}
		switch {
		case e.Value == nil && !e.Changed:
		case stored.owner == rootOwner:
			f.Blackboard = append(f.Blackboard, e)
		case stored.owner == globalOwner:
			f.Globals = append(f.Globals, e)
		default:
			e.SubTree = f.Trace.Program.Nodes()[stored.owner-firstNodeOwner]
			f.SubTrees = append(f.SubTrees, e)
		}
	}
	byName := func(a, b Entry) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(f.Blackboard, byName)
	slices.SortFunc(f.Globals, byName)
	slices.SortFunc(f.SubTrees, func(a, b Entry) int { return cmp.Or(a.SubTree.Index-b.SubTree.Index, byName(a, b)) })
}
