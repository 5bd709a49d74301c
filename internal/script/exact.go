package script

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/bough/bough/internal/board"
)

// ofWhole returns a float64, as all operators do, unless that could lose digits.
func ofWhole(w board.Whole) (board.Value, bool) {
	v, fits := w.Value()
	if f, ok := v.Plain(); ok && fits {
		return board.OfFloat(f), true
	}
	return v, fits
}

func ofInteger(n int64) board.Value {
	whole, _ := board.OfInt(n).Whole()
	v, _ := ofWhole(whole)
	return v
}

func isInteger(v board.Value) bool { return v.Resolve().Kind() == board.Int }

// calculateExactly is arithmetic in float64, except where that would round a whole number.
func calculateExactly(op symbol, a, b board.Value) (board.Value, error) {
	x, _ := a.Number()
	y, _ := b.Number()
	rounded := calculate(op, x, y)
	hasLarge := !isSmall(x) || !isSmall(y)
	hasLargeInteger := !isSmall(x) && isInteger(a) || !isSmall(y) && isInteger(b)
	switch {
	case !hasLarge && isSmall(rounded), math.IsNaN(rounded), math.IsInf(rounded, 0):
		return board.OfFloat(rounded), nil
	case hasLarge && !hasLargeInteger:
		return board.OfFloat(rounded), nil // such as 1e30, which never was exact
	}
	if whole, ok := calculateWhole(op, a, b); ok {
		if v, fits := ofWhole(whole); fits {
			return v, nil
		}
	}
	if !isSmall(rounded) && (hasLargeInteger || isInteger(a) && isInteger(b)) {
		return board.Value{}, fmt.Errorf("%s %s %s would lose digits: it is no whole number of at most 64 bits", a.Brief(), op, b.Brief())
	}
	return board.OfFloat(rounded), nil
}

// calculateWhole reports false unless both operands and the result are whole, within 64 bits.
func calculateWhole(op symbol, a, b board.Value) (board.Whole, bool) {
	x, xOK := a.Whole()
	y, yOK := b.Whole()
	if !xOK || !yOK {
		return x, false
	}
	switch op {
	case plus:
		return add(x, y)
	case minus:
		return add(x, board.Whole{Negative: !y.Negative, Size: y.Size})
	case times:
		high, low := bits.Mul64(x.Size, y.Size)
		return board.Whole{Negative: x.Negative != y.Negative, Size: low}, high == 0
	}
	if y.Size == 0 {
		return x, false
	}
	return board.Whole{Negative: x.Negative != y.Negative, Size: x.Size / y.Size}, x.Size%y.Size == 0
}

func add(x, y board.Whole) (board.Whole, bool) {
	switch {
	case x.Negative == y.Negative:
		sum, carry := bits.Add64(x.Size, y.Size, 0)
		return board.Whole{Negative: x.Negative, Size: sum}, carry == 0
	case x.Size >= y.Size:
		return board.Whole{Negative: x.Negative, Size: x.Size - y.Size}, true
	}
	return board.Whole{Negative: y.Negative, Size: y.Size - x.Size}, true
}

func negate(v board.Value) (board.Value, error) {
	if _, err := numberFor(minus, v); err != nil {
		return v, err
	}
	return apply(times, v, board.OfInt(-1))
}
