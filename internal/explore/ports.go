package explore

import (
	"encoding"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load"
)

// port is a declared port of a stand-in.
type port struct {
	bough.Port
	holds valueType
}

// valueType is as much of a port's type as matters here.
type valueType uint8

const (
	anyValue valueType = iota
	truth
	unsigned
	whole
	number
)

// wider returns a type that has the values of both.
func wider(a, b valueType) valueType {
	if a == anyValue || b == anyValue {
		return anyValue
	}
	return max(a, b)
}

func (w *World) declaredPorts(n *bough.Node) (ports []port) {
	for _, declared := range load.Ports(n, w.Files...) {
		ports = append(ports, port{declared, typeNamed(w.typeName(n, declared))})
	}
	return ports
}

// typeName returns a port's type as Go or its model spells it.
func (w *World) typeName(n *bough.Node, p bough.Port) string {
	if p.Type != nil {
		return kindName(p.Type)
	}
	for _, file := range w.Files {
		if model := file.Model(n.ID); model != nil {
			for _, modelled := range model.Ports {
				if modelled.Name == p.Name {
					return modelled.Type
				}
			}
		}
	}
	return ""
}

func (p port) isGoString() bool { return p.Type != nil && kindName(p.Type) == "string" }

// kindName is empty for a type that has words for its values, such as "red" or "1.5s".
func kindName(typ reflect.Type) string {
	if typ == reflect.TypeFor[time.Duration]() || reflect.PointerTo(typ).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return ""
	}
	return typ.Kind().String()
}

var typeNames = map[valueType]*regexp.Regexp{
	truth:    regexp.MustCompile(`^bool$`),
	unsigned: regexp.MustCompile(`^(uint(8|16|32|64)?(_t)?|size_t|unsigned( (char|int|short|long))*)$`),
	whole:    regexp.MustCompile(`^(int(8|16|32|64)?(_t)?|short|long( long)?)$`),
	number:   regexp.MustCompile(`^(float(32|64)?|double)$`),
}

func typeNamed(name string) valueType {
	name = strings.TrimPrefix(strings.TrimSpace(name), "std::")
	for typ, pattern := range typeNames {
		if name != "" && pattern.MatchString(name) {
			return typ
		}
	}
	return anyValue
}

// port returns the zero port for one that nothing declares.
func (l *leaf) port(name string) port {
	for _, declared := range l.ports {
		if declared.Name == name {
			return declared
		}
	}
	return port{}
}

// constant is the value of an attribute that refers to no entry.
type constant struct {
	text  string // empty for a Go value that has none
	value board.Value
}

func (s *side) constantAt(n *bough.NodeInfo, attribute string) constant {
	text, _ := n.Node.Attr(attribute)
	return constant{text, s.stepper.Constant(n, attribute)}
}

// spell gives one spelling to the constants that a port reads as the same value.
func (p port) spell(c constant) string {
	_, converts := p.convert(c.value)
	if !converts && (c.value.IsLiteral() || p.Type != nil && c.text != "") {
		return c.text
	}
	return p.spellValue(c.value)
}

// spellValue gives one spelling to the values of an entry that a port reads as the same.
// A port with no type tells 5 from 5.0, and both from '5'.
func (p port) spellValue(value board.Value) string {
	if spelt, converts := p.convert(value); converts {
		return spelt
	}
	return fmt.Sprintf("%T(%#[1]v)", value.Any())
}

// convert spells a value as a port reads it that is declared as a truth value, a number or a Go string.
func (p port) convert(value board.Value) (spelt string, converts bool) {
	if p.isGoString() {
		return value.String(), value.Kind() != board.Other
	}
	if text, isText := value.Text(); isText {
		value = board.Literal(text)
	}
	if p.holds == truth {
		isTrue, err := board.CodecOf[bool]().Decode(value)
		return strconv.FormatBool(isTrue), err == nil
	}
	number, isNumber := value.Plain()
	return strconv.FormatFloat(number, 'f', -1, 64), isNumber && p.holds != anyValue
}

// isDefault reports whether leaving the port out would give it the same literal.
func (p port) isDefault(c constant) bool {
	return p.Default != "" && p.spell(constant{p.Default, board.Literal(p.Default)}) == p.spell(c)
}
