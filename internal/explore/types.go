package explore

import (
	"reflect"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// A Go output port gives its entry a type, to which all that scripts and the host write is
// converted. A stand-in's ports have none, so the search and its replays declare it themselves.

// TypedEntry is an entry with the type that a Go output port gives it.
type TypedEntry struct {
	Node int // the index of a node at which it has that key
	Key  string
	Type reflect.Type
}

// goType returns the type of an entry that is a plain bool, number or string, and else nil.
func (u *use) goType() reflect.Type {
	for _, w := range u.writers {
		if w.Type != nil && (w.holds != anyValue || w.isGoString()) {
			return w.Type
		}
	}
	return nil
}

func (s *side) declareTypes() (faults bough.Errors) {
	for _, u := range s.uses.list {
		typ := u.goType()
		if typ == nil {
			continue
		}
		if err := s.stepper.Entry(u.at, u.key).Declare(typ); err != nil {
			faults = append(faults, errorAt(u.at, "entry %q: %w", u.name, err))
		}
		s.typed = append(s.typed, TypedEntry{u.at.Index, u.key, typ})
	}
	return faults
}

// TypedEntries lists those of one of the trees, for a replay to declare.
func (o *Outcome) TypedEntries(side int) []TypedEntry { return o.sides[side].typed }

// asType converts the values that fit a type, and leaves out the others.
func asType(values []any, typ reflect.Type) (fitting []any) {
	for _, value := range values {
		if converted, err := board.Convert(board.Of(value), typ); err == nil {
			fitting = append(fitting, converted.Interface())
		}
	}
	return fitting
}
