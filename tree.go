// Package bough is a behavior-tree engine for robots, game servers and agents.
//
// Describe a tree with constructors such as [Sequence] and [ReactiveFallback], or
// load it with package btxml. [Compile] it once, and make an [Instance] for each
// agent with [Tree.New]. Then call [Instance.Tick] yourself, [Instance.Run] it in
// real time, or tick a whole [Crowd].
//
// Leaves are functions or methods of your own agent type:
//
//   - [If] and [Condition] answer a question.
//   - [Do] acts at once.
//   - [Poll] and [Action] are called on each tick until they finish.
//   - [Go] and [Task] run on a goroutine, and are cancelled when halted.
//
// The second of each pair has ports: fields that the tree connects to constants or
// to entries of a [Blackboard]. Control nodes of your own implement [Controller].
package bough

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bough/bough/internal/analysis/facts"
	"github.com/bough/bough/internal/board"
)

// Node describes one node of a tree. It is plain data, made by this package's
// constructors or read from a file, and does nothing until it is compiled.
// A Node may stand in several places: each place gets state of its own.
//
// Its methods return a changed copy and leave the original alone.
type Node struct {
	ID       string  // the node's type, such as "Sequence"; for a subtree, the tree's ID
	Name     string  // optional
	Kind     Kind    // as declared; it may be more exact than Def.Kind
	Attrs    []Attr  // ports, guards such as _skipIf, and editors' metadata, in order
	Children []*Node // a subtree's one child is the root of the tree that it calls
	Def      *Def    // what the node does; nil if nothing defines its ID
	Pos      Pos     // where it was read, if from a file
}

// Attr is an attribute as a tree file holds it: a literal, a "{key}" or a script.
type Attr struct {
	Name, Value string

	goValue  any // what With was given
	textless bool
}

// Kind is a node's role in a tree.
type Kind uint8

// The kinds of node. A leaf that nothing declares is KindUnknown, and counts as an action.
const (
	KindUnknown Kind = iota
	KindAction
	KindCondition
	KindControl
	KindDecorator
	KindSubTree
)

// String returns the kind's element name in tree files, such as "Action".
func (k Kind) String() string {
	return [...]string{"Unknown", "Action", "Condition", "Control", "Decorator", "SubTree"}[k]
}

// Label returns the node's name, else its ID.
func (n *Node) Label() string { return cmp.Or(n.Name, n.ID) }

// IsAction reports whether the node is a leaf that is not declared as a condition.
func (n *Node) IsAction() bool {
	return len(n.Children) == 0 && (n.Kind == KindAction || n.Kind == KindUnknown)
}

// Attr returns the text of the named attribute. There is none if the node lacks
// it, or if it is a Go constant that no file can hold, such as a function.
func (n *Node) Attr(name string) (value string, ok bool) {
	attr, ok := n.attr(name)
	return attr.Value, ok && !attr.textless
}

func (n *Node) attr(name string) (Attr, bool) {
	for _, attr := range n.Attrs {
		if attr.Name == name {
			return attr, true
		}
	}
	return Attr{}, false
}

// Named gives the node a name, which paths, traces and pictures show in place of its ID.
func (n *Node) Named(name string) *Node {
	named := *n
	named.Name = name
	return &named
}

// With sets a port or another attribute. A string means what it does in a tree
// file, so "{goal}" is a blackboard entry. Any other value is a constant.
func (n *Node) With(name string, value any) *Node {
	attr := Attr{Name: name}
	if text, ok := value.(string); ok {
		attr.Value = text
	} else {
		var err error
		attr.Value, err = board.Format(value)
		attr.goValue, attr.textless = value, err != nil
	}
	changed := *n
	changed.Attrs = slices.Clone(n.Attrs)
	if i := slices.IndexFunc(n.Attrs, func(a Attr) bool { return a.Name == name }); i >= 0 {
		changed.Attrs[i] = attr
	} else {
		changed.Attrs = append(changed.Attrs, attr)
	}
	return &changed
}

