// Package fault gathers errors into one list, in the order of their places.
package fault

import (
	"cmp"
	"errors"
	"io/fs"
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

// OfFile reports what is wrong with a file as a whole, such as an error of the operating system.
func OfFile(file string, err error) bough.Errors {
	return bough.Errors{{Pos: bough.Pos{File: file}, Err: Cause(err)}}
}

// Cause drops the operation and the path from an error, for a message that has its own.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
