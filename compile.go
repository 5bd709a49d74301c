package bough

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/bough/bough/internal/load/extent"
	"github.com/bough/bough/internal/plain"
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

// binder turns a description into a Program's nodes: it expands subtrees,
// resolves names to slots, lays out state and gathers every error.
type binder struct {
	*Program
	recipes
	funcs  map[string]script.Func
	arena  []node
	uses   map[int][]portUse
	errors Errors
	// reported keeps a subtree's fault from being listed once for each call.
	reported map[fault]bool
	// asWritten keeps nodes from rewriting their children.
	asWritten bool
}

// bindFunc is what a [Def] does to each of its nodes: it lays out the node's state, and says how to lower it.
type bindFunc func(b *binder, n *node)

func (d *Def) bindWith(bind bindFunc) { d.implementation = bind }

type fault struct {
	node *Node
	text string
}

func bind(root *Node, agent reflect.Type, options []CompileOption) (*binder, error) {
	size, err := measure(root)
	if err != nil {
		return nil, err
	}
	b := &binder{
		Program:  &Program{root: root, agent: agent, enums: map[string]int{}, nodes: make([]*node, 0, size.Nodes)},
		funcs:    map[string]script.Func{},
		arena:    make([]node, 0, size.Nodes),
		uses:     map[int][]portUse{},
		reported: map[fault]bool{},
	}
	for _, option := range options {
		if option != nil {
			option(b)
		}
	}
	top := b.expand(root, nil, &scope{})
	b.recipes = make(recipes, len(b.nodes))
	b.surveyActions()
	b.bindAll(top)
	b.assignPlaces(top, b.newWords(1))
	if len(b.errors) == 0 {
		b.planHandover()
	}
	for _, n := range b.nodes {
		n.prepareForHalts()
	}
	b.asksAgent = b.asksAgent || len(b.funcs) > 0
	if len(b.errors) > 0 {
		slices.SortStableFunc(b.errors, func(x, y *Error) int {
			return cmp.Or(cmp.Compare(x.Pos.File, y.Pos.File), cmp.Compare(x.Pos.Line, y.Pos.Line))
		})
		if len(b.errors) >= maxErrors {
			b.errors = append(b.errors, &Error{Pos: root.Pos, Err: fmt.Errorf("only the first %d errors are listed", maxErrors)})
		}
		return nil, b.errors
	}
	return b, nil
}

// prepareForHalts is called once the node is bound, and after the same call on its parent.
func (n *NodeInfo) prepareForHalts() {
	n.hasState = len(n.scratch)+len(n.held)+len(n.cells) > 0 || n.fork != nil
	n.isBare = !n.hasState && n.onHalt == nil && n.onHalted == nil
	n.aboveBare = n.Parent
	if n.Parent != nil && n.Parent.isBare {
		n.aboveBare = n.Parent.aboveBare
	}
}

// expand gives each place in the tree a node of its own.
func (b *binder) expand(described *Node, parent *node, s *scope) *node {
	if len(b.arena) == cap(b.arena) {
		b.arena = make([]node, 0, 64)
	}
	b.arena = append(b.arena, node{Node: described, Index: len(b.nodes), Parent: parent, program: b.Program, scope: s})
	n := &b.arena[len(b.arena)-1]
	b.nodes = append(b.nodes, n)
	if described.Kind == KindSubTree {
		s = newScope(s, n)
	}
	children := described.Children
	if def := described.Def; def != nil && def.rewrite != nil && !b.asWritten {
		children = def.rewrite(described)
	}
	n.Children = make([]*node, 0, len(children))
	for _, child := range children {
		if child != nil {
			n.Children = append(n.Children, b.expand(child, n, s))
		}
	}
	n.End = len(b.nodes)
	n.marks = marksOf(n.Index, n.End)
	return n
}

// bindAll binds children first, since what a node may return depends on them.
func (b *binder) bindAll(n *node) {
	for _, child := range n.Children {
		b.bindAll(child)
	}
	if b.checkDef(n) {
		b.checkAttrs(n)
		n.Node.Def.implementation.(bindFunc)(b, n)
		b.asksAgent = b.asksAgent || !n.Node.Def.Builtin && n.Node.Def.Work == nil
	}
	b.bindGuards(n)
	for _, child := range n.Children {
		// Only a control node can tick a finished child again, so under any
		// other parent a child may as well be released as it finishes.
		releaser := child
		if n.control != nil && n.Node.Def.Kind == KindControl {
			releaser = n
		}
		releaser.scratch = append(releaser.scratch, child.held...)
	}
	if n.Parent == nil {
		n.scratch = append(n.scratch, n.held...)
	}
}

// checkDef reports whether the node is sound enough to bind.
func (b *binder) checkDef(n *node) bool {
	def := n.Node.Def
	if def == nil || def.implementation == nil {
		b.fail(n, "unknown node %q", n.Node.ID)
		return false
	}
	for _, err := range def.faults {
		b.fail(n, "%w", err)
	}
	b.checkAgent(n, def.Agent)
	if i := slices.Index(n.Node.Children, nil); i >= 0 {
		b.fail(n, "child %d is nil", i+1)
	} else if count := len(n.Children); !def.Shape.Fits(count) {
		b.fail(n, "%s takes %s, not %d", n.Node.ID, def.Shape, count)
	}
	return len(def.faults) == 0
}

func (b *binder) checkAgent(n *node, takes reflect.Type) {
	if b.agent != nil && takes != nil && !b.agent.AssignableTo(takes) {
		b.fail(n, "takes an agent of type %v, but the tree is compiled for %v", takes, b.agent)
	}
}

func (b *binder) checkAttrs(n *node) {
	def := n.Node.Def
	if len(n.Children) > 0 && flag(n.Node, urgentAttr) && !b.firstRules {
		b.fail(n, "only an action can be urgent: put %s on each one beneath it that must not wait", urgentAttr)
	}
	if def.AnyPorts {
		return
	}
	for _, attr := range n.Node.Attrs {
		if isPortName(attr.Name) && !def.hasPort(attr.Name) {
			hint := plain.Hint(attr.Name, def.portNames)
			if hint == "" && def.Builtin && len(n.Children) == 0 {
				hint = "; if you mean a node of your own, register it, script it or rename it: declaring it does not replace the built-in one"
			}
			b.fail(n, "%s has no port %q%s", def.ID, attr.Name, hint)
		}
	}
}

// assignPlaces shares one word among nodes of which only one path can run at a
// time. The word holds the mark of the deepest node on that path.
func (b *binder) assignPlaces(n *node, place int32) {
	n.place = place
	for _, child := range n.Children {
		if n.control != nil && child.mayRun {
			b.assignPlaces(child, b.newWords(1))
		} else {
			b.assignPlaces(child, place)
		}
	}
}

func (b *binder) newWords(count int) int32 {
	b.words += count
	return int32(b.words - count)
}

func (b *binder) failMissing(n *node, port string) { b.fail(n, "%s needs port %q", n.Node.ID, port) }

// maxErrors bounds the list, each of whose paths may be a thousand labels long.
const maxErrors = 1000

func (b *binder) fail(n *node, format string, args ...any) {
	if len(b.errors) >= maxErrors {
		return
	}
	err := fmt.Errorf(format, args...)
	if seen := (fault{n.Node, err.Error()}); !b.reported[seen] {
		b.reported[seen] = true
		b.errors = append(b.errors, n.errorOf(err))
	}
}

func (b *binder) bindFlag(n *node, name string) {
	if _, err := parseFlag(n.Node, name); err != nil {
		b.fail(n, "%s: %v", name, err)
	}
}
