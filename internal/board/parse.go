package board

import (
	"encoding"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
)

const jsonPrefix = "json:"

var (
	errNotNumber = errors.New("it is not a number")
	errNotBool   = errors.New("it is neither true nor false")
	errNoText    = errors.New(`the type has no UnmarshalText method; write "json:" and its JSON`)
)

func isJSON(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), jsonPrefix) }

// fromText converts a string or a literal.
func (t *goType) fromText(v Value) (Value, error) {
	if t.kind == String && !t.ownText {
		return Value{ref: t, text: v.text}, nil
	}
	if v.scalar().spells != nil && t.layout != noNumber && !t.ownText {
		return t.fromSpelt(v.Resolve(), v.text)
	}
	text := strings.TrimSpace(v.text)
	switch {
	case isJSON(text):
		return t.fromJSON([]byte(text[len(jsonPrefix):]))
	case t == durationType, t == millisType:
		return t.timeFromText(text)
	case t.ownText:
		p := reflect.New(t.typ)
		err := p.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
		return Of(p.Elem().Interface()), err
	case t.kind != Other:
		return t.parseScalar(text)
	case t.isFlatList():
		items := splitList(v.text)
		return t.listOf(len(items), func(i int) Value { return Literal(items[i]) })
	case t.typ.Kind() == reflect.Pointer:
		return t.pointerTo(v)
	}
	return Value{}, errNoText
}

func (t *goType) parseScalar(text string) (Value, error) {
	if n, ok := parseNumber(text); ok {
		return t.fromSpelt(n, text)
	}
	if b, ok := ParseBool(text); ok {
		return t.fromNumber(OfBool(b))
	}
	if t.kind == Bool {
		return Value{}, errNotBool
	}
	// What is left is Inf, NaN, or a whole number of more than 64 bits.
	f, err := strconv.ParseFloat(text, 64)
	switch {
	case err == nil && t.kind == Float:
		return t.fromSpelt(OfFloat(f), text)
	case isDecimal(trimSign(text)):
		return Value{}, errRange
	}
	return Value{}, errNotNumber
}

// fromSpelt converts the number n, which was read from text.
func (t *goType) fromSpelt(n Value, text string) (Value, error) {
	f, _ := n.Number()
	switch {
	case t.kind == Float && t.size == 64 && t != millisType && losesDigits(text, f):
		return Value{}, errInexact
	case t.kind == Float:
		return t.fromNumber(OfFloat(f))
	case n.Kind() == Float && math.Abs(f) >= ExactBelow:
		exact, err := wholeIn(text)
		if err != nil {
			return Value{}, err
		}
		return t.fromNumber(exact)
	}
	return t.fromNumber(n)
}

func (t *goType) fromJSON(data []byte) (Value, error) {
	if t == durationType || t == float64Type {
		// Package json would take a number for nanoseconds, or round it.
		text := strings.TrimSpace(string(data))
		if isDecimal(trimSign(text)) {
			return t.fromText(OfString(text))
		}
	}
	p := reflect.New(t.typ)
	err := UnmarshalJSON(data, p.Interface())
	return Of(p.Elem().Interface()), err
}

// splitList splits "1;2;3". A last semicolon starts no item.
func splitList(text string) []string {
	items := strings.Split(text, ";")
	if last := len(items) - 1; strings.TrimSpace(items[last]) == "" {
		return items[:last]
	}
	return items
}

// ParseBool reads the word true or false, in any letter case.
func ParseBool(text string) (b, ok bool) {
	text = strings.TrimSpace(text)
	b = strings.EqualFold(text, "true")
	return b, b || strings.EqualFold(text, "false")
}

// parseNumber reads a finite decimal number or a 0x integer, and never rounds a whole
// number. It checks the shape first, because strconv's errors allocate and most text is no number.
func parseNumber(text string) (Value, bool) {
	text = strings.TrimSpace(text)
	body := trimSign(text)
	digits, base := body, 10
	if len(body) > 2 && strings.EqualFold(body[:2], "0x") && strings.Trim(body[2:], "0123456789abcdefABCDEF") == "" {
		digits, base = body[2:], 16
	} else if !isDecimal(body) {
		return Value{}, false
	}
	if base == 16 || skipDigits(digits) == "" {
		n, err := strconv.ParseUint(digits, base, 64)
		switch negative := text[0] == '-'; {
		case err != nil:
		case negative && n <= 1<<63:
			return OfInt(int64(-n)), true
		case !negative && n < 1<<63:
			return OfInt(int64(n)), true
		case !negative:
			return Value{ref: uint64Type, bits: n}, true
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	return OfFloat(f), err == nil && !losesDigits(text, f)
}

// isDecimal reports whether s has the shape of 12, 1.5, .5 or 1e-3.
func isDecimal(s string) bool {
	fraction := strings.TrimPrefix(skipDigits(s), ".")
	rest := skipDigits(fraction)
	if mantissa := s[:len(s)-len(rest)]; mantissa == "" || mantissa == "." {
		return false
	}
	if rest == "" {
		return true
	}
	exponent := trimSign(rest[1:])
	return (rest[0] == 'e' || rest[0] == 'E') && exponent != "" && skipDigits(exponent) == ""
}

func trimSign(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

func skipDigits(s string) string {
	for s != "" && '0' <= s[0] && s[0] <= '9' {
		s = s[1:]
	}
	return s
}
