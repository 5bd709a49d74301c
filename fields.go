package bough

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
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
	for _, member := range reflect.VisibleFields(typ) {
		f, ok := reflect.New(member.Type).Interface().(field)
		// A struct that embeds a field has its methods, and is not itself one.
		if !ok || member.Type.PkgPath() != reflect.TypeFor[Node]().PkgPath() {
			continue
		}
		spec, options := portSpec(member)
		if spec.life, ok = lifetimes[member.Tag.Get("keep")]; !ok {
			def.faults = append(def.faults, fmt.Errorf(`field %s: keep must be "released" or "always"`, member.Name))
		}
		if spec.required = options == "required"; !spec.required && options != "" {
			def.faults = append(def.faults, fmt.Errorf("field %s: unknown option %q", member.Name, options))
		}
		f.describe(&spec)
		def.AnyPorts = def.AnyPorts || spec.anyPorts
		if spec.Direction != 0 {
			def.addPort(spec.Port)
		}
		specs = append(specs, spec)
	}
	return specs
}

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
	if value := reflect.ValueOf(impl); len(t.specs) > 0 || value.Kind() == reflect.Struct {
		value = reflect.Indirect(value)
		own := reflect.New(value.Type())
		own.Elem().Set(value)
		for _, spec := range t.specs {
			member, err := own.Elem().FieldByIndexErr(spec.index)
			if err != nil || throughPointer(value.Type(), spec.index) {
				b.fail(n, "field %s is embedded through a pointer: embed its struct by value", spec.Name)
				return impl
			}
			writable(member).Addr().Interface().(field).bind(b, n, spec)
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

func throughPointer(typ reflect.Type, index []int) bool {
	for i := 1; i < len(index); i++ {
		if typ.FieldByIndex(index[:i]).Type.Kind() == reflect.Pointer {
			return true
		}
	}
	return false
}

// writable lets reflection use a field whether or not it is exported.
func writable(member reflect.Value) reflect.Value {
	return reflect.NewAt(member.Type(), member.Addr().UnsafePointer()).Elem()
}

// checkHook reports a method that has a hook's name and not its signature,
// since it would silently never run.
func checkHook[Hook any](def *Def, impl any) {
	typ, hook := reflect.TypeOf(impl), reflect.TypeFor[Hook]()
	if typ == nil {
		return
	}
	if typ.Kind() == reflect.Struct {
		typ = reflect.PointerTo(typ)
	}
	want := hook.Method(0)
	if _, named := typ.MethodByName(want.Name); named && !typ.Implements(hook) {
		def.faults = append(def.faults, fmt.Errorf("method %s of %T must be a %v", want.Name, impl, want.Type))
	}
}
