package viewer

import (
	"sort"
	"time"

	"github.com/bough/bough/btrecord"
)

const (
	maxColumns = 2000
	maxCount   = 1 << 48 // so that ticks times columns fits
)

// columns cuts a window of ticks into equal parts, by their number or their time.
type columns struct {
	// Count is how many the window is wide. The run may end before the last.
	Count int `json:"columns"`
	// Ticks has the last tick by the end of each column.
	Ticks []int64 `json:"ticks"`
	// Times are those of the first and last columns, if they go by time.
	Times []millis `json:"times"`
	// Gaps are the stretches of columns, each without its end, in which frames were dropped.
	Gaps [][2]int `json:"gaps"`

	// starts has the index of each column's first frame, and at its end that of the frame
	// after. An empty column has the same as the next.
	starts []int64
}

func (r Run) columns(q Request) columns {
	_, last := r.ticks()
	from, count := min(max(q.From, 1), last+1), min(max(q.Count, 1), maxCount)
	within := btrecord.Range{From: r.Recording.IndexOfTick(from), To: r.Recording.IndexOfTick(from + count)}
	c := columns{Count: min(max(q.Columns, 1), maxColumns), Ticks: []int64{}}
	if q.ByTime && within.From < within.To {
		c.cutByTime(r.Recording, within)
	} else {
		c.cutByTick(r.Recording, within, from, count, last)
	}
	for len(c.starts) <= len(c.Ticks) {
		c.starts = append(c.starts, within.To)
	}
	c.Gaps = orEmpty(c.gaps(r.Recording))
	return c
}

func (c *columns) cutByTick(recording *btrecord.Recording, within btrecord.Range, from, count, last int64) {
	n := min(int64(c.Count), count)
	c.Count = int(n)
	firstTick := func(column int) int64 { return from + (int64(column)*count+n-1)/n }
	for i := 0; i < c.Count && firstTick(i) <= last; i++ {
		c.Ticks = append(c.Ticks, min(firstTick(i+1)-1, last))
	}
	next := from
	for f := range recording.Scan(within) {
		for f.Tick >= next && len(c.starts) < len(c.Ticks) {
			c.starts = append(c.starts, f.Index)
			next = firstTick(len(c.starts))
		}
	}
}

func (c *columns) cutByTime(recording *btrecord.Recording, within btrecord.Range) {
	begin := recording.Frame(within.From).Time
	length := recording.Frame(within.To - 1).Time.Sub(begin)
	if length < time.Microsecond {
		length = time.Second
	}
	c.Times = []millis{timeOf(begin), timeOf(begin.Add(length))}
	tick := int64(0)
	for f := range recording.Scan(within) {
		share := min(float64(f.Time.Sub(begin))/float64(length), 1)
		for len(c.starts) <= int(share*float64(c.Count-1)) {
			c.starts, c.Ticks = append(c.starts, f.Index), append(c.Ticks, tick)
		}
		tick = f.Tick
		c.Ticks[len(c.Ticks)-1] = tick
	}
}

// frames returns those of all the columns.
func (c columns) frames() btrecord.Range {
	return btrecord.Range{From: c.starts[0], To: c.starts[len(c.starts)-1]}
}

// of returns the column of a frame: -1 before the first, and their number after the last.
func (c columns) of(index int64) int {
	return sort.Search(len(c.starts), func(i int) bool { return c.starts[i] > index }) - 1
}

func (c columns) gaps(recording *btrecord.Recording) (gaps [][2]int) {
	for _, gap := range recording.Gaps() {
		before, after := c.of(gap.From-1), c.of(gap.To)
		if before+1 < after {
			gaps = append(gaps, [2]int{before + 1, after})
		} else if before >= 0 && after < len(c.Ticks) { // it is narrower than a column
			gaps = append(gaps, [2]int{after, after + 1})
		}
	}
	return gaps
}
