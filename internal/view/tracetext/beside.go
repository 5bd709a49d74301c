package tracetext

import (
	"bufio"
	"io"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
)

// Pane is the table of a short run, held to be set beside another.
type Pane struct {
	title string
	table *Table
	lines []line
	notes []string
}

// NewPane returns an empty pane.
func NewPane(title string, style Style) *Pane {
	p := &Pane{title: plain.Text(title), table: NewTable(io.Discard, style)}
	p.lines = []line{{p.title, screen.StringWidth(p.title)}}
	p.table.emit = func(block []line, notes []string) {
		p.lines = append(append(p.lines, block...), line{})
		for _, note := range notes {
			p.notes = append(p.notes, p.title+", "+note)
		}
	}
	return p
}

// Add takes the next tick, as [Table.Add] does.
func (p *Pane) Add(trace *bough.Trace) error { return p.table.Add(trace) }

func (p *Pane) width() (width int) {
	for _, l := range p.lines {
		width = max(width, l.width)
	}
	return width
}

// SideBySide writes two panes, then the reasons for their halts and a legend.
// If the screen is too narrow, the right one goes below.
func SideBySide(w io.Writer, left, right *Pane) error {
	var used [128]bool
	for _, p := range []*Pane{left, right} {
		p.table.settle()
		p.table.endBlock()
		for mark := range used {
			used[mark] = used[mark] || p.table.grid != nil && p.table.grid.used[mark]
		}
	}
	out, style := bufio.NewWriter(w), left.table.style
	for _, l := range arrange(left, right, style.width()) {
		out.WriteString(l.text + "\n")
	}
	writeNotes(out, append(left.notes, right.notes...))
	out.WriteString(legend(used, style.Color) + "\n")
	return out.Flush()
}

func arrange(left, right *Pane, width int) []line {
	at := left.width() + 6
	if at+right.width() > width {
		return append(left.lines, right.lines...)
	}
	lines := make([]line, max(len(left.lines), len(right.lines)))
	copy(lines, left.lines)
	for i, l := range right.lines {
		if l.width > 0 {
			lines[i].join(l, at)
		}
	}
	return lines
}
