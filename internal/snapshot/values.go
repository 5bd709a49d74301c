package snapshot

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/board/portable"
)

// Encoder writes the Go values of one instance.
type Encoder struct{ state, entry portable.Codec }

// NewEncoder takes the types that a restoring process will know, and the
// instance's agent, which it never reads and refuses to copy.
func NewEncoder(types portable.Types, agent any) *Encoder {
	vet := newLiveness(agent).vet
	return &Encoder{
		state: portable.Codec{Types: types, Vet: vet},
		entry: portable.Codec{Types: types, Vet: vet, Pointers: true},
	}
}

// State returns the Value of a Field from a leaf's addressable state.
func (e *Encoder) State(value reflect.Value) (json.RawMessage, error) { return e.state.Encode(value) }

// AddEntry saves an entry of the node owner, or of the root if that is nil.
func (s *Instance) AddEntry(encoder *Encoder, owner *int, name string, value board.Value) error {
	entry := Entry{Node: owner, Name: name}
	if value.IsLiteral() {
		entry.Literal = new(value.String())
	} else if held := value.Any(); held != nil {
		data, err := encoder.entry.Encode(reflect.ValueOf(&held).Elem())
		if err != nil {
			return fmt.Errorf("entry %q: %w", name, err)
		}
		entry.Value = data
	}
	s.Entries = append(s.Entries, entry)
	return nil
}

// Decode returns the value that AddEntry was given.
func (e Entry) Decode(types portable.Types) (board.Value, error) {
	switch {
	case e.Literal != nil:
		return board.Literal(*e.Literal), nil
	case len(e.Value) == 0:
		return board.Value{}, nil
	}
	var held any
	err := portable.Codec{Types: types}.Decode(e.Value, reflect.ValueOf(&held).Elem())
	return board.Of(held), err
}
