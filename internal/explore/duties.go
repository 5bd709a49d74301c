package explore

import (
	"slices"

	"github.com/bough/bough/internal/explore/fair"
	"github.com/bough/bough/internal/explore/stepping"
)

// duties notes what a move puts off and what it fulfils, of all that must happen in the end:
// an action ends, a halted one returns, a timer expires, and what an until awaits comes true.
type duties struct {
	fair.Label
	// kept is false if no property looks at endless runs.
	kept bool
}

// A duty's number is its owner's, times dutyKinds, plus one of these.
const (
	toEnd = iota
	toReturn
	toExpire
	toComeTrue
	// toBreak is put off by every tick until a property is broken. It has no owner.
	toBreak
	dutyKinds
)

func (d *duties) clear() { d.Label = fair.Label{PutsOff: d.PutsOff[:0], Fulfils: d.Fulfils[:0]} }

func (d *duties) note(kind, owner int, fulfilled bool) {
	switch {
	case !d.kept:
	case fulfilled:
		d.Fulfils = append(d.Fulfils, owner*dutyKinds+kind)
	default:
		d.PutsOff = append(d.PutsOff, owner*dutyKinds+kind)
	}
}

func (d *duties) runsOn(l *leaf) {
	if !l.endless {
		d.note(toEnd, l.node.Index, false)
	}
}

func (d *duties) ends(l *leaf)                    { d.note(toEnd, l.node.Index, true) }
func (d *duties) stopping(l *leaf, returned bool) { d.note(toReturn, l.node.Index, returned) }
func (d *duties) timer(id int, over bool)         { d.note(toExpire, id, over) }

func (d *duties) appendKey(key []byte) []byte {
	key = stepping.Append(key, stepping.Flag(d.Tick), len(d.PutsOff))
	return stepping.Append(stepping.Append(key, d.PutsOff...), d.Fulfils...)
}

func (d *duties) label() fair.Label {
	return fair.Label{PutsOff: slices.Clone(d.PutsOff), Fulfils: slices.Clone(d.Fulfils), Tick: d.Tick}
}
