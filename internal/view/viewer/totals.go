package viewer

import "github.com/bough/bough/internal/analysis/identity"

// total is a row of the table of actions.
type total struct {
	name
	Runs        int64  `json:"runs"`
	Failures    int64  `json:"failures"`
	Halts       int64  `json:"halts"`
	Time        millis `json:"time"`
	Longest     millis `json:"longest"`
	LongestTick int64  `json:"longestTick"`
}

// totals has one row for an action, however many of the run's trees it is in.
func (r Run) totals() (rows []total) {
	nameOf, rowOf := r.namer(), map[identity.Key]int{}
	for _, t := range r.Recording.Totals() {
		name := nameOf(t.Program, t.Node)
		if _, known := rowOf[name.Key]; !known {
			rowOf[name.Key] = len(rows)
			rows = append(rows, total{name: name, LongestTick: t.LongestTick})
		}
		row := &rows[rowOf[name.Key]]
		row.Runs += t.Runs
		row.Failures += t.Failures
		row.Halts += t.Halts
		row.Time += lengthOf(t.Time)
		if lengthOf(t.Longest) > row.Longest {
			row.Longest, row.LongestTick = lengthOf(t.Longest), t.LongestTick
		}
	}
	return rows
}
