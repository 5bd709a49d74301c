package btxml

import (
	"cmp"
	"fmt"
	"io"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/xmldoc"
)

// Write writes a tree as a version 4 file, under the given ID, with the
// subtrees that it calls and a TreeNodesModel of the nodes that are not built in.
//
// The notes list each place that BehaviorTree.CPP would refuse, such as one of
// bough's extensions. Nothing is written if the tree holds something that a
// file cannot, such as a constant with no text form.
func Write(w io.Writer, id string, root *bough.Node) (notes bough.Errors, err error) {
	if err := fault.OfSize(root); err != nil {
		return nil, err
	}
	id = cmp.Or(id, "MainTree")
	b := builder{
		root:    element(rootTag, formatAttr, "4", mainAttr, id),
		origins: map[*xmldoc.Element]*bough.Node{},
		names:   map[call]string{},
		bodies:  map[[2]string]string{},
		uses:    map[string]int{id: 1},
		models:  map[string]*xmldoc.Element{},
		actions: map[string]bool{},
		palette: element(modelsTag),
	}
	b.findActions(root)
	main := element(treeTag, idAttr, id)
	over(b.root, main)
	over(main, b.node(root, &bough.Node{ID: id}))
	if len(b.faults) > 0 {
		return nil, b.faults.err()
	}
	if len(b.palette.Children) > 0 {
		b.root.Children = append(b.root.Children, b.palette)
	}
	notes = portability(b.root, func(e *xmldoc.Element) *bough.Node {
		return cmp.Or(b.origins[e], &bough.Node{ID: e.Get(idAttr)})
	})
	return notes, (&xmldoc.Document{Root: b.root}).Write(w)
}

// builder turns nodes into elements.
type builder struct {
	root    *xmldoc.Element
	origins map[*xmldoc.Element]*bough.Node
	names   map[call]string      // the ID under which each called tree is written
	bodies  map[[2]string]string // the same, by the ID asked for and the tree's text
	uses    map[string]int       // how many trees have asked for each ID
	models  map[string]*xmldoc.Element
	actions map[string]bool // the IDs of which some node is no condition
	palette *xmldoc.Element
	faults  problems
}

type call struct {
	id   string
	root *bough.Node
}

func (b *builder) fault(n *bough.Node, format string, args ...any) {
	b.faults = append(b.faults, nodeProblem(n, format, args...))
}

// nodeProblem places a problem at a node's line or, if it was built in Go, its label.
func nodeProblem(n *bough.Node, format string, args ...any) *bough.Error {
	err := problem(n.Pos, format, args...)
	if n.Pos == (bough.Pos{}) {
		err.Path = n.Label()
	}
	return err
}

func (b *builder) node(n, parent *bough.Node) *xmldoc.Element {
	if n == nil || n.ID == "" {
		b.fault(parent, "a child is nil, or has no ID")
		return element("nil")
	}
	var e *xmldoc.Element
	if n.Kind == bough.KindSubTree {
		e = element(subTreeTag, idAttr, b.subTree(n))
	} else {
		e = b.tag(n)
		for _, child := range n.Children {
			e.Children = append(e.Children, b.node(child, n))
		}
	}
	if n.Name != "" {
		e.Set(nameAttr, n.Name)
	}
	for _, attr := range n.Attrs {
		if !hasText(n, attr) {
			b.fault(n, "the value of %s has no text form", attr.Name)
		}
		e.Attrs = append(e.Attrs, xmldoc.Attr{Name: attr.Name, Value: attr.Value})
	}
	if err := e.CheckAttrs(); err != nil {
		b.fault(n, "%w", err)
	}
	b.origins[e] = n
	return e
}

// hasText is false for a Go constant that no file can hold.
func hasText(n *bough.Node, attr bough.Attr) bool {
	if attr.Value != "" {
		return true
	}
	_, ok := n.Attr(attr.Name)
	return ok
}

// tag returns the element for a node, and declares the node in the model. It is
// <ID/> where that says enough, since BehaviorTree.CPP takes no other form
// under a ReactiveSequence.
func (b *builder) tag(n *bough.Node) *xmldoc.Element {
	var implied bough.Kind
	if n.Def != nil && n.Def.Builtin {
		implied = n.Def.Kind
	} else if model := b.declare(n); model != nil {
		implied = tagKind(model)
	}
	// The long form has no room for an attribute that is itself named ID.
	_, hasID := n.Attr(idAttr)
	if canBeTag(n.ID) && (hasID || forbidden(n.ID) == "" && (n.Kind != bough.KindCondition || implied == n.Kind)) {
		return element(n.ID)
	}
	return element(cmp.Or(n.Kind, implied, bough.KindAction).String(), idAttr, n.ID)
}

// findActions keeps the model from making conditions of all an ID's nodes when only some are.
func (b *builder) findActions(root *bough.Node) {
	for _, n := range analysis.Nodes(root) {
		if n.IsAction() {
			b.actions[n.ID] = true
		}
	}
}

// declare returns the model of a node's type, or nil if nothing is known of it.
func (b *builder) declare(n *bough.Node) *xmldoc.Element {
	model := b.models[n.ID]
	if model == nil && n.Kind != bough.KindUnknown {
		model = modelElement(n)
		if n.Kind == bough.KindCondition && b.actions[n.ID] {
			model.Name = bough.KindAction.String()
		}
		b.models[n.ID] = model
		b.palette.Children = append(b.palette.Children, model)
	}
	return model
}

// canBeTag reports whether <id/> is XML, and means the node of that ID.
func canBeTag(id string) bool {
	return xmldoc.IsName(id) && tagKind(&xmldoc.Element{Name: id}) == bough.KindUnknown && id != treeTag
}

// subTree writes the tree that a node calls, once, and returns its ID in the
// file. That has a number added if a different tree has the ID already.
func (b *builder) subTree(n *bough.Node) string {
	if len(n.Children) != 1 {
		if len(n.Children) > 1 {
			b.fault(n, "a subtree has one root, not %d", len(n.Children))
		}
		return n.ID
	}
	key := call{n.ID, n.Children[0]}
	if b.names[key] == "" {
		body := b.node(key.root, n)
		text := [2]string{n.ID, body.String()}
		if b.bodies[text] == "" {
			b.bodies[text] = b.freeID(n.ID)
			b.root.Children = append(b.root.Children, over(element(treeTag, idAttr, b.bodies[text]), body))
		}
		b.names[key] = b.bodies[text]
	}
	return b.names[key]
}

func (b *builder) freeID(id string) string {
	b.uses[id]++
	if b.uses[id] == 1 {
		return id
	}
	return b.freeID(fmt.Sprintf("%s_%d", id, b.uses[id]))
}
