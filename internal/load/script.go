package load

// Script is what a scripted stand-in returns, and how far the leaves that share it
// have come. It has Ticks or Runs, as a scenario's leaf does; R is one call's result.
type Script[R any] struct {
	Ticks, Runs [][]R

	tick, call int // the latest call, for Ticks
	starts     int // how many runs have begun
}

// Cursor is how far one leaf is in its present run. The zero Cursor is before the first.
type Cursor struct{ run, step int }

// Next returns the result of a leaf's next call, in a tick that counts from 1.
func (s *Script[R]) Next(leaf *Cursor, tick int, starting bool) R {
	if len(s.Runs) > 0 {
		return s.nextInRun(leaf, starting)
	}
	if s.tick == tick {
		s.call++
	} else {
		s.tick, s.call = tick, 0
	}
	return Nth(Nth(s.Ticks, tick-1), s.call)
}

func (s *Script[R]) nextInRun(leaf *Cursor, starting bool) R {
	if starting {
		*leaf = Cursor{run: s.starts}
		s.starts++
	} else {
		leaf.step++
	}
	return Nth(Nth(s.Runs, leaf.run), leaf.step)
}

// Nth returns an item of a script's list, whose last item repeats.
func Nth[T any](list []T, i int) T { return list[min(i, len(list)-1)] }
