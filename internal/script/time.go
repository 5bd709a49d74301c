package script

import (
	"fmt"
	"math"
	"time"

	"github.com/bough/bough/internal/board"
)

var toDuration = board.CodecOf[time.Duration]().Decode

func isTime(v board.Value) bool {
	_, ok := v.Duration()
	return ok
}

// bothTimes reads a time.Duration and what meets it: another, text such as '1.5s', or zero.
func bothTimes(a, b board.Value) (x, y time.Duration, err error) {
	if x, err = toDuration(a); err != nil {
		return 0, 0, err
	}
	y, err = toDuration(b)
	return x, y, err
}

// calculateTime is arithmetic in which a or b is a time.Duration. It keeps the unit.
func calculateTime(op symbol, a, b board.Value) (board.Value, error) {
	if op == times && !isTime(a) {
		a, b = b, a
	}
	_, isNumber := b.Number()
	if isNumber && !isTime(b) && (op == times || op == divide) {
		return nanoseconds(op, a, b)
	}
	x, y, err := bothTimes(a, b)
	switch {
	case err != nil:
		return board.Value{}, err
	case op == times:
		return board.Value{}, fmt.Errorf("cannot multiply %v by %v", x, y)
	case op == divide:
		return calculateExactly(op, board.OfInt(int64(x)), board.OfInt(int64(y)))
	}
	return nanoseconds(op, board.OfDuration(x), board.OfDuration(y))
}

// nanoseconds calculates with the numbers in a and b, and returns the result as a time.Duration.
func nanoseconds(op symbol, a, b board.Value) (board.Value, error) {
	result, err := calculateExactly(op, a, b)
	if f, ok := result.Plain(); ok {
		result = board.OfFloat(math.Round(f))
	}
	n, rangeErr := toInt64(result)
	if err != nil || rangeErr != nil {
		return board.Value{}, fmt.Errorf("%s %s %s is out of range for a length of time", a.Brief(), op, b.Brief())
	}
	return board.OfDuration(time.Duration(n)), nil
}
