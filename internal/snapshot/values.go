package snapshot

import (
	"fmt"
	"reflect"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/board/portable"
)

// Encoder writes the Go values of one instance.
type Encoder struct{ state, entry portable.Codec }

// NewEncoder takes the types that a restoring process will know, and the
// instance's agent, which it never reads. It refuses to copy that, or any other of the tree's kind of agent.
func NewEncoder(types portable.Types, agent any, kind reflect.Type) *Encoder {
	vet := newLiveness(agent, kind).vet
	return &Encoder{
		state: portable.Codec{Types: types, Vet: vet},
		entry: portable.Codec{Types: types, Vet: vet, Pointers: true},
	}
}

// SetState gives a field the value of a leaf's addressable state. With no encoder, it is kept live.
func (f *Field) SetState(encoder *Encoder, value reflect.Value) (err error) {
	if encoder == nil {
		f.Live = reflect.New(value.Type()).Elem()
		f.Live.Set(value)
		return nil
	}
	f.Value, err = encoder.state.Encode(value)
	return err
}

// ReadState sets a leaf's addressable state to the value that SetState was given.
func (f *Field) ReadState(types portable.Types, state reflect.Value) error {
	switch {
	case !f.Live.IsValid() && len(f.Value) == 0:
		return nil
	case !f.Live.IsValid():
		return portable.Codec{Types: types}.Decode(f.Value, state)
	case f.Live.Type() != state.Type():
		return fmt.Errorf("it was a %v, and is a %v", f.Live.Type(), state.Type())
	}
	state.Set(f.Live)
	return nil
}

// AddEntry saves an entry of the node owner, or of the root if that is nil. With no encoder, it is kept live.
func (s *Instance) AddEntry(encoder *Encoder, owner *int, name string, value board.Value) error {
	entry := Entry{Node: owner, Name: name}
	if encoder == nil {
		entry.Live = value
	} else if value.IsLiteral() {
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

// MarkLast says which action's failure wrote the entry that was added last; "" for none.
func (s *Instance) MarkLast(leftBy string) { s.Entries[len(s.Entries)-1].LeftBy = leftBy }

// Result is how outside work ended, when the tree has yet to hear of it.
type Result struct {
	Outputs           any
	Failed, Permanent bool
	Reason            string
}

// ResultField is the field of a running action that holds its [Result].
const ResultField = "@result"

// SetResult gives a field its value.
func (f *Field) SetResult(encoder *Encoder, result Result) (err error) {
	f.Value, err = encoder.entry.Encode(reflect.ValueOf(&result).Elem())
	return err
}

// Result returns the value that SetResult was given.
func (f *Field) Result(types portable.Types) (result Result, err error) {
	err = portable.Codec{Types: types}.Decode(f.Value, reflect.ValueOf(&result).Elem())
	return result, err
}

// Decode returns the value that AddEntry was given.
func (e Entry) Decode(types portable.Types) (board.Value, error) {
	switch {
	case e.Literal != nil:
		return board.Literal(*e.Literal), nil
	case len(e.Value) == 0:
		return e.Live, nil
	}
	var held any
	err := portable.Codec{Types: types}.Decode(e.Value, reflect.ValueOf(&held).Elem())
	return board.Of(held), err
}
