// Package tracetext prints the ticks of a run: for people as a table with a row
// for each node and a column for each tick, and for programs as JSON lines.
package tracetext

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/calls"
)

// Writer is a [Table] or a [JSONL].
type Writer interface {
	// Add takes the next tick. It keeps nothing of the trace, so it suits a listener.
	Add(*bough.Trace) error
	// SetEntries gives the blackboard after the next tick, for a trace that has no instance.
	SetEntries(iter.Seq2[string, any])
	// Close ends the output.
	Close() error
}

// Style says how a table is drawn.
type Style struct {
	Color bool
	// Width is that of the screen; zero means 100 columns.
	Width int
	// Loop, unless zero, is the tick from which the run repeats for ever.
	Loop int64
}

func (s Style) width() int { return cmp.Or(s.Width, 100) }

// Table writes ticks in blocks as wide as the screen, each with the reasons for
// its halts. Five or more ticks that go alike share a column. It holds one block at most.
type Table struct {
	out   *bufio.Writer
	style Style
	grid  *grid
	room  int // for columns, beside the labels

	reader  calls.Reader
	events  []bough.Event // of the last tick
	pending *column       // which the next tick may join
	columns []*column
	filled  int // the width of columns

	board  iter.Seq2[string, any]
	ticks  int64
	status bough.Status
	reason string // why the last tick failed

	// emit takes each full block.
	emit func(block []line, notes []string)
}

// NewTable returns a writer of tables.
func NewTable(w io.Writer, style Style) *Table {
	t := &Table{out: bufio.NewWriter(w), style: style}
	t.emit = t.print
	return t
}

// Add takes the next tick. It leaves out what was done between ticks.
func (t *Table) Add(trace *bough.Trace) error {
	if trace.Between {
		return nil
	}
	if t.grid == nil || t.grid.program != trace.Program {
		t.begin(trace.Program)
	}
	t.ticks = trace.Tick
	if trace.Instance() != nil {
		t.board = trace.Instance().Blackboard().All()
	}
	if t.pending != nil && trace.Tick != t.style.Loop && t.status == trace.Status && slices.Equal(t.events, trace.Events) {
		t.pending.last = trace.Tick
		return nil
	}
	t.settle()
	t.events = append(t.events[:0], trace.Events...)
	t.pending, t.status, t.reason = newColumn(trace, t.reader.Read(trace)), trace.Status, whyFailed(trace)
	_, err := t.out.Write(nil) // the error of an earlier write
	return err
}

// SetEntries gives the blackboard after the next tick, for a trace that has no instance.
func (t *Table) SetEntries(entries iter.Seq2[string, any]) { t.board = entries }

func (t *Table) begin(program *bough.Program) {
	t.settle()
	t.endBlock()
	margin := 0
	for _, n := range program.Nodes() {
		margin = max(margin, screen.StringWidth(label(n)))
	}
	t.grid, t.room = newGrid(program, t.style.Color), max(t.style.width()-margin-2, 32)
}

func whyFailed(trace *bough.Trace) string {
	if trace.Status == bough.Failure {
		return ": " + plain.Text(calls.WhyFailed(trace))
	}
	return ""
}

func (t *Table) settle() {
	if t.pending == nil {
		return
	}
	for _, c := range t.pending.split() {
		if t.filled+c.width() > t.room {
			t.endBlock()
		}
		t.columns, t.filled = append(t.columns, c), t.filled+c.width()
	}
	t.pending = nil
}

func (t *Table) endBlock() {
	if len(t.columns) > 0 {
		t.emit(t.grid.block(t.columns, t.style.Loop), notes(t.columns))
	}
	t.columns, t.filled = nil, 0
}

func (t *Table) print(block []line, notes []string) {
	for _, l := range block {
		t.out.WriteString(l.text)
		t.out.WriteString("\n")
	}
	t.out.WriteString("\n")
	writeNotes(t.out, notes)
}

func writeNotes(out *bufio.Writer, notes []string) {
	for _, note := range notes {
		out.WriteString(note + "\n")
	}
	if len(notes) > 0 {
		out.WriteString("\n")
	}
}

// Close writes the last block, the blackboard as it is now, the legend and how the
// run ended. Call it from the goroutine that may read the blackboard.
func (t *Table) Close() error {
	t.settle()
	t.endBlock()
	if t.grid != nil {
		writeNotes(t.out, t.entries())
		fmt.Fprintf(t.out, "%s\n%s\n", legend(t.grid.used, t.style.Color), t.summary())
	}
	return t.out.Flush()
}

func (t *Table) entries() []string {
	var entries []string
	if t.board != nil {
		for name, value := range t.board {
			entries = append(entries, name+"="+screen.Truncate(Value(value), maxLabel, "..."))
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return []string{"blackboard at the end: " + plain.Text(strings.Join(entries, " "))}
}

func (t *Table) summary() string {
	switch {
	case t.status == 0:
		return fmt.Sprintf("Error in tick %d", t.ticks)
	case t.ticks == 1:
		return fmt.Sprintf("%s after 1 tick%s", t.status, t.reason)
	}
	return fmt.Sprintf("%s after %d ticks%s", t.status, t.ticks, t.reason)
}
