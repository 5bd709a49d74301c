// Package script compiles and runs the script language of tree files, which
// docs/scripts.md describes.
package script

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/bough/bough/internal/board"
)

const (
	maxNesting = 1000
	maxJoined  = 64 << 10 // the longest string that a script may build, in bytes
)

// Env says what the names in a script mean.
type Env struct {
	// Slot returns the index, in the slots given to Run, of the variable with
	// this name as written, with its "@". It is called only by Compile.
	Slot func(name string) int
	// Enums are named numbers, which hide variables of the same name. The map
	// must not change while a script compiled with it is in use.
	Enums map[string]int
	// Funcs are the functions that scripts may call.
	Funcs map[string]Func
	// Forms are the functions that take their arguments as scripts.
	Forms map[string]Form
}

// Script is a compiled script. Many goroutines may run it at once.
type Script struct {
	src   string
	value valueFn
	test  testFn
}

// Compile checks src and binds its names.
func Compile(src string, env Env) (*Script, error) {
	parsed, err := parse(src)
	if err != nil {
		return nil, locate(err, src)
	}
	return compileParsed(src, parsed.statements, env)
}

// Run runs the script and returns the value of its last statement.
func (s *Script) Run(slots []*board.Entry) (board.Value, error) {
	v, err := s.value(slots)
	if err != nil {
		return board.Value{}, locate(err, s.src)
	}
	return v.Resolve(), nil
}

// Test runs the script and reports whether its last statement is true.
func (s *Script) Test(slots []*board.Entry) (bool, error) {
	ok, err := s.test(slots)
	if err != nil {
		return false, locate(err, s.src)
	}
	return ok, nil
}

// position is a byte offset in a script's source.
type position int

// fault is an error whose line and column are not worked out yet.
type fault struct {
	error
	at position
}

func (at position) errorf(format string, args ...any) error {
	return at.wrap(fmt.Errorf(format, args...))
}

func (at position) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fault{err, at}
}

// locate puts a fault's place in front of its message.
func locate(err error, src string) error {
	f := err.(fault)
	before := src[:f.at]
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	if strings.Contains(src, "\n") {
		return fmt.Errorf("script line %d, column %d: %w", 1+strings.Count(before, "\n"), column, f.error)
	}
	return fmt.Errorf("column %d: %w", column, f.error)
}

// quote shows a piece of source in a message, escaped and cut short.
func quote(text string) string { return board.OfString(text).Brief() }
