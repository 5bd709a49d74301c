package board

import (
	"encoding/json"
	"errors"
)

// WithNumbers replaces each json.Number in a decoded value, in place, by an int64
// if it fits one and else a float64.
func WithNumbers(value any) (_ any, err error) {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole, nil
		}
		if real, err := value.Float64(); err == nil {
			return real, nil
		}
		return nil, errors.New("a number is out of range")
	case []any:
		for i, item := range value {
			if value[i], err = WithNumbers(item); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key, item := range value {
			if value[key], err = WithNumbers(item); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}
