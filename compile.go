package bough

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/bough/bough/internal/load/extent"
	"github.com/bough/bough/internal/script"
)

// Tree is a compiled tree for agents of type A. Its instances share it.
type Tree[A any] struct{ *Program }

// Compile checks a tree and turns it into a program for agents of type A.
// If anything is wrong, the error is an [Errors] that lists it all, up to 1,000 faults.
func Compile[A any](root *Node, options ...CompileOption) (*Tree[A], error) {
	b, err := bind(root, reflect.TypeFor[A](), options)
	if err != nil {
		return nil, err
	}
	p, recipes := b.Program, b.recipes
	for mode := range modes {
		p.code[mode] = sync.OnceValue(func() *executable { return link[A](lower(p, recipes, mode)) })
	}
	p.unlinked = &executable{Program: p}
	p.failsLate = slices.ContainsFunc(p.nodes, failsLate)
	p.whyTree = sync.OnceValue(p.makeWhyTree)
	return &Tree[A]{p}, nil
}

// Validate reports what [Compile] would, but for leaves that take the wrong type of agent.
func Validate(root *Node, options ...CompileOption) error {
	_, err := bind(root, nil, options)
	return err
}

// Outline lays a tree out just as it is described, for a [Trace] that was recorded. It checks
// only the tree's size, and applies no rewrite. The program can be read, and cannot be ticked.
func Outline(root *Node) (*Program, error) {
	if _, err := measure(root); err != nil {
		return nil, err
	}
	p := &Program{root: root}
	b := &binder{Program: p, asWritten: true}
	b.expand(root, nil, &scope{})
	p.whyTree = sync.OnceValue(p.makeWhyTree)
	return p, nil
}

// New makes an instance of the tree for one agent.
func (t *Tree[A]) New(agent A, options ...Option) *Instance {
	return t.newInstance(agent, options)
}

// CompileOption adds a name that scripts and ports can use.
type CompileOption func(*binder)

// Enum makes name stand for value in scripts, in Switch cases and in integer ports.
func Enum[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32](name string, value T) CompileOption {
	return func(b *binder) {
		b.enums[name] = int(value)
		b.entryTypes = append(b.entryTypes, reflect.TypeFor[T]())
	}
}

// Func lets scripts call fn by name. It returns one value, or a value and an error.
func Func(name string, fn any) CompileOption {
	return func(b *binder) {
		f, err := script.NewFunc(fn)
		if err != nil {
			b.errors = append(b.errors, &Error{Err: fmt.Errorf("function %s: %w", name, err)})
			return
		}
		b.funcs[name] = f
		b.entryTypes = append(b.entryTypes, reflect.TypeOf(fn).Out(0))
	}
}

// The limits of a tree, with its subtrees expanded.
const (
	MaxDepth = 1000
	MaxNodes = 1_000_000
	// MaxText bounds the bytes in all attributes together.
	MaxText = 128 << 20
)

// measure returns the extent of a tree that is within the limits and free of cycles.
func measure(root *Node) (extent.Extent, error) {
	if root == nil {
		return extent.Extent{}, Errors{{Err: errors.New("the tree has no root")}}
	}
	m := extent.Measurer[*Node]{Limit: extent.Extent{Nodes: MaxNodes, Depth: MaxDepth, Text: MaxText}, Open: childrenAndText}
	size, excess := m.Measure(root)
	if excess != nil {
		return size, Errors{{Pos: excess.At.Pos, Err: excess.Err}}
	}
	return size, nil
}

func childrenAndText(n *Node) (children []*Node, text int) {
	for _, attr := range n.Attrs {
		text += len(attr.Name) + len(attr.Value)
	}
	return n.Children, text
}
