package board

import "math"

// Near reports whether two numbers are equal to within float32's epsilon, the
// tolerance of the Switch nodes and of == in scripts.
func Near(a, b float64) bool { return a == b || math.Abs(a-b) <= 0x1p-23 }

// Alike is the equality of the Switch nodes: a and b have the same text, or
// stand for the same number. An enum's name stands for its number, and a bool
// for 1 or 0. An unset value is like nothing.
func Alike(a, b Value, enums map[string]int) bool {
	if !a.IsSet() || !b.IsSet() {
		return false
	}
	if a.Kind() == String && b.Kind() == String && a.text == b.text {
		return true
	}
	if a.ref == durationType || b.ref == durationType {
		x, xErr := durationType.convert(a)
		y, yErr := durationType.convert(b)
		return xErr == nil && yErr == nil && x == y
	}
	x, xOK := standsFor(a, enums)
	y, yOK := standsFor(b, enums)
	if xOK && yOK {
		return sameNumber(x, y) || Near(asPrinted(a, x), asPrinted(b, y))
	}
	return (a.hasName() || b.hasName()) && a.String() == b.String()
}

// standsFor returns the number that v is, spells or names.
func standsFor(v Value, enums map[string]int) (Value, bool) {
	if _, ok := v.Number(); ok {
		return v.Resolve(), true
	}
	if v.Kind() != String {
		return Value{}, false
	}
	if n, ok := enums[v.text]; ok {
		return OfInt(int64(n)), true
	}
	return parseNumber(v.text)
}

// sameNumber compares integers exactly, which a float64 cannot past 2^53.
func sameNumber(x, y Value) bool {
	f, _ := x.Number()
	g, _ := y.Number()
	return Near(f, g) && (math.Abs(f) < ExactBelow || OrderLarge(x, y) == 0)
}

// asPrinted returns n, the number of v, as BehaviorTree.CPP compares it: it
// turns a float into text with six decimals first. Large numbers give NaN,
// since sameNumber has the last word on them.
func asPrinted(v, n Value) float64 {
	f, _ := n.Number()
	switch {
	case math.Abs(f) >= ExactBelow:
		return math.NaN()
	case v.Kind() == Float:
		return math.Round(f*1e6) / 1e6
	}
	return f
}

// hasName reports whether v's text says more than its number: true, 1.5s, red.
func (v Value) hasName() bool {
	t := v.scalar()
	return t == nil || t.kind == Bool || t.ownText
}
