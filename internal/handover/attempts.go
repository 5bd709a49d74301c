package handover

// Attempts remembers in which tick each action last began. If an action that began in
// the last tick is about to begin again while its rival runs, then its branch gave way
// at once. Halting the rival for it again would starve that, so it is asked first.
//
// Actions are numbered from 0.
type Attempts []Beat

// Beat numbers a tick. It is small, to keep instances small, and so has to wrap around.
// Zero is long ago.
type Beat uint8

// FirstBeat is where counting begins: late enough that zero is not the tick before.
const FirstBeat Beat = 3

// Follows reports whether b is the same tick as earlier, or the next.
func (b Beat) Follows(earlier Beat) bool { return b-earlier <= 1 }

// Wrap is called once the count has wrapped around to zero, before it goes on from
// [FirstBeat]. It keeps the attempts of the last tick, and forgets the rest.
func (a Attempts) Wrap() {
	for i, beat := range a {
		a[i] = 0
		if beat+1 == 0 {
			a[i] = FirstBeat - 1
		}
	}
}
