// Package fault gathers errors into one list, in the order of their places.
package fault

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bough/bough"
)

// List returns the faults of the given errors. A nil error has none.
func List(errs ...error) (faults bough.Errors) {
	for _, err := range errs {
		if list, ok := errors.AsType[bough.Errors](err); ok {
			faults = append(faults, list...)
		} else if err != nil {
			faults = append(faults, &bough.Error{Err: err})
		}
	}
	return faults
}

// ByLine sorts faults by file and line, and returns them as an error, or nil if there are none.
func ByLine(faults bough.Errors) error {
	if len(faults) == 0 {
		return nil
	}
	slices.SortStableFunc(faults, func(a, b *bough.Error) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	return faults
}
