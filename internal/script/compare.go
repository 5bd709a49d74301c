package script

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/bough/bough/internal/board"
)

// comparison compiles a < b <= c, which stops at the first pair that is false.
func (c *compiler) comparison(n chain) code {
	first, rest := c.operands(n)
	start, steps, enums := first.asValue(), valueSteps(n.links, rest), c.Enums
	general := func(s slots) (bool, error) {
		left, err := start(s)
		if err != nil {
			return false, err
		}
		for _, step := range steps {
			right, err := step.operand(s)
			if err != nil {
				return false, err
			}
			if ok, err := compare(step.op, left, right, enums); !ok {
				return false, step.at.wrap(err)
			}
			left = right
		}
		return true, nil
	}
	if len(rest) > 1 {
		return code{test: general}
	}
	return code{test: quickComparison(n.links[0].op, first, rest[0], general)}
}

// quickComparison returns a faster equal of general for the commonest shapes.
func quickComparison(op symbol, left, right code, general testFn) testFn {
	limit, isNumber := right.constant.Number()
	word, isText := right.constant.Text()
	switch {
	case left.entry != nil && isText && (op == equal || op == notEqual):
		slot := left.entry.slot
		return func(s slots) (bool, error) {
			v := s[slot].Load()
			if text, ok := v.Text(); ok && !v.IsLiteral() {
				return (text == word) == (op == equal), nil
			}
			return general(s)
		}
	case left.entry != nil && isNumber && math.Abs(limit) < exactBelow:
		slot := left.entry.slot
		return func(s slots) (bool, error) {
			if f, ok := s[slot].Peek(); ok {
				return holds(op, f, limit), nil
			}
			return general(s)
		}
	case left.entry != nil && right.entry != nil:
		a, b := left.entry.slot, right.entry.slot
		return func(s slots) (bool, error) {
			x, xOK := s[a].Peek()
			y, yOK := s[b].Peek()
			if xOK && yOK && math.Abs(x) < exactBelow {
				return holds(op, x, y), nil
			}
			return general(s)
		}
	case left.computed() && right.numeric():
		a, b := left.asNumber(op, 0), right.asNumber(op, 0)
		return func(s slots) (bool, error) {
			x, err := a(s)
			if err != nil {
				return false, err
			}
			y, err := b(s)
			return holds(op, x, y), err
		}
	}
	return general
}

func holds(op symbol, a, b float64) bool {
	switch op {
	case less:
		return a < b
	case greater:
		return a > b
	case lessOrEqual:
		return a <= b
	case greaterOrEqual:
		return a >= b
	}
	return board.Near(a, b) == (op == equal)
}

func compare(op symbol, a, b board.Value, enums map[string]int) (bool, error) {
	x, xOK := a.Number()
	y, yOK := b.Number()
	switch {
	case xOK && yOK:
		if x == y && math.Abs(x) >= exactBelow {
			return holds(op, float64(orderLarge(a, b)), 0), nil
		}
	case xOK:
		y, yOK = numberIn(b, a, enums)
	case yOK:
		x, xOK = numberIn(a, b, enums)
	}
	switch {
	case xOK && yOK:
		return holds(op, x, y), nil
	case a.Kind() == board.String && b.Kind() == board.String:
		return holds(op, float64(strings.Compare(textOf(a), textOf(b))), 0), nil
	}
	return false, fmt.Errorf("cannot compare %s with %s", a.Brief(), b.Brief())
}

// orderLarge orders two numbers that round to the same float64, as two IDs or
// timestamps may. They have one sign, so their bits order them.
func orderLarge(a, b board.Value) int {
	if a.Resolve().Kind() != board.Int || b.Resolve().Kind() != board.Int {
		return 0
	}
	x, _ := bitsOf(equal, a)
	y, _ := bitsOf(equal, b)
	return cmp.Compare(uint64(x), uint64(y))
}

// numberIn reads a string that meets the number model. It may name an enum,
// spell a number or a bool, or be text of the model's type, such as '1.5s'.
func numberIn(v, model board.Value, enums map[string]int) (float64, bool) {
	text, ok := v.Text()
	if !ok {
		return 0, false
	}
	if n, ok := enums[text]; ok {
		return float64(n), true
	}
	if f, ok := board.Literal(text).Number(); ok {
		return f, true
	}
	if b, ok := board.ParseBool(text); ok || model.IsLiteral() {
		return oneIf(b), ok
	}
	v, _ = v.As(model)
	return v.Number()
}
