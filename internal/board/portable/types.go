package portable

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Types holds types by their String, which is all that a saved value says of its own.
type Types map[string]reflect.Type

// Add adds a type, unless it is nil, and those that it is made of.
func (types Types) Add(typ reflect.Type) {
	if typ != nil {
		types.addParts(typ)
		types[typ.String()] = typ // a mere part of another type gives up its name
	}
}

func (types Types) addParts(typ reflect.Type) {
	if types[typ.String()] != nil {
		return
	}
	types[typ.String()] = typ
	switch typ.Kind() {
	case reflect.Map:
		types.addParts(typ.Key())
		types.addParts(typ.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		types.addParts(typ.Elem())
	case reflect.Struct:
		for field := range typ.Fields() {
			types.addParts(field.Type)
		}
	}
}

// basicTypes are those that an interface may always hold.
var basicTypes = sync.OnceValue(func() Types {
	types := Types{"interface {}": reflect.TypeFor[any]()}
	for _, zero := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), 0.0, time.Duration(0), time.Time{}, struct{}{},
	} {
		types[reflect.TypeOf(zero).String()] = reflect.TypeOf(zero)
	}
	return types
})

// Limits on the types that named builds, since reflect never frees one.
const maxNameLength, maxArrayBytes = 1000, 1 << 24

// named returns a known type, or a pointer, slice, array or map of such; else nil.
func (types Types) named(name string) reflect.Type {
	if typ := types[name]; typ != nil {
		return typ
	}
	if typ := basicTypes()[name]; typ != nil || len(name) > maxNameLength {
		return typ
	}
	prefix, inside, rest := splitName(name)
	if rest == "" {
		return nil
	}
	elem := types.named(rest)
	switch {
	case elem == nil:
	case prefix == "*":
		return reflect.PointerTo(elem)
	case prefix == "map":
		if key := types.named(inside); key != nil && key.Comparable() {
			return reflect.MapOf(key, elem)
		}
	case prefix == "" && inside == "":
		return reflect.SliceOf(elem)
	case prefix == "":
		if n, err := strconv.Atoi(inside); err == nil && n >= 0 && n <= maxArrayBytes/int(max(elem.Size(), 1)) {
			return reflect.ArrayOf(n, elem)
		}
	}
	return nil
}

// splitName cuts "*rest" or "prefix[inside]rest". For any other name, rest is empty.
func splitName(name string) (prefix, inside, rest string) {
	if rest, ok := strings.CutPrefix(name, "*"); ok {
		return "*", "", rest
	}
	prefix, rest, _ = strings.Cut(name, "[")
	depth := 0
	for i, c := range rest {
		switch {
		case c == '[':
			depth++
		case c == ']' && depth == 0:
			return prefix, rest[:i], rest[i+1:]
		case c == ']':
			depth--
		}
	}
	return name, "", ""
}

func undeclared(name string) error {
	return fmt.Errorf("it holds a %s, a type that no port or EntryOf declares, so another process could not read it", name)
}
