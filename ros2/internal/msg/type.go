// Package msg reads ROS 2's interface definitions, and turns messages into CDR and back.
//
// A message is a map[string]any, and an array a []any. The other values are
// bool, string, float64, int64 and, for a field of that type, uint64.
package msg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough/internal/plain"
)

// Type is a message's type.
type Type struct {
	// Name is such as "std_msgs/msg/String" or "nav2_msgs/action/Spin_Goal".
	Name      string
	Fields    []Field
	Constants map[string]any
}

// Service is a service's type.
type Service struct {
	Name              string
	Request, Response *Type
}

// Action is an action's type, with the services and topics that carry it.
type Action struct {
	Name                   string
	Goal, Result, Feedback *Type

	SendGoal, GetResult, CancelGoal *Service
	FeedbackMessage, Status         *Type
}

// Field is one field of a message.
type Field struct {
	Name    string
	Kind    Kind
	Message *Type // if Kind is Nested
	MaxText int   // the bound of a string, or 0

	Shape  Shape
	Length int // of an Array; the bound of a Sequence, or 0
	// Default is nil if the definition gives none.
	Default any

	constants map[string]any // of its message
}

// Shape says how many values a field holds.
type Shape uint8

// The shapes.
const (
	Single Shape = iota
	Array
	Sequence
)

// Kind is the type of a field's values.
type Kind uint8

// The kinds. A definition's byte and char are Uint8.
const (
	Nested Kind = iota
	Bool
	String
	Float32
	Float64
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
)

var (
	kindNames = [...]string{"message", "bool", "string", "float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"}
	kindSizes = [...]int{Bool: 1, Float32: 4, Float64: 8, Int8: 1, Int16: 2, Int32: 4, Int64: 8, Uint8: 1, Uint16: 2, Uint32: 4, Uint64: 8}
)

func (k Kind) String() string { return kindNames[k] }

func (k Kind) size() int { return kindSizes[k] }

func (k Kind) isSigned() bool { return Int8 <= k && k <= Int64 }

// The types that have a shorter form than their fields.
const (
	durationType = "builtin_interfaces/msg/Duration"
	timeType     = "builtin_interfaces/msg/Time"
)

func (f Field) is(name string) bool { return f.Kind == Nested && f.Message.Name == name }

func (f Field) element() Field {
	f.Shape, f.Length, f.Default = Single, 0, nil
	return f
}

// Whole returns a field that holds a whole message of the type.
func (t *Type) Whole() Field { return Field{Message: t} }

func (t *Type) field(name string) (Field, error) {
	var names []string
	for _, f := range t.Fields {
		if f.Name == name {
			return f, nil
		}
		names = append(names, f.Name)
	}
	hint := plain.Hint(name, slices.Values(names))
	if hint == "" && len(names) > 0 {
		hint = "; it has " + strings.Join(names, ", ")
	}
	return Field{}, fmt.Errorf("%s has no field %q%s", t.Name, name, hint)
}

// Path leads to a field of a message, at any depth.
type Path struct {
	Field
	Names []string // none for the whole message
}

// Path finds a field such as "pose.position.x". The whole message is ".".
func (t *Type) Path(text string) (path Path, err error) {
	path.Field = t.Whole()
	if text == "." {
		return path, nil
	}
	for name := range strings.SplitSeq(text, ".") {
		if path.Kind != Nested || path.Shape != Single {
			return Path{}, fmt.Errorf("%s is no single message, so it has no field %q", strings.Join(path.Names, "."), name)
		}
		if path.Field, err = path.Message.field(name); err != nil {
			return Path{}, err
		}
		path.Names = append(path.Names, name)
	}
	return path, nil
}

// Get returns the field's value in a decoded message. A Duration comes as its seconds.
func (p Path) Get(message map[string]any) any {
	var value any = message
	for _, name := range p.Names {
		value = value.(map[string]any)[name]
	}
	if parts, ok := value.(map[string]any); ok && p.is(durationType) {
		return float64(Nanoseconds(parts)) / 1e9
	}
	return value
}

// Set writes the field, in a message that has all of them.
func (p Path) Set(message map[string]any, value any) {
	if len(p.Names) == 0 {
		for name, member := range value.(map[string]any) {
			message[name] = member
		}
		return
	}
	last := len(p.Names) - 1
	for _, name := range p.Names[:last] {
		message = message[name].(map[string]any)
	}
	message[p.Names[last]] = value
}

// New returns a message with each field's default.
func (t *Type) New() map[string]any {
	message := make(map[string]any, len(t.Fields))
	for _, f := range t.Fields {
		message[f.Name] = f.initial()
	}
	return message
}

func (f Field) initial() any {
	if list, ok := f.Default.([]any); ok {
		return slices.Clone(list)
	}
	switch {
	case f.Default != nil:
		return f.Default
	case f.Shape == Sequence:
		return []any{}
	case f.Shape == Array:
		list := make([]any, f.Length)
		for i := range list {
			list[i] = f.element().initial()
		}
		return list
	}
	switch f.Kind {
	case Nested:
		return f.Message.New()
	case Bool:
		return false
	case String:
		return ""
	case Float32, Float64:
		return 0.0
	case Uint64:
		return uint64(0)
	}
	return int64(0)
}

// Stamp returns a Time or a Duration of so many nanoseconds.
func Stamp(nanoseconds int64) map[string]any {
	sec, rest := nanoseconds/1e9, nanoseconds%1e9
	if rest < 0 {
		sec, rest = sec-1, rest+1e9
	}
	return map[string]any{"sec": sec, "nanosec": rest}
}

// Nanoseconds is the inverse of [Stamp].
func Nanoseconds(stamp map[string]any) int64 {
	return stamp["sec"].(int64)*1e9 + stamp["nanosec"].(int64)
}
