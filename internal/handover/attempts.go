package handover

// Attempts remembers which actions began in this tick or the last. If one of them
// is about to begin again while its rival runs, then its branch gave way at once last
// time. Halting the rival for it again would starve that, so it is asked first.
//
// Actions are numbered from 0. Each word has a bit for 32 of them in this tick, and above those, in the last.
type Attempts []int64

const perWord = 32

// WordsFor returns the length that Attempts needs for that many actions.
func WordsFor(actions int) int { return (actions + perWord - 1) / perWord }

func bit(action int) int64 { return 1 << (uint(action) % perWord) }

// Add notes that an action begins.
func (a Attempts) Add(action int) { a[uint(action)/perWord] |= bit(action) }

// InThisTick reports whether an action has begun since Age was last called.
func (a Attempts) InThisTick(action int) bool { return a[uint(action)/perWord]&bit(action) != 0 }

// Recent reports whether an action began in this tick or the last.
func (a Attempts) Recent(action int) bool {
	return a[uint(action)/perWord]&(bit(action)|bit(action)<<perWord) != 0
}

// Forget drops the attempts of the actions from first up to end.
func (a Attempts) Forget(first, end int) {
	for action := first; action < end; action++ {
		a[uint(action)/perWord] &^= bit(action) | bit(action)<<perWord
	}
}

// AgeSome begins another tick for the actions from first up to end.
func (a Attempts) AgeSome(first, end int) {
	for action := first; action < end; action++ {
		began := a.InThisTick(action)
		a.Forget(action, action+1)
		if began {
			a[uint(action)/perWord] |= bit(action) << perWord
		}
	}
}

// Age begins another tick, and reports whether any attempt is still remembered.
func (a Attempts) Age() bool {
	var left int64
	for i := range a {
		a[i] <<= perWord
		left |= a[i]
	}
	return left != 0
}
