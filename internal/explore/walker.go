package explore

import "slices"

// walker goes every way through one tick, depth first.
type walker struct {
	m *machine
	// seen holds the mid-tick states that were followed. It may be kept from earlier
	// walks, since all that comes after those states has been visited.
	seen  *set
	stack []int
	buf   []byte
	// linked, unless nil, is told of each move that is followed within the tick.
	linked func(from, to int)
}

// turn says what a walk does after a move.
type turn uint8

const (
	follow turn = iota
	prune
	stop
)

func (w *walker) size() int { return w.seen.size() + 8*cap(w.stack) }

// walk calls visit after each move, with the number in seen of the state before it
// (-1 for start) and, if the move ended the tick, how. It reports false if stopped.
func (w *walker) walk(start []byte, visit func(from int, end *ending) turn) bool {
	w.stack = append(w.stack[:0], -1)
	for len(w.stack) > 0 {
		rest := len(w.stack) - 1
		from, state := w.stack[rest], start
		w.stack = w.stack[:rest]
		if from >= 0 {
			state = w.seen.at(from)
		}
		for more := true; more; more = w.m.choices.next() {
			end := w.m.move(state)
			switch turn := visit(from, end); {
			case turn == stop:
				w.m.choices.reset()
				return false
			case turn == follow && end == nil:
				w.follow(from)
			}
		}
		slices.Reverse(w.stack[rest:]) // the first choice is followed first
	}
	return true
}

func (w *walker) follow(from int) {
	w.buf = w.m.save(w.buf[:0])
	to, added := w.seen.add(w.buf)
	if added {
		w.stack = append(w.stack, to)
	}
	if w.linked != nil {
		w.linked(from, to)
	}
}
