package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/plain"
)

// printActions prints a row for each action. Those that share a label are told apart by their paths.
func printActions(w io.Writer, totals []btrecord.Total, followsTrace bool) {
	if len(totals) == 0 {
		return
	}
	if followsTrace {
		fmt.Fprintln(w)
	}
	twins := map[string][]*bough.NodeInfo{}
	for _, t := range totals {
		twins[t.Node.Label()] = append(twins[t.Node.Label()], t.Node)
	}
	rows := [][]string{{"action", "runs", "failures", "halts", "total", "longest", "from tick"}}
	for _, t := range totals {
		name := shortPath(t.Node, twins[t.Node.Label()])
		rows = append(rows, []string{
			plain.Text(name), fmt.Sprint(t.Runs), fmt.Sprint(t.Failures), fmt.Sprint(t.Halts),
			durationText(t.Time), durationText(t.Longest), fmt.Sprint(t.LongestTick),
		})
	}
	printColumns(w, rows)
}

// shortPath leaves out of a node's path what it shares with the first and last of its twins, and so with all.
func shortPath(n *bough.NodeInfo, twins []*bough.NodeInfo) string {
	above := n.Parent
	for above != nil && !(above.Contains(twins[0]) && above.Contains(twins[len(twins)-1])) {
		above = above.Parent
	}
	if above == nil {
		return n.Path()
	}
	return strings.TrimPrefix(n.Path(), above.Path()+"/")
}

// printColumns aligns the first column left, and the others right.
func printColumns(w io.Writer, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	for _, row := range rows {
		line := runewidth.FillRight(row[0], widths[0])
		for i, cell := range row[1:] {
			line += runewidth.FillLeft(cell, widths[i+1]+2)
		}
		fmt.Fprintln(w, line)
	}
}
