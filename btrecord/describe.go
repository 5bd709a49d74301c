package btrecord

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A value is described inside a tick, so the work is bounded however large or
// tangled the value is, which fmt and encoding/json do not promise.
const (
	maxDepth = 8
	maxItems = 32 // of each list or map
)

func spellsItself(typ reflect.Type) bool {
	return typ.Implements(reflect.TypeFor[fmt.Stringer]()) || typ.Implements(reflect.TypeFor[error]()) ||
		typ.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// ownText asks a value for its text. A faulty method does not end the tick.
func ownText(value any) (text string) {
	defer func() {
		if recover() != nil {
			text = fmt.Sprintf("(%T panicked)", value)
		}
	}()
	switch value := value.(type) {
	case error:
		return value.Error()
	case encoding.TextMarshaler:
		spelt, err := value.MarshalText()
		if err != nil {
			return fmt.Sprintf("(%T: %v)", value, err)
		}
		return string(spelt)
	}
	return value.(fmt.Stringer).String()
}

func describe(value any) string {
	var d describer
	d.value(reflect.ValueOf(value), 0)
	return d.String()
}

type describer struct{ strings.Builder }

func (d *describer) value(v reflect.Value, depth int) {
	indirect := v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface
	switch {
	case indirect && v.IsNil():
		d.WriteString("nil")
	case depth > maxDepth || d.Len() > maxText:
		d.WriteString("…")
	case v.Kind() == reflect.Interface:
		d.value(v.Elem(), depth)
	case v.CanInterface() && spellsItself(v.Type()):
		d.WriteString(ownText(v.Interface()))
	case indirect:
		d.value(v.Elem(), depth+1)
	default:
		d.plain(v, depth+1)
	}
}

func (d *describer) plain(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.String:
		d.WriteString(strconv.Quote(v.String()[:min(v.Len(), maxText)]))
	case reflect.Slice, reflect.Array:
		d.list("[", "]", v.Len(), func(i int) { d.value(v.Index(i), depth) })
	case reflect.Map:
		d.pairs(v, depth)
	case reflect.Struct:
		d.fields(v, depth)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		d.WriteString(v.Type().String())
	default:
		fmt.Fprint(d, v)
	}
}

func (d *describer) list(opening, closing string, length int, item func(i int)) {
	d.WriteString(opening)
	for i := range length {
		if i > 0 {
			d.WriteString(", ")
		}
		if i == maxItems || d.Len() > maxText {
			fmt.Fprintf(d, "… %d more", length-i)
			break
		}
		item(i)
	}
	d.WriteString(closing)
}

// pairs gives only the size of a large map, since sorting it would be unbounded work.
func (d *describer) pairs(v reflect.Value, depth int) {
	if v.Len() > maxItems {
		fmt.Fprintf(d, "{… %d entries}", v.Len())
		return
	}
	type pair struct {
		key   string
		value reflect.Value
	}
	var pairs []pair
	for key, value := range v.Seq2() {
		var text describer
		text.value(key, maxDepth-1)
		pairs = append(pairs, pair{text.String(), value})
	}
	slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.key, b.key) })
	d.list("{", "}", len(pairs), func(i int) {
		d.WriteString(pairs[i].key + ": ")
		d.value(pairs[i].value, depth)
	})
}

func isLock(typ reflect.Type) bool { return typ.Implements(reflect.TypeFor[sync.Locker]()) }

// fields leaves out what may be secret or in use on another goroutine: the fields that
// are unexported or hidden from JSON, and all those of a struct that has a lock.
func (d *describer) fields(v reflect.Value, depth int) {
	var shown []reflect.StructField
	for field := range v.Type().Fields() {
		if isLock(field.Type) || isLock(reflect.PointerTo(field.Type)) {
			shown = nil
			break
		}
		if field.IsExported() && field.Tag.Get("json") != "-" {
			shown = append(shown, field)
		}
	}
	if len(shown) == 0 {
		d.WriteString(v.Type().String())
	}
	d.list("{", "}", len(shown), func(i int) {
		d.WriteString(shown[i].Name + ": ")
		d.value(v.FieldByIndex(shown[i].Index), depth)
	})
}
