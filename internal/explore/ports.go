package explore

import (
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
		if p.Type == reflect.TypeFor[time.Duration]() {
			return ""
		}
		return p.Type.Kind().String()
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

// spell gives one spelling to the literals that a port reads as the same value.
func (p port) spell(literal string) string {
	text := strings.TrimSpace(literal)
	if value, isBool := board.ParseBool(text); isBool && p.holds == truth {
		return strconv.FormatBool(value)
	}
	if value, isNumber := board.Literal(text).Plain(); isNumber && p.holds >= unsigned {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return literal
}

// isDefault reports whether leaving the port out would give it the same literal.
func (p port) isDefault(literal string) bool {
	return p.Default != "" && p.spell(p.Default) == p.spell(literal)
}
