package snapshot

import (
	"encoding"
	"fmt"
	"reflect"
	"sync"
)

// liveness tells references to plain data, of which a copy is as good, from those to
// live things, of which a copy is a stranger. It goes by types and addresses alone,
// since goroutine actions may be changing the agent.
type liveness struct {
	agent     reflect.Value
	kind      reflect.Type // what the tree takes for an agent
	pointedTo func() map[reflect.Type]bool
}

func newLiveness(agent any, kind reflect.Type) *liveness {
	return &liveness{
		agent:     reflect.ValueOf(agent),
		kind:      kind,
		pointedTo: sync.OnceValue(func() map[reflect.Type]bool { return typesBehind(reflect.TypeOf(agent)) }),
	}
}

// vet refuses a pointer, slice or map that refers to something live.
func (l *liveness) vet(reference reflect.Value) error {
	what := l.liveThing(reference)
	if what == "" {
		return nil
	}
	return fmt.Errorf("a %v refers to %s, and would be restored as a copy: "+
		"keep a name, an ID or a plain value there instead, or move it to the agent or to WithGlobals", reference.Type(), what)
}

// liveThing says what a reference refers to, or "" for plain data.
func (l *liveness) liveThing(reference reflect.Value) string {
	target := reference.Type().Elem()
	switch {
	case reference.Kind() == reflect.Map && l.agent.Kind() == reflect.Map && reference.Pointer() == l.agent.Pointer():
		return "the agent"
	case reference.Kind() == reflect.Map, reference.Kind() == reflect.Slice && reference.Len() == 0:
		return ""
	case contains(target, l.isAgent):
		return "an agent"
	case reference.Kind() == reflect.Slice:
		return ""
	case l.isWithinAgent(reference.Pointer()):
		return "a part of the agent"
	case contains(target, synchronizes):
		return "something with a lock or a channel"
	case isRecord(target) && l.pointedTo()[reference.Type()]:
		return "something that the agent can point to as well"
	}
	return ""
}

func (l *liveness) isAgent(typ reflect.Type) bool {
	if typ.Kind() != reflect.Struct || typ.Size() == 0 {
		return false
	}
	pointer := reflect.PointerTo(typ)
	isOfItsKind := l.kind != nil && l.kind.Kind() == reflect.Interface && l.kind.NumMethod() > 0 && pointer.Implements(l.kind)
	return isOfItsKind || l.agent.IsValid() && l.agent.Type() == pointer
}

func (l *liveness) isWithinAgent(address uintptr) bool {
	if l.agent.Kind() != reflect.Pointer {
		return false
	}
	start := l.agent.Pointer()
	return start <= address && address < start+l.agent.Type().Elem().Size()
}

func synchronizes(typ reflect.Type) bool {
	return typ.Kind() == reflect.Chan || typ.PkgPath() == "sync" || typ.PkgPath() == "sync/atomic"
}

// isRecord reports whether a type is a struct, other than one such as time.Time or
// big.Int that can be read from text and so is a mere value.
func isRecord(typ reflect.Type) bool {
	return typ.Kind() == reflect.Struct && !reflect.PointerTo(typ).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// contains reports whether a type matches, or a saved field or item that lies within it does.
func contains(typ reflect.Type, matches func(reflect.Type) bool) bool {
	switch {
	case matches(typ):
		return true
	case typ.Kind() == reflect.Array:
		return contains(typ.Elem(), matches)
	case typ.Kind() == reflect.Struct:
		for field := range typ.Fields() {
			if field.Tag.Get("bt") != "-" && contains(field.Type, matches) {
				return true
			}
		}
	}
	return false
}

// typesBehind returns a type and all that can be reached from it.
func typesBehind(root reflect.Type) map[reflect.Type]bool {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		if typ == nil || seen[typ] {
			return
		}
		seen[typ] = true
		switch typ.Kind() {
		case reflect.Map:
			visit(typ.Key())
			visit(typ.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			visit(typ.Elem())
		case reflect.Struct:
			for field := range typ.Fields() {
				visit(field.Type)
			}
		}
	}
	visit(root)
	return seen
}
