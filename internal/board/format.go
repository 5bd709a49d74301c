package board

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Format returns literal text that decodes back to x, or an error if there is
// none, as for a func or a struct with unexported fields.
func Format(x any) (string, error) {
	v := Of(x)
	if !v.IsSet() {
		return "", fmt.Errorf("cannot write a literal: %w", errUnset)
	}
	if t := v.scalar(); t != nil && !t.ownText {
		return t.plainText(v), nil
	}
	x = v.Any()
	if text, ok := marshalText(x); ok {
		return text, nil
	}
	for _, write := range [...]func(any) (string, bool){stringerText, listText, jsonText} {
		if text, ok := write(x); ok && decodesTo(text, x) {
			return text, nil
		}
	}
	return "", fmt.Errorf("cannot write a %T as a literal that reads back the same", x)
}

// marshalText trusts a type that both writes and parses its text.
func marshalText(x any) (string, bool) {
	value := reflect.Indirect(reflect.ValueOf(x))
	if !value.IsValid() || !typeOf(value.Type()).ownText {
		return "", false
	}
	p := reflect.New(value.Type())
	p.Elem().Set(value)
	m, ok := p.Interface().(encoding.TextMarshaler)
	if !ok {
		return "", false
	}
	text, err := m.MarshalText()
	return string(text), err == nil
}

func stringerText(x any) (string, bool) {
	switch x.(type) {
	case fmt.Stringer, error:
		return fmt.Sprint(x), true // which survives a nil receiver
	}
	return "", false
}

func listText(x any) (string, bool) {
	list := reflect.ValueOf(x)
	if !typeOf(list.Type()).isFlatList() || list.Type().Elem().Kind() == reflect.Interface {
		return "", false
	}
	items := make([]string, list.Len())
	for i := range items {
		var err error
		if items[i], err = Format(list.Index(i).Interface()); err != nil {
			return "", false
		}
	}
	return strings.Join(items, ";"), true
}

func jsonText(x any) (string, bool) {
	data, err := json.Marshal(x)
	return jsonPrefix + string(data), err == nil
}

// decodesTo reports whether text reads back as x. JSON keeps neither the Go
// type of a number in an interface nor a time's monotonic reading, so the same
// JSON is enough, provided that JSON sees every field.
func decodesTo(text string, x any) bool {
	t := reflect.TypeOf(x)
	back, err := Convert(Literal(text), t)
	if err != nil {
		return false
	}
	if reflect.DeepEqual(back.Interface(), x) {
		return true
	}
	want, ok := jsonText(x)
	got, _ := jsonText(back.Interface())
	return ok && got == want && !hidesFields(t, map[reflect.Type]bool{})
}

// hidesFields reports whether t has, at any depth, fields that JSON drops
// because they are unexported.
func hidesFields(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || typeOf(t).ownText || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return hidesFields(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() && !field.Anonymous || hidesFields(field.Type, seen) {
				return true
			}
		}
	}
	return false
}

// describe writes x for people: its own text if it has one, else as a literal.
func describe(x any) string {
	for _, write := range [...]func(any) (string, bool){marshalText, stringerText} {
		if text, ok := write(x); ok {
			return text
		}
	}
	if text, err := Format(x); err == nil {
		return strings.TrimPrefix(text, jsonPrefix)
	}
	return fmt.Sprintf("%+v", x)
}

// Brief names v in an error message: text is quoted and cut short, and what
// is not a number, bool or string is named by its type.
func (v Value) Brief() string {
	const most = 40
	switch v.Kind() {
	case Unset:
		return "nothing"
	case Other:
		return fmt.Sprintf("a %T", v.Any())
	case String:
		if cut := fmt.Sprintf("%.*s", most, v.text); cut != v.text {
			return fmt.Sprintf("%q", cut+"…")
		}
		return fmt.Sprintf("%q", v.text)
	}
	return v.String()
}
