package tracetext

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
)

const (
	// smallTree is the most nodes that are all drawn. Of a larger tree, a block
	// has only the leaves that did something, with their ancestors.
	smallTree = 30
	maxIndent = 20
	maxLabel  = 72
)

// The grid is ASCII, since terminals disagree on how wide other symbols are.
var screen = &runewidth.Condition{StrictEmojiNeutral: true}

// line is a row of text with its width on the screen, which colour does not add to.
type line struct {
	text  string
	width int
}

// grid draws columns in blocks.
type grid struct {
	program *bough.Program
	color   bool
	running map[*bough.NodeInfo]bool // as of the last column drawn
	shown   []bool                   // by node, while rows are chosen
	used    [128]bool                // marks, for the legend
}

func newGrid(program *bough.Program, color bool) *grid {
	return &grid{program: program, color: color, running: map[*bough.NodeInfo]bool{}, shown: make([]bool, len(program.Nodes()))}
}

func label(n *bough.NodeInfo) string {
	depth := 0
	for up := n.Parent; up != nil && depth < maxIndent; up = up.Parent {
		depth++
	}
	return strings.Repeat("  ", depth) + screen.Truncate(plain.Text(n.Label()), maxLabel, "...")
}

func (g *grid) rows(columns []*column) []*bough.NodeInfo {
	if len(g.program.Nodes()) <= smallTree {
		return g.program.Nodes()
	}
	nodes := g.program.Nodes()
	var rows []*bough.NodeInfo
	show := func(n *bough.NodeInfo) {
		for ; n != nil && !g.shown[n.Index]; n = n.Parent {
			g.shown[n.Index] = true
			rows = append(rows, n)
		}
	}
	for n := range g.running {
		show(n)
	}
	for _, c := range columns {
		for _, cell := range c.cells {
			show(nodes[cell.node])
		}
	}
	for _, n := range rows {
		g.shown[n.Index] = false
	}
	slices.SortFunc(rows, func(a, b *bough.NodeInfo) int { return a.Index - b.Index })
	return rows
}

// block draws a row for each node and a column for each tick, with the tree's status below.
func (g *grid) block(columns []*column, loop int64) []line {
	rows := g.rows(columns)
	labels, margin := make([]string, len(rows)), len("tick")
	for i, n := range rows {
		labels[i] = label(n)
		margin = max(margin, screen.StringWidth(labels[i]))
	}
	widths := make([]int, len(columns))
	var headings, statuses string
	for i, c := range columns {
		widths[i] = c.width()
		headings += screen.FillRight(c.heading(), widths[i])
		statuses += screen.FillRight(string(c.status), widths[i])
	}
	lines := make([]line, 1, len(rows)+2)
	lines[0] = g.line("tick", margin, "")
	headings = strings.TrimRight(headings, " ")
	lines[0].join(line{headings, len(headings)}, margin+2)
	for i, n := range rows {
		lines = append(lines, g.line(labels[i], margin, g.timeline(n, columns, widths)))
	}
	lines = append(lines, g.line("tree", margin, statuses))
	if loop > 0 && columns[len(columns)-1].last >= loop {
		lines = append(lines, loopLine(columns, loop, margin))
	}
	return lines
}

// loopLine underlines the ticks that repeat for ever.
func loopLine(columns []*column, loop int64, margin int) line {
	var marks string
	for _, c := range columns {
		mark := " "
		if c.last >= loop {
			mark = "^"
		}
		marks += strings.Repeat(mark, c.width())
	}
	marks = marks[:len(marks)-1] + " for ever"
	l := line{"loop", len("loop")}
	l.join(line{marks, len(marks)}, margin+2)
	return l
}

// timeline joins a leaf's marks with dashes while it runs. Other nodes show only what guards answered.
func (g *grid) timeline(n *bough.NodeInfo, columns []*column, widths []int) string {
	var text []byte
	runs := g.running[n]
	for i, c := range columns {
		now, ticked := c.cellOf(n)
		if ticked {
			runs = now.runs
		} else if !runs && len(n.Children) == 0 {
			now.marks = "."
		}
		fill := byte(' ')
		if runs {
			fill = '-'
		}
		text = append(text, now.marks...)
		for range widths[i] - len(now.marks) {
			text = append(text, fill)
		}
	}
	delete(g.running, n)
	if runs {
		g.running[n] = true
		text = text[:len(text)-1]
	}
	return string(text)
}

func (g *grid) line(label string, margin int, marks string) line {
	l := line{label, screen.StringWidth(label)}
	marks = strings.TrimRight(marks, " ")
	if marks == "" {
		return l
	}
	for i := range len(marks) {
		g.used[marks[i]] = true
	}
	l.join(line{paint(marks, g.color), len(marks)}, margin+2)
	return l
}

// join adds another line's text from a given column of the screen on.
func (l *line) join(other line, at int) {
	l.text += strings.Repeat(" ", at-l.width) + other.text
	l.width = at + other.width
}

var colors = map[rune]string{'S': "32", 's': "32", 'F': "31", 'f': "31", '!': "1;31", 'X': "1;35", '>': "1;36", 'R': "36", '-': "36", '.': "2"}

func paint(marks string, color bool) string {
	if !color {
		return marks
	}
	var text strings.Builder
	for _, mark := range marks {
		if code := colors[mark]; code != "" {
			text.WriteString("\x1b[" + code + "m" + string(mark) + "\x1b[0m")
		} else {
			text.WriteRune(mark)
		}
	}
	return text.String()
}

// legend explains the common marks, and those of the rest that were used.
func legend(used [128]bool, color bool) string {
	var parts []string
	for i, entry := range [][2]string{
		{">", "started"}, {"R", "running"}, {"S", "success"}, {"F", "failure"}, {"X", "halted"}, {".", "not ticked"},
		{"K", "skipped"}, {"s", "_successIf"}, {"f", "_failureIf"}, {"k", "_skipIf or _while"}, {"~", "more calls"}, {"!", "error"},
	} {
		if i < 6 || used[entry[0][0]] {
			parts = append(parts, paint(entry[0], color)+" "+entry[1])
		}
	}
	return strings.Join(parts, "   ")
}

func notes(columns []*column) (lines []string) {
	for _, c := range columns {
		for _, note := range c.notes {
			lines = append(lines, "tick "+c.heading()+": "+note)
		}
	}
	return lines
}
