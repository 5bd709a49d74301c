package script

import (
	"fmt"
	"math"
	"reflect"

	"github.com/bough/bough/internal/board"
)

// writer is a compiled assignment, less its right side.
type writer struct {
	*reference
	op    symbol
	opAt  position
	enums map[string]int
	// computes says that an operator makes the value, so a float entry may round it.
	computes bool
}

func (c *compiler) assignment(n assignment) code {
	c.assignments++
	target := c.bind(n.target)
	right := c.compile(n.value)
	w := &writer{target, n.op, n.at, c.Enums, right.computed || compounds[n.op] != end}
	plain, value := right.asPlain(), right.asValue()
	return code{value: func(s slots) (board.Value, error) {
		if plain != nil {
			if f, ok := plain(s); ok && w.poke(s[w.slot], f) {
				return s[w.slot].Load(), nil
			}
		}
		v, err := value(s)
		if err != nil {
			return v, err
		}
		return w.write(s[w.slot], v)
	}}
}

// poke is the quick path, for a number that replaces one of its own type.
func (w *writer) poke(entry *board.Entry, result float64) bool {
	old, ok := entry.Peek()
	if op := compounds[w.op]; op != end {
		result = calculate(op, old, result)
	}
	return ok && isSmall(result) && entry.Poke(result)
}

func (w *writer) write(entry *board.Entry, v board.Value) (board.Value, error) {
	if f, ok := v.Plain(); ok && w.poke(entry, f) {
		return entry.Load(), nil
	}
	if w.op == assign && !entry.Exists() {
		return v, w.at.errorf("%s does not exist yet; create it with :=", quote(w.name))
	}
	stored, err := entry.Update(func(old board.Value, declared reflect.Type) (board.Value, error) {
		return w.assigned(old, v, declared)
	})
	if err != nil {
		return v, w.opAt.errorf("cannot assign to %s: %w", quote(w.name), err)
	}
	return stored, nil
}

// assigned returns what "old op v" stores. A typed entry converts it itself.
func (w *writer) assigned(old, v board.Value, declared reflect.Type) (_ board.Value, err error) {
	rounds := w.computes && declared != nil && (declared.Kind() == reflect.Float64 || declared.Kind() == reflect.Float32)
	if op := compounds[w.op]; op != end {
		if !old.IsSet() {
			return v, fmt.Errorf("%s needs a value to start from; set one with :=", w.op)
		}
		if v, err = apply(op, old, v); err != nil {
			return v, err
		}
	}
	_, isTime := v.Duration()
	switch {
	case declared == nil:
		return keepType(old, v, w.enums)
	case rounds && v.Kind() == board.Int && !isTime:
		f, _ := v.Number()
		return board.OfFloat(f), nil
	case v.Kind() == board.String && old.Kind() != board.String:
		if n, ok := w.enums[v.String()]; ok {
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
	_, wasTime := old.Duration()
	switch {
	case wasTime:
		return v.As(old)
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
		if n, ok := numberIn(v, old, enums); ok {
			return keepType(old, n, enums)
		}
		return v, fmt.Errorf("it holds a number, and %s is not one", v.Brief())
	case old.Kind() == board.String && v.Kind() != board.String:
		return v, fmt.Errorf("it holds a string, and %s is not one", v.Brief())
	}
	return v.As(old)
}
