package btxml

import (
	"errors"
	"fmt"
	"iter"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/plain"
)

// Faults that a tool may want to tell from the rest, with [errors.Is].
var (
	// ErrNotTree is for a file that is empty, or is something other than a tree file.
	ErrNotTree = errors.New("not a tree file")
	// ErrNoTrees is from [Document.Main], for a file such as a palette.
	ErrNoTrees = errors.New("the file has no <" + treeTag + ">")
	// ErrNoMain is from [Document.Main], when several trees could be the main one.
	ErrNoMain = errors.New("no " + mainAttr + " is given")
	// ErrUnknownTree is for the call of a tree that no file defines.
	ErrUnknownTree = errors.New("unknown tree")
)

// maxHints bounds the searches for a near spelling, each of which reads every name.
const maxHints = 100

// problems collects errors or warnings.
type problems bough.Errors

func (p *problems) add(pos bough.Pos, format string, args ...any) {
	*p = append(*p, problem(pos, format, args...))
}

// addError adds an error, or each one of a list.
func (p *problems) addError(pos bough.Pos, err error) {
	if list, ok := errors.AsType[bough.Errors](err); ok {
		*p = append(*p, list...)
	} else if one, ok := errors.AsType[*bough.Error](err); ok {
		*p = append(*p, one)
	} else if err != nil {
		p.add(pos, "%w", err)
	}
}

// hint suggests a spelling, unless there are too many problems for that to help.
func (p problems) hint(name string, candidates iter.Seq[string]) string {
	if len(p) >= maxHints {
		return ""
	}
	return plain.Hint(name, candidates)
}

// sorted returns the problems in order of file and line.
func (p problems) sorted() bough.Errors { return fault.List(p.err()) }

// err returns the problems as an error, which is nil if there are none.
func (p problems) err() error { return fault.ByLine(bough.Errors(p)) }

func problem(pos bough.Pos, format string, args ...any) *bough.Error {
	return &bough.Error{Pos: pos, Err: fmt.Errorf(format, args...)}
}

// failure returns one problem as a list, so that every error of this package has one type.
func failure(pos bough.Pos, format string, args ...any) error {
	return bough.Errors{problem(pos, format, args...)}
}
