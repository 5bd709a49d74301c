package temporal

import (
	"encoding/json"
	"fmt"
	"iter"
	"reflect"

	"github.com/bough/bough"
)

// ports holds a Task's inputs or outputs by name. They are encoded as in a snapshot,
// since encoding/json would drop unexported fields and refuse an infinity.
type ports map[string]json.RawMessage

func (p ports) size() (size int) {
	for name, data := range p {
		size += len(name) + len(data)
	}
	return size
}

func (c catalog) encodePorts(def *bough.Def, params any, direction bough.Direction) (ports, error) {
	encoded, size := ports{}, 0
	for name, field := range portFields(def, params, direction) {
		data, err := c.codec.Encode(field)
		if err != nil {
			return nil, fmt.Errorf("port %s: %w", name, err)
		}
		size += len(data)
		if size > maxPayload {
			return nil, fmt.Errorf("port %s: the ports come to %d bytes, and the limit is %d", name, size, maxPayload)
		}
		encoded[name] = data
	}
	return encoded, nil
}

// decodePorts returns a Task's params, or nil for an action that has none.
func (c catalog) decodePorts(def *bough.Def, encoded ports) (params any, err error) {
	if def.Work.Params == nil {
		return nil, nil
	}
	params = reflect.New(def.Work.Params).Interface()
	for name, field := range portFields(def, params, bough.InputOutput) {
		if data, ok := encoded[name]; ok {
			if err := c.codec.Decode(data, field); err != nil {
				return nil, fmt.Errorf("port %s: %w", name, err)
			}
		}
	}
	return params, nil
}

// portFields yields the fields of a Task's params that carry values in a direction.
func portFields(def *bough.Def, params any, direction bough.Direction) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for i, index := range def.Work.Fields {
			if port := def.Ports[i]; port.Direction&direction != 0 && !yield(port.Name, reflect.ValueOf(params).Elem().FieldByIndex(index)) {
				return
			}
		}
	}
}
