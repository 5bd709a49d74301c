package temporal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/plain"
)

// start writes a mission's first entries, which may include some that the tree does not name.
func (s schema) start(b *bough.Blackboard, object json.RawMessage) error {
	if string(object) == "null" {
		return nil
	}
	values, err := decodeObject(object, s.typed)
	if err != nil {
		return err
	}
	return store(b, values)
}

// write writes all the entries of a JSON object, or none.
func (s schema) write(b *bough.Blackboard, object json.RawMessage) error {
	values, err := s.check(b, object)
	if err != nil {
		return err
	}
	return store(b, values)
}

// check refuses a write that a later tick would take for an error, which would end the mission.
func (s schema) check(b *bough.Blackboard, object json.RawMessage) (map[string]any, error) {
	return decodeObject(object, func(name string, data json.RawMessage) (any, error) {
		present, isSet := b.Get(name)
		if _, named := s[name]; !named && !isSet {
			return nil, fmt.Errorf("the tree has no such entry%s", plain.Hint(name, maps.Keys(s)))
		}
		value, err := s.typed(name, data)
		if err != nil || !isSet || len(s[name].types) > 0 {
			return value, err
		}
		return like(board.Of(present), board.Of(value))
	})
}

func store(b *bough.Blackboard, values map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := b.Set(name, values[name]); err != nil {
			return err
		}
	}
	return nil
}

func decodeObject(object json.RawMessage, decode func(name string, data json.RawMessage) (any, error)) (map[string]any, error) {
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil || members == nil {
		return nil, errors.New(`entries come as a JSON object, such as {"emergency": true}`)
	}
	values := map[string]any{}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var err error
		if values[name], err = decode(name, members[name]); err != nil {
			faults = append(faults, fmt.Errorf("entry %.80q: %w", name, err))
		}
	}
	return values, errors.Join(faults...)
}

// typed returns a value that every port of the entry can read. It takes the JSON of
// a port's type, or what a tree file would spell, such as "1.5s".
func (s schema) typed(name string, data json.RawMessage) (any, error) {
	loose, err := decodeLoose(data)
	types := s[name].types
	if err != nil || len(types) == 0 {
		return loose, err
	}
	for _, typ := range types {
		var value reflect.Value
		if value, err = decodeAs(typ, data, loose); err != nil {
			continue
		}
		err = fitsAll(value.Interface(), types)
		if err == nil {
			return value.Interface(), nil
		}
	}
	return nil, err
}

// decodeAs refuses a member that typ lacks, since a misspelt one would leave a field zero.
func decodeAs(typ reflect.Type, data json.RawMessage, loose any) (reflect.Value, error) {
	if typ.Kind() == reflect.Interface || json.Unmarshal(data, reflect.New(typ).Interface()) != nil {
		return board.Convert(board.Of(loose), typ)
	}
	if typ == reflect.TypeFor[float64]() {
		return board.Convert(board.Literal(string(data)), typ) // which refuses to round a whole number
	}
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	if err := strict.Decode(reflect.New(typ).Interface()); err != nil {
		return reflect.Value{}, err
	}
	target := reflect.New(typ)
	err := board.UnmarshalJSON(data, target.Interface())
	return target.Elem(), err
}

func fitsAll(value any, types []reflect.Type) error {
	for _, typ := range types {
		if _, err := board.Convert(board.Of(value), typ); err != nil {
			return err
		}
	}
	return nil
}

// like keeps an entry that no port gives a type to the kind of value that scripts have found there.
func like(present, value board.Value) (any, error) {
	text, isText := present.Text()
	_, spellsNumber := board.Literal(text).Number()
	_, spellsBool := board.ParseBool(text)
	_, isNumber := value.Number()
	switch {
	case present.Kind() == board.Other && value.Kind() == board.Other:
		return value.Any(), nil
	case isNumber && (present.Kind() == board.Int || present.Kind() == board.Float || isText && (spellsNumber || spellsBool)):
		return value.Any(), nil // a whole number may give way to a fraction, and a file's literal to a value
	}
	converted, err := value.As(present)
	return converted.Any(), err
}

// decodeLoose decodes JSON that has no Go type, and keeps all 64 bits of its whole numbers.
func decodeLoose(data json.RawMessage) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if value == nil {
		return nil, errors.New("null is no value")
	}
	return board.WithNumbers(value)
}
