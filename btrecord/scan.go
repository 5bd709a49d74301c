package btrecord

import (
	"iter"
	"time"

	"github.com/bough/bough"
)

// Glance is the part of a [Frame] that is quick to read in a series.
type Glance struct {
	Index, Tick int64
	Time        time.Time
	Program     *bough.Program
	// Events is good until the next frame is read. Do not change it.
	Events []bough.Event
	// AtFault is as in a [Frame].
	AtFault *bough.NodeInfo
}

// Scan reads the frames of a range in order. It takes far less time for each than [Recording.Frame].
func (r *Recording) Scan(within Range) iter.Seq[Glance] {
	return func(yield func(Glance) bool) {
		var c cursor
		for _, b := range r.blocks[r.blockAt(within.From):] {
			if b.first >= within.To {
				return
			}
			c.seek(b, within.From)
			program := b.tree.program()
			for c.next < min(b.end, within.To) {
				c.step()
				if !yield(Glance{c.next - 1, c.tick, time.Unix(c.seconds, c.nanos).UTC(), program, c.events, c.atFault(program)}) {
					return
				}
			}
		}
	}
}
