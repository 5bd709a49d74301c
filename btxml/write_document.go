package btxml

import (
	"io"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/xmldoc"
)

// Write writes the document's own file as version 4, with its comments and its
// editor's metadata. Includes stay includes. The notes are as for [Write].
func (d *Document) Write(w io.Writer) (notes bough.Errors, err error) {
	root := d.file.xml.Root.Clone()
	if root.Has(formatAttr) {
		root.Set(formatAttr, "4")
	} else {
		root.Attrs = slices.Insert(root.Attrs, 0, xmldoc.Attr{Name: formatAttr, Value: "4"})
	}
	if d.mainID != "" {
		root.Set(mainAttr, d.mainID)
	}
	d.keepWrapping(root)
	declared := d.shortenTags(root)
	mergeModels(root, declared)
	notes = portability(root, func(e *xmldoc.Element) *bough.Node {
		return &bough.Node{Pos: d.file.pos(e), Def: (*Registry)(nil).Lookup(nodeID(e))}
	})
	return notes, (&xmldoc.Document{Root: root, After: d.file.xml.After}).Write(w)
}

// shortenTags writes <Condition ID="X"/> as <X/> under each ReactiveSequence,
// where BehaviorTree.CPP takes nothing else, if a declaration can keep the
// node's kind. It returns the declarations that the file lacks.
func (d *Document) shortenTags(root *xmldoc.Element) (declared []*xmldoc.Element) {
	actions := map[string]bool{}
	walkNodes(root, func(e *xmldoc.Element) {
		if e.Name == bough.KindAction.String() {
			actions[nodeID(e)] = true
		}
	})
	kinds := map[string]bough.Kind{}
	for id, builtin := range builtins() {
		kinds[id] = builtin.Kind
	}
	for _, model := range d.Models {
		if model.Kind != bough.KindSubTree {
			kinds[model.ID] = model.Kind
		}
	}
	walkNodes(root, func(parent *xmldoc.Element) {
		for _, e := range refusedChildren(parent) {
			id, kind := nodeID(e), tagKind(e)
			if !canBeTag(id) || forbidden(id) != "" {
				continue
			}
			if _, known := kinds[id]; !known && (kind != bough.KindCondition || !actions[id]) {
				kinds[id] = kind
				declared = append(declared, element(e.Name, idAttr, id))
			}
			if kind != bough.KindCondition || kinds[id] == kind {
				setID(e, id)
			}
		}
	})
	return declared
}

// mergeModels leaves a file one TreeNodesModel at most, as BehaviorTree.CPP demands.
func mergeModels(root *xmldoc.Element, more []*xmldoc.Element) {
	all := slices.Collect(root.Named(modelsTag))
	if len(all) == 0 {
		if len(more) > 0 {
			root.Children = append(root.Children, over(element(modelsTag), more...))
		}
		return
	}
	first := all[0]
	for _, other := range all[1:] {
		first.Absorb(other)
	}
	first.Absorb(over(element(modelsTag), more...))
	root.Children = slices.DeleteFunc(root.Children, func(e *xmldoc.Element) bool { return e.Name == modelsTag && e != first })
}
