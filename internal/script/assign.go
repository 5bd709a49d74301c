package script

import (
	"fmt"
	"math"

	"github.com/bough/bough/internal/board"
)

// writer is a compiled assignment, less its right side.
type writer struct {
	*reference
	op    symbol
	opAt  position
	enums map[string]int
}

func (c *compiler) assignment(n assignment) code {
	c.assignments++
	w := &writer{c.bind(n.target), n.op, n.at, c.Enums}
	right := c.compile(n.value)
	if f, ok := right.constant.Number(); right.computed() || ok && math.Abs(f) < exactBelow {
		return code{value: w.ofNumber(right)}
	}
	value := right.asValue()
	return code{value: func(s slots) (board.Value, error) {
		v, err := value(s)
		if err != nil {
			return v, err
		}
		return w.write(s[w.slot], v)
	}}
}

// ofNumber is the quick path, for a number that replaces one of its own type.
func (w *writer) ofNumber(right code) valueFn {
	number, constant, op := right.asNumber(w.op, w.opAt), right.constant, compounds[w.op]
	return func(s slots) (board.Value, error) {
		f, err := number(s)
		if err != nil {
			return board.Value{}, err
		}
		entry, result := s[w.slot], f
		old, ok := entry.Peek()
		if op != end {
			result = calculate(op, old, f)
		}
		switch {
		case ok && entry.Poke(result):
			return entry.Load(), nil
		case constant.IsSet():
			return w.write(entry, constant)
		}
		return w.write(entry, board.OfFloat(f))
	}
}

func (w *writer) write(entry *board.Entry, v board.Value) (board.Value, error) {
	if w.op == assign && !entry.Exists() {
		return v, w.at.errorf("%s does not exist yet; create it with :=", quote(w.name))
	}
	stored, err := entry.Update(func(old board.Value, typed bool) (board.Value, error) {
		return assigned(w.op, old, v, typed, w.enums)
	})
	if err != nil {
		return v, w.opAt.errorf("cannot assign to %s: %w", quote(w.name), err)
	}
	return stored, nil
}

// assigned returns what "old op v" stores. A typed entry converts it itself.
func assigned(op symbol, old, v board.Value, typed bool, enums map[string]int) (_ board.Value, err error) {
	if compounds[op] != end {
		if !old.IsSet() {
			return v, fmt.Errorf("%s needs a value to start from; set one with :=", op)
		}
		if v, err = apply(compounds[op], old, v); err != nil {
			return v, err
		}
	}
	if !typed {
		return keepType(old, v, enums)
	}
	if v.Kind() == board.String && old.Kind() != board.String {
		if n, ok := enums[v.String()]; ok {
			return board.OfInt(int64(n)), nil
		}
	}
	return v, nil
}

// keepType gives v the type of the value that it replaces. An integer widens
// to a float64 when it must, and a literal has no type to keep.
func keepType(old, v board.Value, enums map[string]int) (board.Value, error) {
	_, wasNumber := old.Number()
	f, isNumber := v.Number()
	switch {
	case wasNumber && isNumber:
		if f != math.Trunc(f) || old.Kind() == board.Float && v.Kind() == board.Float {
			return v.Resolve(), nil
		}
		if kept, err := v.Resolve().As(old); err == nil {
			return kept, nil
		}
		return v.Resolve(), nil
	case !old.IsSet() || old.IsLiteral():
		return v.Resolve(), nil
	case wasNumber:
		if f, ok := numberIn(v, old, enums); ok {
			return keepType(old, board.OfFloat(f), enums)
		}
		return v, fmt.Errorf("it holds a number, and %s is not one", v.Brief())
	case old.Kind() == board.String && v.Kind() != board.String:
		return v, fmt.Errorf("it holds a string, and %s is not one", v.Brief())
	}
	return v.As(old)
}
