package msg

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Converter makes what a tree holds into a field's value.
type Converter struct {
	// Now, if set, lets a Time be given as "now".
	Now func() time.Time
}

// Convert returns a value of its own, in which a message has every field.
//
// It takes Go's numbers, maps, slices and structs. Text is read as the field's type: a number
// may be the name of one of its message's constants, and a message or a list is "json:" and
// JSON, or all its values in order with ";" between them. A Duration is also seconds or such
// as "1.5s", and a Time nanoseconds.
func (c Converter) Convert(f Field, value any) (any, error) {
	if value == nil {
		return nil, misfit(f, value)
	}
	if f.Shape == Single && f.Kind.holds(value) {
		return value, nil
	}
	if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer && !v.IsNil() {
		value = v.Elem().Interface()
	}
	switch {
	case f.Shape != Single:
		return c.list(f, value)
	case f.Kind == Nested:
		return c.message(f, value)
	case f.Kind == String:
		return toText(f, value)
	}
	text, isScalar := spell(value)
	if constant, ok := f.constants[text]; ok {
		text, _ = spell(constant)
	}
	converted, ok := parseScalar(f.Kind, strings.TrimSpace(text))
	if !isScalar || !ok {
		return nil, misfit(f, value)
	}
	return converted, nil
}

// holds reports whether a number is fit for a field as it is, which spares most the way through text.
func (k Kind) holds(value any) bool {
	switch number := value.(type) {
	case float64:
		return k == Float64
	case int64:
		unused := 64 - 8*k.size()
		if k.isSigned() {
			return number<<unused>>unused == number
		}
		return Uint8 <= k && k <= Uint32 && uint64(number)>>(8*k.size()) == 0
	}
	return false
}

func misfit(f Field, value any) error {
	wanted := f.Kind.String()
	if f.Kind == Nested {
		wanted = f.Message.Name
	}
	if f.Shape != Single {
		wanted = "list of " + wanted
	}
	return fmt.Errorf("%.60q is no %s", fmt.Sprint(value), wanted)
}

// spell returns a number, a bool or a string as exact text.
func spell(value any) (text string, ok bool) {
	if d, isDuration := value.(time.Duration); isDuration {
		return d.String(), true // as a bare number it would be taken in the field's unit
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), true
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), true
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits()), true
	}
	return "", false
}

func toText(f Field, value any) (any, error) {
	text, ok := spell(value)
	switch {
	case !ok:
		return nil, misfit(f, value)
	case f.MaxText > 0 && len(text) > f.MaxText:
		return nil, fmt.Errorf("the text has %d bytes, and may have %d", len(text), f.MaxText)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return nil, fmt.Errorf("%.60q is not UTF-8, or holds a NUL", text)
	}
	return text, nil
}

func parseScalar(kind Kind, text string) (value any, ok bool) {
	switch kind {
	case Bool:
		yes, err := strconv.ParseBool(text)
		return yes, err == nil
	case Float32, Float64:
		number, err := strconv.ParseFloat(text, 8*kind.size())
		if kind == Float32 {
			number = widen(float32(number))
		}
		return number, err == nil
	}
	digits, base := text, 10
	if whole, fraction, found := strings.Cut(text, "."); found && strings.Trim(fraction, "0") == "" {
		digits = whole
	} else if strings.ContainsAny(text, "xXoObB") {
		base = 0 // but 010 is ten
	}
	if kind.isSigned() {
		number, err := strconv.ParseInt(digits, base, 8*kind.size())
		return number, err == nil
	}
	number, err := strconv.ParseUint(strings.TrimPrefix(digits, "+"), base, 8*kind.size())
	if kind == Uint64 {
		return number, err == nil
	}
	return int64(number), err == nil
}

// widen gives the float64 that is written as the float32 is, so that 0.2 compares equal to 0.2.
func widen(number float32) float64 {
	var buffer [32]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], float64(number), 'e', -1, 32)), 64)
	return wide
}

