// Package portable turns Go values into JSON and back without loss. Unlike
// encoding/json it keeps unexported fields, NaN and all 64 bits of an integer,
// and it refuses what it cannot keep.
package portable

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Codec converts values. A struct field tagged `bt:"-"` is left out.
type Codec struct {
	// Pointers allows pointers, which come back as pointers to copies.
	Pointers bool
	// Types are those, beyond Go's basic ones, that an interface may hold.
	Types Types
	// Vet, if set, may refuse each pointer, slice and map before Encode follows it.
	Vet func(reference reflect.Value) error
}

const maxDepth = 200

// typed is a value inside an interface.
type typed[V any] struct {
	Type  string `json:"type"`
	Value V      `json:"value"`
}

// Encode returns the JSON of an addressable value.
func (c Codec) Encode(value reflect.Value) (json.RawMessage, error) {
	tree, err := c.encode(value, 0)
	if err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}

// Writable lets reflection use an addressable field whether or not it is exported.
func Writable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func addressable(value reflect.Value) reflect.Value {
	own := reflect.New(value.Type()).Elem()
	own.Set(value)
	return own
}

type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// asText returns a struct's own text form, if it has one: time.Time has no other that travels.
func asText(value reflect.Value) (textual, bool) {
	text, ok := value.Addr().Interface().(textual)
	if !ok || value.Kind() != reflect.Struct {
		return nil, false
	}
	// A struct that embeds such a type has its methods, and more fields than they cover.
	for field := range value.Type().Fields() {
		if _, promoted := reflect.New(field.Type).Interface().(textual); promoted && field.Anonymous {
			return nil, false
		}
	}
	return text, true
}

func (c Codec) encode(value reflect.Value, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errors.New("the value contains itself, or is nested too deep")
	}
	if text, ok := asText(value); ok {
		bytes, err := text.MarshalText()
		return string(bytes), err
	}
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return value.Bool(), nil
	case value.CanInt():
		return value.Int(), nil
	case value.CanUint():
		return value.Uint(), nil
	case value.CanFloat():
		if f := value.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return strconv.FormatFloat(f, 'g', -1, 64), nil
		}
		return value.Float(), nil
	case kind == reflect.String:
		if !utf8.ValidString(value.String()) {
			return map[string][]byte{"bytes": []byte(value.String())}, nil
		}
		return value.String(), nil
	case kind == reflect.Struct:
		return c.encodeStruct(value, depth)
	case kind != reflect.Array && value.IsZero():
		return nil, nil
	case kind == reflect.Array:
		return c.encodeList(value, depth)
	case kind == reflect.Interface:
		return c.encodeHeld(value.Elem(), depth)
	case kind == reflect.Slice, kind == reflect.Map, kind == reflect.Pointer && c.Pointers:
		return c.encodeReference(value, depth)
	}
	return nil, fmt.Errorf("a %v cannot be saved; tag its field `bt:\"-\"` to leave it out", value.Type())
}

func (c Codec) encodeReference(value reflect.Value, depth int) (any, error) {
	if c.Vet != nil {
		if err := c.Vet(value); err != nil {
			return nil, err
		}
	}
	switch value.Kind() {
	case reflect.Slice:
		return c.encodeList(value, depth)
	case reflect.Map:
		return c.encodeMap(value, depth)
	}
	target, err := c.encode(value.Elem(), depth+1)
	return []any{target}, err
}

// encodeHeld refuses a type that Decode would not find, while there is time to declare it.
func (c Codec) encodeHeld(value reflect.Value, depth int) (any, error) {
	typ := value.Type()
	held, err := c.encode(addressable(value), depth+1)
	if err == nil && c.Types.named(typ.String()) != typ {
		err = undeclared(typ.String())
	}
	return typed[any]{typ.String(), held}, err
}

func kept(field reflect.StructField) bool { return field.Tag.Get("bt") != "-" && field.Name != "_" }

func (c Codec) encodeStruct(value reflect.Value, depth int) (any, error) {
	fields := map[string]any{}
	for field, member := range value.Fields() {
		if !kept(field) {
			continue
		}
		var err error
		if fields[field.Name], err = c.encode(Writable(member), depth+1); err != nil {
			return nil, within(field.Name, depth, err)
		}
	}
	return fields, nil
}

// within names the field of an error, for the outer few levels.
func within(field string, depth int, err error) error {
	if depth > 4 {
		return err
	}
	return fmt.Errorf("%s: %w", field, err)
}

func (c Codec) encodeList(value reflect.Value, depth int) (any, error) {
	items := make([]any, value.Len())
	for i := range items {
		var err error
		if items[i], err = c.encode(value.Index(i), depth+1); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// encodeMap makes a list of pairs, sorted so that equal maps give equal bytes.
func (c Codec) encodeMap(value reflect.Value, depth int) (any, error) {
	byKey := map[string][][2]any{}
	for key, item := range value.Seq2() {
		var pair [2]any
		for i, part := range []reflect.Value{key, item} {
			var err error
			if pair[i], err = c.encode(addressable(part), depth+1); err != nil {
				return nil, err
			}
		}
		order := fmt.Sprint(pair[0])
		byKey[order] = append(byKey[order], pair)
	}
	pairs := make([][2]any, 0, value.Len())
	for _, order := range slices.Sorted(maps.Keys(byKey)) {
		pairs = append(pairs, byKey[order]...)
	}
	return pairs, nil
}
