package board

import (
	"errors"
	"math"
	"reflect"
	"time"
)

// Millis is a length of time in milliseconds. It is the one kind of number that a
// time.Duration converts to, since it is the one whose unit is known.
type Millis float64

var (
	durationType = typeOf(reflect.TypeFor[time.Duration]())
	millisType   = typeOf(reflect.TypeFor[Millis]())

	errNoUnit = errors.New("a length of time needs its unit, as in 1.5s or 200ms")
	errIsTime = errors.New("it is a length of time, and no plain number; in a script, divide it by a unit such as '1s'")
)

// OfDuration returns the Value of a time.Duration.
func OfDuration(d time.Duration) Value { return Value{ref: durationType, bits: uint64(d)} }

// Duration returns v if it is a time.Duration.
func (v Value) Duration() (time.Duration, bool) { return time.Duration(v.bits), v.ref == durationType }

// acrossUnits converts between a time.Duration and another number. Only zero needs no unit.
func (t *goType) acrossUnits(v Value) (Value, error) {
	f, _ := v.Number()
	switch {
	case f == 0:
		return Value{ref: t}, nil
	case t == millisType:
		return Value{ref: t, bits: math.Float64bits(f / float64(time.Millisecond))}, nil
	case t == durationType:
		return Value{}, errNoUnit
	}
	return Value{}, errIsTime
}

// timeFromText reads text such as "1.5s" as a time.Duration or as Millis.
func (t *goType) timeFromText(text string) (Value, error) {
	if n, ok := parseNumber(text); ok {
		return t.fromNumber(n)
	}
	d, err := time.ParseDuration(text)
	switch {
	case err != nil && t == millisType:
		return t.parseScalar(text)
	case err != nil || t == durationType:
		return OfDuration(d), err
	}
	return t.acrossUnits(OfDuration(d))
}
