package script

import (
	"cmp"
	"fmt"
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
	limit, isNumber := right.constant.Plain()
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
	case left.entry != nil && isNumber:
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
			if xOK && yOK {
				return holds(op, x, y), nil
			}
			return general(s)
		}
	}
	a, b := left.asPlain(), right.asPlain()
	if a == nil || b == nil {
		return general
	}
	return func(s slots) (bool, error) {
		x, xOK := a(s)
		y, yOK := b(s)
		if xOK && yOK {
			return holds(op, x, y), nil
		}
		return general(s)
	}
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
	if isTime(a) || isTime(b) {
		x, y, err := bothTimes(a, b)
		return err == nil && holds(op, float64(cmp.Compare(x, y)), 0), err
	}
	x, y := a, b
	_, xOK := a.Number()
	_, yOK := b.Number()
	switch {
	case xOK && !yOK:
		y, yOK = numberIn(b, a, enums)
	case yOK && !xOK:
		x, xOK = numberIn(a, b, enums)
	}
	switch {
	case xOK && yOK:
		return compareNumbers(op, x, y), nil
	case a.Kind() == board.String && b.Kind() == board.String:
		return holds(op, float64(strings.Compare(textOf(a), textOf(b))), 0), nil
	}
	return false, fmt.Errorf("cannot compare %s with %s", a.Brief(), b.Brief())
}

func compareNumbers(op symbol, a, b board.Value) bool {
	x, _ := a.Number()
	y, _ := b.Number()
	if x == y && !isSmall(x) {
		return holds(op, float64(board.OrderLarge(a, b)), 0)
	}
	return holds(op, x, y)
}

// numberIn reads a string that meets the number model. It may name an enum,
// spell a number or a bool, or be text of the model's type.
func numberIn(v, model board.Value, enums map[string]int) (board.Value, bool) {
	text, ok := v.Text()
	if !ok {
		return v, false
	}
	if n, ok := enums[text]; ok {
		return ofInteger(int64(n)), true
	}
	spelt := board.Literal(text).Resolve()
	if f, ok := spelt.Plain(); ok {
		return board.OfFloat(f), true
	}
	if !spelt.IsLiteral() {
		return spelt, true
	}
	if b, ok := board.ParseBool(text); ok || model.IsLiteral() {
		return ofTruth(b), ok
	}
	v, err := v.As(model)
	return v, err == nil
}
