package portable

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
)

// Decode sets an addressable zero value from what Encode made. A field that the
// data lacks stays zero; one that the type lacks is an error.
func (c Codec) Decode(data json.RawMessage, value reflect.Value) error {
	if string(data) == "null" {
		return nil
	}
	if text, ok := asText(value); ok {
		return decodeAs(data, func(s string) error { return text.UnmarshalText([]byte(s)) })
	}
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return decodeAs(data, func(b bool) error { value.SetBool(b); return nil })
	case value.CanInt():
		n, err := strconv.ParseInt(string(data), 10, value.Type().Bits())
		value.SetInt(n)
		return err
	case value.CanUint():
		n, err := strconv.ParseUint(string(data), 10, value.Type().Bits())
		value.SetUint(n)
		return err
	case value.CanFloat():
		text := string(data)
		if unquoted, err := strconv.Unquote(text); err == nil {
			text = unquoted
		}
		f, err := strconv.ParseFloat(text, 64)
		value.SetFloat(f)
		return err
	case kind == reflect.String && data[0] == '{':
		return decodeAs(data, func(s struct{ Bytes []byte }) error { value.SetString(string(s.Bytes)); return nil })
	case kind == reflect.String:
		return decodeAs(data, func(s string) error { value.SetString(s); return nil })
	case kind == reflect.Struct:
		return decodeAs(data, func(fields map[string]json.RawMessage) error { return c.decodeStruct(fields, value) })
	case kind == reflect.Slice, kind == reflect.Array:
		return decodeAs(data, func(items []json.RawMessage) error { return c.decodeList(items, value) })
	case kind == reflect.Map:
		return decodeAs(data, func(pairs [][2]json.RawMessage) error { return c.decodeMap(pairs, value) })
	case kind == reflect.Interface:
		return decodeAs(data, func(held typed[json.RawMessage]) error { return c.decodeHeld(held, value) })
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return decodeAs(data, func(target [1]json.RawMessage) error { return c.decodePart(target[0], value.Elem()) })
	}
	return fmt.Errorf("a %v cannot be restored", value.Type())
}

func (c Codec) decodePart(data json.RawMessage, value reflect.Value) error {
	if len(data) == 0 {
		return fmt.Errorf("a %v is missing", value.Type())
	}
	return c.Decode(data, value)
}

func decodeAs[T any](data json.RawMessage, use func(T) error) error {
	var decoded T
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	return use(decoded)
}

func (c Codec) decodeStruct(fields map[string]json.RawMessage, value reflect.Value) error {
	for field, member := range value.Fields() {
		if data, ok := fields[field.Name]; ok && kept(field) {
			if err := c.Decode(data, Writable(member)); err != nil {
				return fmt.Errorf("%s: %w", field.Name, err)
			}
		}
		delete(fields, field.Name)
	}
	for name := range fields {
		return fmt.Errorf("%v has no field %s", value.Type(), name)
	}
	return nil
}

func (c Codec) decodeList(items []json.RawMessage, value reflect.Value) error {
	if value.Kind() == reflect.Slice {
		value.Set(reflect.MakeSlice(value.Type(), len(items), len(items)))
	} else if len(items) != value.Len() {
		return fmt.Errorf("%d items do not fit a %v", len(items), value.Type())
	}
	for i, item := range items {
		if err := c.Decode(item, value.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (c Codec) decodeMap(pairs [][2]json.RawMessage, value reflect.Value) error {
	value.Set(reflect.MakeMapWithSize(value.Type(), len(pairs)))
	for _, pair := range pairs {
		key, item := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
		for i, part := range []reflect.Value{key, item} {
			if err := c.decodePart(pair[i], part); err != nil {
				return err
			}
		}
		if !key.Comparable() {
			return fmt.Errorf("a key of a %v cannot be compared", value.Type())
		}
		value.SetMapIndex(key, item)
	}
	return nil
}

func (c Codec) decodeHeld(held typed[json.RawMessage], value reflect.Value) error {
	typ := c.Types.named(held.Type)
	if typ == nil || !typ.AssignableTo(value.Type()) {
		return undeclared(held.Type)
	}
	inner := reflect.New(typ).Elem()
	if err := c.decodePart(held.Value, inner); err != nil {
		return err
	}
	value.Set(inner)
	return nil
}
