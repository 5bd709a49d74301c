package script

import (
	"fmt"
	"math"

	"github.com/bough/bough/internal/board"
)

func (c *compiler) assignment(n assignment) code {
	c.assignments++
	target := c.bind(n.target)
	value, op, at, enums := c.compile(n.value).asValue(), n.op, n.at, c.Enums
	return code{value: func(s slots) (board.Value, error) {
		entry := s[target.slot]
		if op == assign && !entry.Exists() {
			return board.Value{}, target.at.errorf("%s does not exist yet; create it with :=", quote(target.name))
		}
		v, err := value(s)
		if err != nil {
			return v, err
		}
		v, err = entry.Update(func(old board.Value, typed bool) (board.Value, error) {
			return assigned(op, old, v, typed, enums)
		})
		if err != nil {
			return v, at.errorf("cannot assign to %s: %w", quote(target.name), err)
		}
		return v, nil
	}}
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
		if old.Kind() != board.Float && f != math.Trunc(f) {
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
