package bough

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough/internal/board"
)

// In is an input port: a field of a node's struct.
//
//	Goal bough.In[Vec] `bt:"goal" default:"{target}" doc:"Where to go"`
//
// With `bt:"goal,required"`, a tree that does not set the port does not compile.
type In[T any] struct {
	// The node's own copy of the port holds all that Get most often needs.
	constant T
	place    portPlace
	in       *input[T]
}

// portPlace says where an input's value lies: in the port itself, or in the entry of a slot.
type portPlace struct {
	slot uint
	form board.Form // of an entry that can be read as it lies
}

// The slots of ports that have no entry.
const inThePort, nowhere = ^uint(0), ^uint(1)

func (p In[T]) isConstant() bool { return p.place.slot == inThePort }

type input[T any] struct {
	board.Codec[T]
	source
	// initial is the literal that a SubTree gives the entry, and parsed is that as a T.
	initial board.Value
	parsed  T
}

// source is where a port's value comes from: an entry, a constant, or nowhere.
type source struct {
	slot      int
	key, port string
	constant  board.Value
}

// Get returns the port's value. If it has none, the tick ends with an error.
func (p In[T]) Get(t Tick) T {
	if p.place.slot == inThePort {
		return p.constant
	}
	return inlined(func() T {
		if slots := t.m.slots; p.place.slot < uint(len(slots)) && slots[p.place.slot].Form == p.place.form {
			return board.AsItLies[T](slots[p.place.slot])
		}
		return p.in.require(t)
	})
}

// inlined calls f. The compiler inlines a function literal that is called once, and does
// not charge it to the method that it stands in, so that is inlined whole into a user's leaf.
func inlined[T any](f func() T) T { return f() }

func (in *input[T]) require(t Tick) T {
	value, ok := in.lookup(t)
	if !ok {
		t.Abort(in.missing())
	}
	return value
}

// Lookup returns the port's value, or false if it has none.
func (p In[T]) Lookup(t Tick) (value T, ok bool) {
	if p.place.slot == inThePort {
		return p.constant, true
	}
	value = inlined(func() T {
		value, ok = p.in.lookup(t)
		return value
	})
	return value, ok
}

func (in *input[T]) lookup(t Tick) (value T, ok bool) {
	if in.key == "" {
		return value, false
	}
	entry := t.m.slots[in.slot]
	if in.initial.IsSet() && entry.Load() == in.initial {
		return in.parsed, true
	}
	value, ok, err := in.Read(entry)
	if err != nil {
		t.Abort(in.misfit(err))
	}
	return value, ok
}

// or is Get, with a value for when the tree leaves the port out.
func (p In[T]) or(t Tick, absent T) T {
	if p.in.key == "" && !p.isConstant() {
		return absent
	}
	return p.Get(t)
}

// Constant returns the port's value if the tree gives it as a literal or a default.
func (p In[T]) Constant() (T, bool) { return p.constant, p.isConstant() }

func (*In[T]) describe(spec *fieldSpec) { spec.Direction, spec.Type = Input, portType[T]() }

func (p *In[T]) bind(b *binder, n *node, spec fieldSpec) {
	in := &input[T]{source: b.bindSource(n, spec), Codec: *board.CodecOf[T]()}
	*p = In[T]{in: in, place: portPlace{nowhere, in.Form}}
	switch {
	case in.constant.IsSet():
		constant, err := in.Decode(in.constant)
		if err != nil {
			b.fail(n, "port %s: %v", spec.Name, err)
			return
		}
		p.constant, p.place.slot = constant, inThePort
	case in.key != "":
		p.place.slot = uint(in.slot)
		in.parseInitial(b.slots[in.slot].initial)
	default:
		b.needsExtras = true // Get looks at the slots
	}
}

// parseInitial spares parsing a SubTree's literal on every read. Numbers do without,
// since the entry keeps the form that they were last read in.
func (in *input[T]) parseInitial(initial board.Value) {
	if !initial.IsSet() || in.IsNumber() {
		return
	}
	if parsed, err := in.Decode(initial); err == nil {
		in.initial, in.parsed = initial, parsed
	}
}

// Out is an output port. Writing one that the tree leaves unconnected does nothing.
type Out[T any] struct{ out *output[T] }

type output[T any] struct {
	board.Codec[T]
	source
}

// Set writes the port's entry.
func (p Out[T]) Set(t Tick, value T) {
	inlined(func() (none struct{}) {
		if p.out.key != "" && !p.out.Replace(t.m.slots[p.out.slot], value) {
			p.out.set(t, value)
		}
		return none
	})
}

func (out *output[T]) set(t Tick, value T) { out.store(t, out.Encode(value)) }

func (*Out[T]) describe(spec *fieldSpec) { spec.Direction, spec.Type = Output, portType[T]() }

