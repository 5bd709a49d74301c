package portable

import (
	"reflect"
	"unsafe"
)

// Detach gives an addressable value its own copy of every slice and map in it,
// so that another goroutine may have it. It does not follow pointers.
func Detach(value reflect.Value) { copies{}.detach(value) }

// copies holds the slices and maps that have been copied, since one may contain itself.
type copies map[original]reflect.Value

type original struct {
	typ    reflect.Type
	data   unsafe.Pointer
	length int
}

func (c copies) detach(value reflect.Value) {
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			c.detach(Writable(value.Field(i)))
		}
	case reflect.Array:
		c.detachItems(value)
	case reflect.Interface:
		if !value.IsNil() && !isFlat(value.Elem().Type()) {
			value.Set(c.detached(value.Elem()))
		}
	case reflect.Slice, reflect.Map:
		if !value.IsNil() {
			value.Set(c.copyOf(value))
		}
	}
}

func (c copies) detached(value reflect.Value) reflect.Value {
	own := addressable(value)
	c.detach(own)
	return own
}

func (c copies) detachItems(list reflect.Value) {
	if !isFlat(list.Type().Elem()) {
		for i := range list.Len() {
			c.detach(list.Index(i))
		}
	}
}

func (c copies) copyOf(value reflect.Value) reflect.Value {
	from := original{value.Type(), value.UnsafePointer(), value.Len()}
	own, ok := c[from]
	switch {
	case ok:
	case value.Kind() == reflect.Slice:
		own = reflect.MakeSlice(from.typ, from.length, from.length)
		c[from] = own
		reflect.Copy(own, value)
		c.detachItems(own)
	default:
		own = reflect.MakeMapWithSize(from.typ, from.length)
		c[from] = own
		for key, item := range value.Seq2() {
			own.SetMapIndex(key, c.detached(item))
		}
	}
	return own
}

// isFlat reports whether assigning a value of the type is enough to detach it.
func isFlat(typ reflect.Type) bool {
	switch typ.Kind() {
	case reflect.Slice, reflect.Map, reflect.Interface:
		return false
	case reflect.Array:
		return isFlat(typ.Elem())
	case reflect.Struct:
		for field := range typ.Fields() {
			if !isFlat(field.Type) {
				return false
			}
		}
	}
	return true
}
