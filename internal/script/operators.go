package script

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/bough/bough/internal/board"
)

var (
	toInt64  = board.CodecOf[int64]().Decode
	toUint64 = board.CodecOf[uint64]().Decode
)

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func ofTruth(b bool) board.Value { return board.OfFloat(oneIf(b)) }

// textTruth judges a condition that is not a number.
func textTruth(v board.Value) (bool, error) {
	text, _ := v.Text()
	if b, ok := board.ParseBool(text); ok {
		return b, nil
	}
	return false, fmt.Errorf("%s is neither true nor false", v.Brief())
}

// choiceTruth is textTruth before a "?", where any string but the empty one is
// true. A literal "false" is no string: its reader decides what it is.
func choiceTruth(v board.Value) (bool, error) {
	text, ok := v.Text()
	if !ok {
		return textTruth(v)
	}
	if b, ok := board.ParseBool(text); ok && v.IsLiteral() {
		return b, nil
	}
	return text != "", nil
}

func numberFor(op symbol, v board.Value) (float64, error) {
	f, ok := v.Number()
	if !ok {
		return 0, fmt.Errorf("%s needs a number, not %s", op, v.Brief())
	}
	return f, nil
}

func calculate(op symbol, a, b float64) float64 {
	switch op {
	case plus:
		return a + b
	case minus:
		return a - b
	case times:
		return a * b
	}
	return a / b
}

// apply is any operator that is neither logic nor a comparison.
func apply(op symbol, a, b board.Value) (board.Value, error) {
	if levels[op] < sumLevel {
		return combineBits(op, a, b)
	}
	_, xOK := a.Number()
	_, yOK := b.Number()
	switch {
	case op != join && (isTime(a) || isTime(b)):
		return calculateTime(op, a, b)
	case op != join && xOK && yOK:
		return calculateExactly(op, a, b)
	case op == join, op == plus && a.Kind() == board.String && b.Kind() == board.String:
		return joinText(a, b)
	case xOK:
		a = b
	}
	_, err := numberFor(op, a)
	return board.Value{}, err
}

func joinText(a, b board.Value) (board.Value, error) {
	if a.Kind() == board.Other || b.Kind() == board.Other {
		return board.Value{}, fmt.Errorf("cannot join %s and %s", a.Brief(), b.Brief())
	}
	x, y := textOf(a), textOf(b)
	if len(x)+len(y) > maxJoined {
		return board.Value{}, fmt.Errorf("the joined string would be longer than %d KiB", maxJoined>>10)
	}
	return board.OfString(x + y), nil
}

// textOf writes numbers as BehaviorTree.CPP does.
func textOf(v board.Value) string {
	if text, ok := v.Text(); ok {
		return text
	}
	f, _ := v.Number()
	switch v.Kind() {
	case board.Float:
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'f', 6, 64), "+")) // inf, not +Inf
	case board.Bool:
		return strconv.Itoa(int(f))
	}
	return v.String()
}

// bitsOf returns a whole number in two's complement.
func bitsOf(op symbol, v board.Value) (int64, error) {
	f, err := numberFor(op, v)
	if err != nil {
		return 0, err
	}
	var n int64
	if f < 0 {
		n, err = toInt64(v)
	} else {
		var u uint64
		u, err = toUint64(v)
		n = int64(u)
	}
	if err != nil {
		return 0, fmt.Errorf("%s needs a whole number of at most 64 bits, not %s", op, v.Brief())
	}
	return n, nil
}

func combineBits(op symbol, a, b board.Value) (board.Value, error) {
	x, err := bitsOf(op, a)
	if err != nil {
		return board.Value{}, err
	}
	y, err := bitsOf(op, b)
	if err != nil {
		return board.Value{}, err
	}
	// The sign is a 65th bit, so that a large uint64 stays positive.
	aNumber, _ := a.Number()
	bNumber, _ := b.Number()
	aNegative, bNegative := aNumber < 0, bNumber < 0
	switch op {
	case bitAnd:
		return ofBits(x&y, aNegative && bNegative), nil
	case bitOr:
		return ofBits(x|y, aNegative || bNegative), nil
	}
	return ofBits(x^y, aNegative != bNegative), nil
}

func ofBits(bits int64, negative bool) board.Value {
	if negative {
		return ofInteger(bits)
	}
	v, _ := ofWhole(board.Whole{Size: uint64(bits)})
	return v
}

// flipBits is ~, which alone among the bit operators drops a fraction.
func flipBits(v board.Value) (board.Value, error) {
	if f, ok := v.Number(); ok && f != math.Trunc(f) {
		v = board.OfFloat(math.Trunc(f))
	}
	n, err := bitsOf(complement, v)
	return ofInteger(^n), err
}