func (c Converter) list(f Field, value any) (any, error) {
	if text, ok := value.(string); ok {
		return c.fromText(f, text)
	}
	items := reflect.ValueOf(value)
	switch {
	case items.Kind() != reflect.Slice && items.Kind() != reflect.Array:
		return nil, misfit(f, value)
	case f.Shape == Array && items.Len() != f.Length:
		return nil, fmt.Errorf("the list has %d values, and must have %d", items.Len(), f.Length)
	case f.Length > 0 && items.Len() > f.Length:
		return nil, fmt.Errorf("the list has %d values, and may have %d", items.Len(), f.Length)
	}
	list := make([]any, items.Len())
	for i := range list {
		var err error
		if list[i], err = c.Convert(f.element(), items.Index(i).Interface()); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return list, nil
}

func (c Converter) message(f Field, value any) (any, error) {
	if nanoseconds, ok := c.nanoseconds(f, value); ok {
		value = Stamp(nanoseconds)
	}
	if text, ok := value.(string); ok {
		return c.fromText(f, text)
	}
	members, ok := membersOf(value)
	if !ok {
		return nil, misfit(f, value)
	}
	message, known := make(map[string]any, len(f.Message.Fields)), 0
	for _, member := range f.Message.Fields {
		given, isGiven := members[member.Name]
		if !isGiven {
			message[member.Name] = member.initial()
			continue
		}
		converted, err := c.Convert(member, given)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", member.Name, err)
		}
		message[member.Name] = converted
		known++
	}
	if known < len(members) {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if _, err := f.Message.field(name); err != nil {
				return nil, err
			}
		}
	}
	return message, nil
}

// nanoseconds reads the short forms of a Duration and a Time.
func (c Converter) nanoseconds(f Field, value any) (int64, bool) {
	if !f.is(durationType) && !f.is(timeType) {
		return 0, false
	}
	switch value := value.(type) {
	case map[string]any:
		return 0, false
	case time.Duration:
		return int64(value), f.is(durationType)
	case time.Time:
		return value.UnixNano(), f.is(timeType)
	}
	text, _ := spell(value)
	text = strings.TrimSpace(text)
	if f.is(timeType) {
		if text == "now" && c.Now != nil {
			return c.Now().UnixNano(), true
		}
		count, err := strconv.ParseInt(text, 10, 64)
		return count, err == nil
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return int64(math.Round(seconds * 1e9)), math.Abs(seconds) <= math.MaxInt32
	}
	d, err := time.ParseDuration(text)
	return int64(d), err == nil
}

// membersOf takes a map with text keys, or a struct, whose field FrameID stands for frame_id.
func membersOf(value any) (members map[string]any, ok bool) {
	if members, ok := value.(map[string]any); ok {
		return members, true
	}
	members = map[string]any{}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		for key, member := range v.Seq2() {
			members[key.String()] = member.Interface()
		}
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for field, member := range v.Fields() {
			if field.IsExported() {
				members[strings.ToLower(wordStart.ReplaceAllString(field.Name, "${1}_$2"))] = member.Interface()
			}
		}
	default:
		return nil, false
	}
	return members, true
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// fromText reads a message or a list.
func (c Converter) fromText(f Field, text string) (any, error) {
	if document, isJSON := strings.CutPrefix(strings.TrimSpace(text), "json:"); isJSON {
		var value any
		decoder := json.NewDecoder(strings.NewReader(document))
		decoder.UseNumber()
		if err := decoder.Decode(&value); err != nil || !json.Valid([]byte(document)) {
			return nil, fmt.Errorf("%.60q is not valid JSON", document)
		}
		return c.Convert(f, value)
	}
	var parts flatText
	if strings.TrimSpace(text) != "" {
		parts.rest = strings.Split(text, ";")
	}
	given := len(parts.rest)
	value := parts.take(f)
	if parts.sequences > 1 {
		return nil, fmt.Errorf(`%w: write "json:" and JSON, since ";" cannot tell where a list ends`, misfit(f, text))
	}
	if parts.lacking || len(parts.rest) > 0 || given == 0 && f.Shape == Single || isSameText(value, text) {
		return nil, fmt.Errorf(`%w: write "json:" and JSON, or all its values in order with ";" between them`, misfit(f, text))
	}
	return c.Convert(f, value)
}

// isSameText reports whether splitting text has led nowhere, as for a Duration that is none.
func isSameText(value any, text string) bool {
	part, ok := value.(string)
	return ok && part == strings.TrimSpace(text)
}

// flatText hands out the parts of "1;2;3" to fields, in their order.
type flatText struct {
	rest      []string
	lacking   bool
	sequences int
}

func (t *flatText) take(f Field) any {
	switch {
	case f.Shape != Single:
		if f.Shape == Sequence {
			t.sequences++
		}
		list := []any{}
		for len(t.rest) > 0 && (f.Shape == Sequence || len(list) < f.Length) {
			before := len(t.rest)
			list = append(list, t.take(f.element()))
			if len(t.rest) == before {
				break // messages with no fields
			}
		}
		return list
	case f.Kind == Nested && !f.is(timeType) && !f.is(durationType):
		message := map[string]any{}
		for _, member := range f.Message.Fields {
			message[member.Name] = t.take(member)
		}
		return message
	case len(t.rest) == 0:
		t.lacking = true
		return nil
	}
	part := t.rest[0]
	t.rest = t.rest[1:]
	return strings.TrimSpace(part)
}
