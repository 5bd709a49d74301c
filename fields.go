package bough

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough/internal/board/portable"
)

// field is a member of a node's struct that the engine fills in: a port or state.
type field interface {
	// describe completes the spec from the field's type.
	describe(spec *fieldSpec)
	bind(b *binder, n *node, spec fieldSpec)
}

// fieldSpec is what a field's type and tags declare.
type fieldSpec struct {
	Port     // Direction is zero if the field is no port
	index    []int
	required bool
	anyPorts bool
	life     lifetime
}

var lifetimes = map[string]lifetime{"": oneRun, "released": untilReleased, "always": untilReset}

// template is a node's struct with its fields' specs. Each place in a tree gets a copy.
type template struct {
	impl  any
	specs []fieldSpec
}

// declare adds impl's ports, and what is wrong with it, to def.
func declare(def *Def, impl any) template {
	t := template{impl: impl}
	value := reflect.Indirect(reflect.ValueOf(impl))
	if !value.IsValid() {
		def.faults = append(def.faults, fmt.Errorf("%s is declared with a nil value", def.ID))
		return t
	}
	if value.Kind() == reflect.Struct {
		t.specs = fieldSpecs(def, value.Type())
	}
	return t
}

func fieldSpecs(def *Def, typ reflect.Type) (specs []fieldSpec) {
	walkFields(typ, nil, "", func(member reflect.StructField) bool {
		f, ok := reflect.New(member.Type).Interface().(field)
		if !ok || embedsField(member.Type) {
			return false
		}
		spec, option := portSpec(member)
		spec.life, ok = lifetimes[member.Tag.Get("keep")]
		if !ok {
			def.faults = append(def.faults, fmt.Errorf(`field %s: keep must be "released" or "always"`, member.Name))
		}
		spec.required = option == "required"
		if !spec.required && option != "" {
			def.faults = append(def.faults, fmt.Errorf("field %s: unknown option %q", member.Name, option))
		}
		f.describe(&spec)
		def.AnyPorts = def.AnyPorts || spec.anyPorts
		if spec.Direction != 0 {
			def.addPort(spec.Port)
		}
		specs = append(specs, spec)
		return true
	})
	return specs
}

// walkFields offers each field to take, with its Index and Name from the outermost
// struct, and goes into the structs that it declines.
func walkFields(typ reflect.Type, index []int, prefix string, take func(reflect.StructField) bool) {
	for member := range typ.Fields() {
		member.Index, member.Name = slices.Concat(index, member.Index), prefix+member.Name
		switch {
		case take(member) || member.Type.Kind() != reflect.Struct:
		case member.Anonymous:
			walkFields(member.Type, member.Index, prefix, take)
		default:
			walkFields(member.Type, member.Index, member.Name+".", take)
		}
	}
}

// embedsField reports whether a type has a field's methods only because it embeds one.
func embedsField(typ reflect.Type) bool { return typ.PkgPath() != reflect.TypeFor[Node]().PkgPath() }

// portSpec reads a field's tags, and returns what follows the name in its bt tag.
func portSpec(member reflect.StructField) (fieldSpec, string) {
	name, options, _ := strings.Cut(member.Tag.Get("bt"), ",")
	port := Port{Name: cmp.Or(name, member.Name), Default: member.Tag.Get("default"), Doc: member.Tag.Get("doc")}
	return fieldSpec{Port: port, index: member.Index}, options
}

func (d *Def) addPort(port Port) {
	switch {
	case port.Name == "name" || port.Name == "ID" || !isPortName(port.Name):
		d.faults = append(d.faults, fmt.Errorf("%q is reserved and cannot name a port", port.Name))
	case d.hasPort(port.Name):
		d.faults = append(d.faults, fmt.Errorf("two ports are named %q", port.Name))
	}
	d.Ports = append(d.Ports, port)
}

// Validator is a node's struct that checks its settings when the tree is
// compiled. Its ports' Constant methods work by then.
type Validator interface {
	Validate(children int) error
}

// bind returns the struct for one node, with its fields bound.
func (t template) bind(b *binder, n *node) any {
	impl := t.impl
	if value := reflect.ValueOf(impl); len(t.specs) > 0 || value.Kind() != reflect.Pointer {
		value = reflect.Indirect(value)
		own := reflect.New(value.Type())
		own.Elem().Set(value)
		for _, spec := range t.specs {
			portable.Writable(own.Elem().FieldByIndex(spec.index)).Addr().Interface().(field).bind(b, n, spec)
		}
		impl = own.Interface()
	}
	if v, ok := impl.(Validator); ok {
		if err := v.Validate(len(n.Children)); err != nil {
			b.fail(n, "%w", err)
		}
	}
	return impl
}

// checkHook reports a method that has a hook's name and not its signature,
// since it would silently never run.
func checkHook[Hook any](def *Def, impl any) {
	typ, hook := reflect.TypeOf(impl), reflect.TypeFor[Hook]()
	if typ == nil {
		return
	}
	if typ.Kind() != reflect.Pointer {
		typ = reflect.PointerTo(typ)
	}
	want := hook.Method(0)
	if _, named := typ.MethodByName(want.Name); named && !typ.Implements(hook) {
		def.faults = append(def.faults, fmt.Errorf("method %s of %T must be a %v", want.Name, impl, want.Type))
	}
}