func (p *Out[T]) bind(b *binder, n *node, spec fieldSpec) {
	p.out = &output[T]{*board.CodecOf[T](), b.bindSource(n, spec)}
}

// InOut is a port that a node both reads and writes.
type InOut[T any] struct {
	in  In[T]
	out Out[T]
}

// Get returns the port's value. If it has none, the tick ends with an error.
func (p InOut[T]) Get(t Tick) T { return p.in.Get(t) }

// Lookup returns the port's value, or false if it has none.
func (p InOut[T]) Lookup(t Tick) (T, bool) { return p.in.Lookup(t) }

// Set writes the port's entry.
func (p InOut[T]) Set(t Tick, value T) { p.out.Set(t, value) }

func (*InOut[T]) describe(spec *fieldSpec) { spec.Direction, spec.Type = InputOutput, portType[T]() }

func (p *InOut[T]) bind(b *binder, n *node, spec fieldSpec) {
	p.in.bind(b, n, spec)
	p.out.out = &output[T]{p.in.in.Codec, p.in.in.source}
}

func (b *binder) bindSource(n *node, spec fieldSpec) source {
	s := source{port: spec.Name}
	attr, ok := spec.setting(n)
	key, isKey := board.ParseKey(spec.Name, attr.Value)
	switch {
	case !ok:
		if spec.required {
			b.failMissing(n, spec.Name)
		}
	case attr.goValue == nil && isKey:
		s.key = key
	case spec.Direction == Output:
		// BehaviorTree.CPP's older files name the entry without braces.
		s.key = strings.TrimSpace(attr.Value)
	default:
		s.constant = attr.constant()
		if value, ok := b.enums[strings.TrimSpace(attr.Value)]; ok && spec.Type != nil && isInteger(spec.Type) {
			s.constant = board.OfInt(int64(value))
		}
	}
	if s.key != "" {
		s.slot = b.bindEntry(n, spec.Port, s.key)
	}
	return s
}

func isInteger(typ reflect.Type) bool {
	return reflect.Int <= typ.Kind() && typ.Kind() <= reflect.Uint64
}

func (s *source) load(t Tick) board.Value {
	if s.key == "" {
		return s.constant
	}
	return t.m.slots[s.slot].Load()
}

func (s *source) store(t Tick, value board.Value) {
	if s.key == "" {
		return
	}
	if err := t.m.slots[s.slot].Store(value); err != nil {
		t.Abort(s.misfit(err))
	}
}

func (s *source) missing() error {
	if s.key == "" {
		return fmt.Errorf("port %s is not set", s.port)
	}
	return fmt.Errorf("port %s: entry %q is not set", s.port, s.key)
}

func (s *source) misfit(err error) error {
	return fmt.Errorf("port %s: entry %q: %w", s.port, s.key, err)
}

// rawPort is an input that built-in nodes read as it is stored.
type rawPort struct{ source }

func (*rawPort) describe(spec *fieldSpec) { spec.Direction = Input }

func (p *rawPort) bind(b *binder, n *node, spec fieldSpec) { p.source = b.bindSource(n, spec) }

// AnyPorts is a field that takes every attribute that its node does not
// declare. It serves leaves whose ports are not known in Go, such as scripted ones.
type AnyPorts struct{ sources []source }

// All yields each port that has a value. A literal comes as its text.
func (p AnyPorts) All(t Tick) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for i := range p.sources {
			if value := p.sources[i].load(t); value.IsSet() && !yield(p.sources[i].port, value.Any()) {
				return
			}
		}
	}
}

// Set writes the entry that a port refers to. It does nothing if the tree
// leaves the port out, and ends the tick with an error if the port is a literal.
func (p AnyPorts) Set(t Tick, port string, value any) {
	i := slices.IndexFunc(p.sources, func(s source) bool { return s.port == port })
	if i < 0 {
		return
	}
	if text := p.sources[i].constant.String(); p.sources[i].key == "" && text != "" {
		t.Abort(fmt.Errorf("port %s cannot be written: it is the literal %q, not a {key}", port, text))
	}
	p.sources[i].store(t, board.Of(value))
}

func (*AnyPorts) describe(spec *fieldSpec) { spec.anyPorts = true }

func (p *AnyPorts) bind(b *binder, n *node, _ fieldSpec) {
	p.sources = nil
	for _, attr := range n.Node.Attrs {
		if !isPortName(attr.Name) || n.Node.Def.hasPort(attr.Name) {
			continue
		}
		s := source{port: attr.Name}
		if key, ok := board.ParseKey(attr.Name, attr.Value); ok && attr.goValue == nil {
			s.key, s.slot = key, b.bindEntry(n, Port{}, key)
		} else {
			s.constant = attr.constant()
		}
		p.sources = append(p.sources, s)
	}
}
