package bough

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough/internal/snapshot"

	"github.com/bough/bough/internal/board"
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
	life     snapshot.Life
	counts   snapshot.Counts
}

var lifetimes = map[string]snapshot.Life{"": oneRun, "released": untilReleased, "always": untilReset}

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
		spec.counts = snapshot.Counts(member.Tag.Get("counts"))
		if !slices.Contains([]snapshot.Counts{"", snapshot.Child, snapshot.Items}, spec.counts) {
			def.faults = append(def.faults, fmt.Errorf(`field %s: counts must be "child" or "items"`, member.Name))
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

func portType[T any]() reflect.Type { return typeOrAny(reflect.TypeFor[T]()) }

func typeOrAny(typ reflect.Type) reflect.Type {
	if typ == reflect.TypeFor[any]() {
		return nil
	}
	return typ
}

// setting returns the attribute that sets a port, else its default.
func (spec fieldSpec) setting(n *node) (Attr, bool) {
	attr, ok := n.Node.attr(spec.Name)
	// Editors write an empty attribute for a port that was left alone.
	takesText := spec.Direction == Input && (spec.Type == nil || spec.Type.Kind() == reflect.String)
	if ok && (takesText || attr.goValue != nil || strings.TrimSpace(attr.Value) != "") {
		return attr, true
	}
	return Attr{Name: spec.Name, Value: spec.Default}, spec.Default != ""
}

// newVariable gives a node words of its own, and returns the first.
func (b *binder) newVariable(n *node, v variable, life snapshot.Life) int32 {
	v.at, v.life = b.newWords(v.count), life
	n.variables = append(n.variables, v)
	for word := v.at; word < v.at+int32(v.count); word++ {
		switch life {
		case oneRun:
			n.scratch = append(n.scratch, word)
		case untilReleased:
			n.held = append(n.held, word)
		}
	}
	return v.at
}

func (b *binder) slotOf(n *node, key string) int {
	owner, name := n.scope.resolve(key)
	index, ok := owner.slots[name]
	if !ok {
		if owner.slots == nil {
			owner.slots = map[string]int{}
		}
		index = len(b.slots)
		owner.slots[name] = index
		b.slots = append(b.slots, slot{owner: owner, name: name, initial: owner.literal(name)})
		b.slots[index].refresh()
		b.needsExtras = true
	}
	return index
}

// portUse is a typed port that is bound to an entry.
type portUse struct {
	node *node
	port Port
}

// bindEntry binds a port to an entry, and reports a type that clashes with
// another port's or with the entry's literal.
func (b *binder) bindEntry(n *node, port Port, key string) int {
	index := b.slotOf(n, key)
	b.slots[index].ported = true
	b.slots[index].refresh()
	if port.Type == nil || port.Type.Kind() == reflect.Interface {
		return index
	}
	b.mentionType(port.Type)
	if port.Direction&Output != 0 && b.slots[index].typ == nil {
		b.slots[index].typ = port.Type
		b.slots[index].refresh()
	}
	if literal := b.slots[index].initial; literal.IsSet() {
		if _, err := board.Convert(literal, port.Type); err != nil {
			b.fail(n, "port %s: %s gives it a literal that does not fit: %v", port.Name, placeOf(b.slots[index].owner.call), err)
		}
	}
	// "@key" is "key" unless an instance is given globals of its own.
	same := index
	if name, global := strings.CutPrefix(b.slots[index].name, "@"); global {
		same = b.slotOf(b.nodes[0], name)
	}
	for _, use := range b.uses[same] {
		if use.port.Type == port.Type && use.port.Direction == port.Direction {
			return index
		}
		if !compatible(use.port, port) {
			b.fail(n, "port %s uses entry %q as %v, but port %s of %s uses it as %v",
				port.Name, key, port.Type, use.port.Name, placeOf(use.node), use.port.Type)
			return index
		}
	}
	b.uses[same] = append(b.uses[same], portUse{n, port})
	return index
}

// mentionType makes a type one that snapshots can name.
func (b *binder) mentionType(typ reflect.Type) {
	if !slices.Contains(b.entryTypes, typ) {
		b.entryTypes = append(b.entryTypes, typ)
	}
}

func placeOf(n *node) string {
	if n.Node.Pos.File == "" {
		return n.Path()
	}
	return n.Path() + " (" + n.Node.Pos.String() + ")"
}

func compatible(a, b Port) bool {
	switch aWrites, bWrites := a.Direction&Output != 0, b.Direction&Output != 0; {
	case aWrites && bWrites:
		return a.Type == b.Type
	case aWrites:
		return board.Readable(a.Type, b.Type)
	case bWrites:
		return board.Readable(b.Type, a.Type)
	}
	return board.Readable(a.Type, b.Type) || board.Readable(b.Type, a.Type)
}
