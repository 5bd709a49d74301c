package bough

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/bough/bough/internal/plain"
)

// Pos is a place in a file. The zero Pos stands for a node built in Go.
type Pos struct {
	File string
	Line int
}

// String returns "file:line", or as much of that as is known.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Error is something wrong with a tree, found as it was loaded, compiled or ticked.
type Error struct {
	Pos  Pos
	Path string // the node's path; empty if the error is no one node's
	Err  error
}

// Error returns "file:line: path: what is wrong" on one line, safe for a terminal.
func (e *Error) Error() string {
	var text strings.Builder
	for _, place := range []string{e.Pos.String(), e.Path} {
		if place != "" {
			text.WriteString(place + ": ")
		}
	}
	return plain.Text(text.String() + e.Err.Error())
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Errors is all that is wrong with a tree or a file.
type Errors []*Error

// Error returns a line for each error.
func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets [errors.Is] and [errors.As] see each error.
func (list Errors) Unwrap() []error {
	errs := make([]error, len(list))
	for i, e := range list {
		errs[i] = e
	}
	return errs
}

// PanicError is a panic that the engine recovered from a node's code.
type PanicError struct {
	Value any
	Stack []byte
}

// newPanicError is called as the panic is recovered, while its stack still stands.
func newPanicError(cause any) *PanicError { return &PanicError{Value: cause, Stack: debug.Stack()} }

// Error returns the panic's value, without the stack.
func (p *PanicError) Error() string { return fmt.Sprintf("panic: %v", p.Value) }

// Unwrap returns the panic's value if that is an error.
func (p *PanicError) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

// Permanent marks an error as one that another try cannot mend, so that
// [RetryWithBackoff] gives up on it. Its text stays the same, and nil stays nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanentError{err}
}

// IsPermanent reports whether [Permanent] has marked err, or an error that it wraps.
func IsPermanent(err error) bool {
	_, is := errors.AsType[permanentError](err)
	return is
}

type permanentError struct{ error }

func (p permanentError) Unwrap() error { return p.error }
