package bough

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/why"
)

// Status is the result of ticking a node.
type Status uint8

// The results of a tick. The zero Status is none of them: it comes with an error.
const (
	Success Status = iota + 1
	Failure
	Running
	Skipped
)

var statusNames = [...]string{"NONE", "SUCCESS", "FAILURE", "RUNNING", "SKIPPED"}

// String returns the name that tree files use, such as "SUCCESS".
func (s Status) String() string {
	if int(s) >= len(statusNames) {
		return fmt.Sprintf("Status(%d)", uint8(s))
	}
	return statusNames[s]
}

// MarshalText writes the status's name.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a status's name in any letter case.
func (s *Status) UnmarshalText(text []byte) error {
	for status := Success; status <= Skipped; status++ {
		if strings.EqualFold(strings.TrimSpace(string(text)), statusNames[status]) {
			*s = status
			return nil
		}
	}
	return fmt.Errorf("%q is not SUCCESS, FAILURE, RUNNING or SKIPPED", text)
}

func (s Status) valid() bool { return s-Success <= Skipped-Success }

func successIf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}

// Def is a type of node, declared once: the compiler, the XML loader, the
// linter and editors' palettes all read it. Constructors such as [If],
// [Action] and [Control] make one. It must not be changed.
type Def struct {
	ID    string
	Kind  Kind
	Ports []Port
	Shape Shape
	// Agent is the type that the node's functions take; nil if they take none.
	Agent reflect.Type
	// Work is set on actions that work outside the tick.
	Work *Work
	// AnyPorts is set when the node takes attributes that it does not declare.
	AnyPorts bool
	// Builtin is set on the nodes of this package.
	Builtin bool
	// Extension is set on built-in nodes that BehaviorTree.CPP does not have.
	Extension bool
	// Facts is what the compiler and the tools know of the node without running it.
	// It is for this module's own use: the zero value says that the node may do anything.
	Facts facts.Node

	faults []error // what is wrong with the declaration, for Compile to report
	// rewrite, if set, gives the children that a node is compiled with in place of its own.
	rewrite func(*Node) []*Node
	// whyRole, if set, says which special rules explain what a node did.
	whyRole func(*Node) why.Role
	// implementation is for the compiler alone to set and to read: see bindWith.
	implementation any
}

// Shape says what children a node takes. The zero Shape is a leaf's.
type Shape struct {
	Min, Max int // Max is negative when there is no limit
	// Concurrent says that the children run side by side, so that an action in
	// one branch does not wait for one that was halted in another.
	Concurrent bool
}

// Fits reports whether a node of this shape may have that many children.
func (s Shape) Fits(children int) bool { return s.Min <= children && (s.Max < 0 || children <= s.Max) }

// String says how many children fit, such as "2 to 3 children".
func (s Shape) String() string {
	switch {
	case s.Max == 0:
		return "no children"
	case s.Min == 1 && s.Max == 1:
		return "one child"
	case s.Min == 1 && s.Max < 0:
		return "at least one child"
	case s.Max < 0:
		return fmt.Sprintf("at least %d children", s.Min)
	case s.Min == s.Max:
		return fmt.Sprintf("%d children", s.Min)
	}
	return fmt.Sprintf("%d to %d children", s.Min, s.Max)
}

var (
	oneChild     = Shape{Min: 1, Max: 1}
	someChildren = Shape{Min: 1, Max: -1}
)

// Port describes one of a node's inputs or outputs.
type Port struct {
	Name      string
	Direction Direction
	Type      reflect.Type // nil if the port takes any type
	Default   string       // as a tree file would spell it; empty if there is none
	Doc       string
	Script    bool // the port holds a script, not a value
}

// Direction says whether a node reads a port, writes it, or both.
type Direction uint8

// The directions of a port.
const (
	Input Direction = 1 << iota
	Output
	InputOutput = Input | Output
)

// New returns a node of this type.
func (d *Def) New(children ...*Node) *Node {
	return &Node{ID: d.ID, Kind: d.Kind, Def: d, Children: children}
}

// Work is the part of an action that runs outside the tick, for an [Executor]
// that runs it elsewhere.
type Work struct {
	// Params is the struct type of a [Task]'s ports; nil for other actions.
	Params reflect.Type
	// Fields holds the index in Params of each port's field, in the order of [Def.Ports].
	Fields [][]int
	// Run does the work, and leaves a Task's outputs in params. It is nil for a [Remote].
	Run func(ctx context.Context, agent, params any) error
}

func (d *Def) hasPort(name string) bool {
	return slices.ContainsFunc(d.Ports, func(p Port) bool { return p.Name == name })
}

func (d *Def) portNames(yield func(string) bool) {
	for _, port := range d.Ports {
		if !yield(port.Name) {
			return
		}
	}
}
