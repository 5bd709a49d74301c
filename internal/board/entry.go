package board

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"sync"
)

// Entry is one place on a blackboard. The zero Entry is unset, takes any type,
// and belongs to one goroutine at a time.
type Entry struct {
	// Form says which types can be read from the entry by [AsItLies]. It
	// is zero while the entry is unset, and always if it is shared.
	Form Form
	// isDraft says that value holds a pointer to the real value, which [Codec.Replace] may
	// overwrite since nobody else has it. Loading the entry turns that into a Value.
	isDraft bool
	native  uint64 // begins with a number or bool in that form

	value    Value
	writes   int64
	declared *goType     // nil, untyped, or the type of every value
	mu       *sync.Mutex // nil unless shared
	listing  *listing    // nil unless watched
}

// untyped marks an entry that was declared with an interface type.
var untyped = new(goType)

func (e *Entry) typed() bool { return e.declared != nil && e.declared != untyped }

// Share makes every later access take the entry's own lock. The first call
// must come before a second goroutine has the entry.
func (e *Entry) Share() {
	if e.mu == nil {
		e.finished()
		e.Form, e.mu = 0, new(sync.Mutex)
	}
}

func (e *Entry) lock() {
	if e.mu != nil {
		e.mu.Lock()
	}
}

func (e *Entry) unlock() {
	if e.mu != nil {
		e.mu.Unlock()
	}
}

// hold replaces the value, with the lock held.
func (e *Entry) hold(v Value) {
	e.value, e.isDraft = v, false
	switch {
	case e.mu != nil:
	case v.ref == nil:
		e.Form = 0
	default:
		e.Form, e.native = v.ref.form, v.native()
	}
}

// Load returns the entry's value.
func (e *Entry) Load() Value {
	if e.mu != nil || e.isDraft {
		return e.loadSlowly()
	}
	return e.value
}

//go:noinline
func (e *Entry) loadSlowly() Value { // out of line, so that Load is inlined
	e.lock()
	defer e.unlock()
	return e.finished()
}

// finished returns the value, with the lock held.
func (e *Entry) finished() Value {
	if e.isDraft {
		e.hold(ofOther(reflect.ValueOf(e.value.ref.other).Elem().Interface()))
	}
	return e.value
}

// IsSet reports whether the entry holds anything.
func (e *Entry) IsSet() bool {
	e.lock()
	defer e.unlock()
	return e.value.IsSet()
}

// Peek is the quick way to a [Value.Plain] number. It reports false for a shared
// entry as for one that holds no such number: then use Load.
func (e *Entry) Peek() (float64, bool) {
	if e.mu != nil {
		return 0, false
	}
	return e.value.Plain()
}

// Poke is the quick way to replace a plain number with f in the same Go type. If it
// reports false it has done nothing: then use Store or Update.
func (e *Entry) Poke(f float64) bool {
	if e.mu != nil {
		return false
	}
	t := e.value.scalar()
	switch {
	case t == nil || t == durationType || e.typed() && e.declared != t:
		return false
	case t == float64Type:
		e.value.bits = math.Float64bits(f)
	case t.kind == Int || t.kind == Bool:
		bits, negative, err := wholeBits(f)
		if err != nil || !t.fits(bits, negative) {
			return false
		}
		e.value.bits = bits
	default:
		return false
	}
	e.Form, e.native = t.form, t.inFront(e.value.bits)
	e.writes++
	e.changed()
	return true
}

// Store writes v, converted to the declared type if there is one. If it cannot
// be converted, the entry is left as it was.
func (e *Entry) Store(v Value) error {
	if e.mu != nil {
		_, err := e.Update(func(Value, reflect.Type) (Value, error) { return v, nil })
		return err
	}
	return e.store(v)
}

func (e *Entry) store(v Value) error {
	if e.typed() && e.declared != v.ref && v.IsSet() {
		converted, err := e.declared.convert(v)
		if err != nil {
			return err
		}
		v = converted
	}
	e.hold(v)
	e.writes++
	e.changed()
	return nil
}

// Update stores what change makes of the present value, as one atomic step,
// and returns the value stored. It tells change the entry's declared type, or nil.
func (e *Entry) Update(change func(old Value, declared reflect.Type) (Value, error)) (Value, error) {
	e.lock()
	defer e.unlock()
	v, err := change(e.finished(), e.declaredType())
	if err == nil {
		err = e.store(v)
	}
	return e.value, err
}

// Reset sets the value with no check. It counts as a write only if v is set.
func (e *Entry) Reset(v Value) {
	e.lock()
	defer e.unlock()
	e.hold(v)
	if v.IsSet() {
		e.writes++
	}
	e.changed()
}

// Writes returns how many times the entry has been written. It only grows.
func (e *Entry) Writes() int64 {
	e.lock()
	defer e.unlock()
	return e.writes
}

// Exists reports whether the entry is set, or was passed to Declare with any
// type at all. A script may assign to such an entry with a plain "=".
func (e *Entry) Exists() bool {
	e.lock()
	defer e.unlock()
	return e.declared != nil || e.value.IsSet()
}

// Declare gives the entry a type for good, and converts its present value. An
// interface type, or nil, gives it none and only makes it exist.
func (e *Entry) Declare(typ reflect.Type) error {
	e.lock()
	defer e.unlock()
	if typ == nil || typ.Kind() == reflect.Interface || typ == valueType {
		e.declared = cmp.Or(e.declared, untyped)
		return nil
	}
	t := typeOf(typ)
	if e.typed() && e.declared != t {
		return fmt.Errorf("its type is %v, not %v", e.declared.typ, typ)
	}
	if e.value.IsSet() {
		v, err := t.convert(e.finished())
		if err != nil {
			return err
		}
		e.hold(v)
		e.changed()
	}
	e.declared = t
	return nil
}

// Type returns the declared type, or nil.
func (e *Entry) Type() reflect.Type {
	e.lock()
	defer e.unlock()
	return e.declaredType()
}

func (e *Entry) declaredType() reflect.Type {
	if !e.typed() {
		return nil
	}
	return e.declared.typ
}