// Over gives the node its children.
func (n *Node) Over(children ...*Node) *Node {
	parent := *n
	parent.Children = children
	return &parent
}

// Rewrite returns a copy of the tree in which each node, children first, is
// replaced by what change returns for it. The node that change gets is a
// shallow copy, which it may alter and return. A node that stands in several
// places is rewritten once.
func (n *Node) Rewrite(change func(*Node) *Node) *Node {
	done := map[*Node]*Node{nil: nil}
	var rewrite func(*Node) *Node
	rewrite = func(old *Node) *Node {
		if made, ok := done[old]; ok {
			return made
		}
		made := old.Over(make([]*Node, len(old.Children))...)
		done[old] = made
		for i, child := range old.Children {
			made.Children[i] = rewrite(child)
		}
		done[old] = change(made)
		return done[old]
	}
	return rewrite(n)
}

// IsCondition reports whether the node only asks: a leaf that is declared as a
// condition, or an Inverter or Debounce of one.
func (n *Node) IsCondition() bool {
	for n != nil && n.Def != nil && n.Def.Facts.Restates && len(n.Children) == 1 {
		n = n.Children[0]
	}
	return n != nil && n.Kind == KindCondition
}

// SkipIf skips the node if the script holds when it would start.
func (n *Node) SkipIf(script string) *Node { return n.With("_skipIf", script) }

// SuccessIf succeeds without ticking the node if the script holds when it would start.
func (n *Node) SuccessIf(script string) *Node { return n.With("_successIf", script) }

// FailureIf fails without ticking the node if the script holds when it would start.
func (n *Node) FailureIf(script string) *Node { return n.With("_failureIf", script) }

// While asks the script on every tick. When it stops holding, the node is halted and skipped.
func (n *Node) While(script string) *Node { return n.With("_while", script) }

// OnSuccess runs the script when the node succeeds.
func (n *Node) OnSuccess(script string) *Node { return n.With("_onSuccess", script) }

// OnFailure runs the script when the node fails.
func (n *Node) OnFailure(script string) *Node { return n.With("_onFailure", script) }

// Post runs the script when the node succeeds or fails, after the two above.
func (n *Node) Post(script string) *Node { return n.With("_post", script) }

// OnHalted runs the script when the node is halted.
func (n *Node) OnHalted(script string) *Node { return n.With("_onHalted", script) }

var guardAttrs = [...]string{"_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess", "_onFailure", "_post", "_onHalted"}

// IsScript reports whether the named attribute of the node holds a script.
func (n *Node) IsScript(attribute string) bool {
	if slices.Contains(guardAttrs[:], attribute) || attribute == scoreAttr || attribute == weightAttr {
		return true
	}
	if n.Def != nil {
		for _, port := range n.Def.Ports {
			if port.Name == attribute {
				return port.Script
			}
		}
	}
	return false
}

const weightAttr, scoreAttr = "_weight", "_score"

const autoremap, sharePrivate = facts.Autoremap, facts.SharePrivate

// isPortName is false for guards and editors' metadata.
func isPortName(name string) bool { return !strings.HasPrefix(name, "_") }

func (a Attr) constant() board.Value {
	switch {
	case a.goValue != nil:
		return board.Of(a.goValue)
	case a.Name == "":
		return board.Value{}
	}
	return board.Literal(a.Value)
}

// flag reads a boolean attribute; bindFlag has reported one that is no boolean.
func flag(n *Node, name string) bool {
	on, _ := parseFlag(n, name)
	return on
}

var decodeBool = board.CodecOf[bool]().Decode

func parseFlag(n *Node, name string) (bool, error) {
	attr, _ := n.attr(name)
	if strings.TrimSpace(attr.Value) == "" {
		return false, nil
	}
	return decodeBool(attr.constant())
}
