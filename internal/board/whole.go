package board

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// ExactBelow is the size from which a float64 cannot hold every whole number.
const ExactBelow = 1 << 53

// Whole is a whole number of at most 64 bits and a sign, so it holds any int64 or uint64.
type Whole struct {
	Negative bool
	Size     uint64
}

// Whole returns a number that is whole, whatever its type.
func (v Value) Whole() (Whole, bool) {
	f, isNumber := v.Number()
	switch {
	case !isNumber:
		return Whole{}, false
	case v.ref.layout == floating:
		return Whole{f < 0, uint64(math.Abs(f))}, f == math.Trunc(f) && math.Abs(f) < 1<<64
	case f < 0:
		return Whole{true, -v.bits}, true
	}
	return Whole{false, v.bits}, true
}

// Value returns an int64, or else a uint64, or false if w fits neither.
func (w Whole) Value() (Value, bool) {
	switch {
	case w.Negative:
		return OfInt(int64(-w.Size)), w.Size <= 1<<63
	case w.Size < 1<<63:
		return OfInt(int64(w.Size)), true
	}
	return Value{ref: uint64Type, bits: w.Size}, true
}

// OrderLarge orders two numbers that round to the same large float64, as two IDs or
// timestamps may.
func OrderLarge(a, b Value) int {
	x, xOK := a.Whole()
	y, yOK := b.Whole()
	var order int
	switch {
	case xOK && yOK:
		order = cmp.Compare(x.Size, y.Size)
	case xOK: // so b is 2^64
		order = -1
	case yOK:
		order = 1
	}
	if x.Negative {
		return -order
	}
	return order
}

// losesDigits reports whether text is a whole number in digits alone, and f, the
// float64 nearest to it, is neither that number nor written that way.
func losesDigits(text string, f float64) bool {
	digits := strings.TrimLeft(trimSign(strings.TrimSpace(text)), "0")
	if math.Abs(f) < ExactBelow || skipDigits(digits) != "" {
		return false
	}
	return digits != strconv.FormatFloat(math.Abs(f), 'f', -1, 64) && digits != strconv.FormatFloat(math.Abs(f), 'f', 0, 64)
}

// wholeIn returns the number that text such as "1.7e18" spells, which its float64 may not be.
func wholeIn(text string) (Value, error) {
	exact, ok := new(big.Rat).SetString(strings.TrimSpace(text))
	if !ok || !exact.IsInt() {
		return Value{}, errFraction
	}
	size := new(big.Int).Abs(exact.Num())
	v, fits := Whole{exact.Sign() < 0, size.Uint64()}.Value()
	if !fits || !size.IsUint64() {
		return Value{}, errRange
	}
	return v, nil
}
