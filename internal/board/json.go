package board

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
)

// WithNumbers replaces each json.Number in a decoded value, in place, by an int64
// or a uint64 if it fits one, and else a float64. It refuses to round a whole number.
func WithNumbers(value any) (any, error) {
	err := replaceNumbers(reflect.ValueOf(&value).Elem(), exactNumber)
	return value, err
}

// UnmarshalJSON is json.Unmarshal, but a whole number too large for a float64 comes
// into an interface as an int64 or a uint64, or is an error.
func UnmarshalJSON(data []byte, target any) error {
	if !json.Valid(data) {
		return json.Unmarshal(data, target) // for its message
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(target); err != nil {
		return err
	}
	return replaceNumbers(reflect.ValueOf(target), floatIfSmall)
}

func exactNumber(text json.Number) (Value, error) {
	n, ok := parseNumber(string(text))
	if !ok {
		return n, fmt.Errorf("the number %s is out of range", OfString(string(text)).Brief())
	}
	return n, nil
}

func floatIfSmall(text json.Number) (Value, error) {
	n, err := exactNumber(text)
	if f, ok := n.Plain(); ok {
		return OfFloat(f), nil
	}
	return n, err
}

// replaceNumbers visits all that package json can have filled in. The value must be
// addressable, or a pointer, slice or map.
func replaceNumbers(value reflect.Value, read func(json.Number) (Value, error)) error {
	switch value.Kind() {
	case reflect.Interface:
		text, isNumber := value.Interface().(json.Number)
		if !isNumber {
			return replaceNumbers(value.Elem(), read)
		}
		n, err := read(text)
		if err == nil && value.CanSet() && value.NumMethod() == 0 {
			value.Set(reflect.ValueOf(n.Any()))
		}
		return err
	case reflect.Pointer:
		return replaceNumbers(value.Elem(), read)
	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			if err := replaceNumbers(value.Index(i), read); err != nil {
				return err
			}
		}
	case reflect.Struct:
		return replaceInFields(value, read)
	case reflect.Map:
		for key, item := range value.Seq2() {
			own := reflect.New(item.Type()).Elem()
			own.Set(item)
			if err := replaceNumbers(own, read); err != nil {
				return err
			}
			value.SetMapIndex(key, own)
		}
	}
	return nil
}

func replaceInFields(value reflect.Value, read func(json.Number) (Value, error)) error {
	if reflect.PointerTo(value.Type()).Implements(reflect.TypeFor[json.Unmarshaler]()) || typeOf(value.Type()).ownText {
		return nil // the type filled itself in
	}
	for field, member := range value.Fields() {
		embedded := field.Anonymous && field.Type.Kind() == reflect.Struct
		if !field.IsExported() && !embedded || field.Tag.Get("json") == "-" {
			continue
		}
		if err := replaceNumbers(member, read); err != nil {
			return err
		}
	}
	return nil
}
