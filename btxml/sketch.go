package btxml

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
)

// Sketch is [Document.Resolve] for tools that only show a tree. Whatever would
// keep it from running is a warning: missing includes and subtrees, wrong child
// counts, and nodes that neither the registry nor the file declares. It fails
// only when a subtree calls itself, or the tree is past a limit.
func (d *Document) Sketch(tree *Tree, registry *Registry) (root *bough.Node, warnings bough.Errors, err error) {
	roots, warnings, err := d.SketchAll([]*Tree{tree}, registry)
	if err != nil {
		return nil, nil, err
	}
	return roots[0], warnings, nil
}

// SketchAll is [Document.Sketch] for several trees. A tree that many of them call is read once.
func (d *Document) SketchAll(trees []*Tree, registry *Registry) (roots []*bough.Node, warnings bough.Errors, err error) {
	roots, err = d.ResolveAll(trees, registry)
	if slices.Contains(roots, nil) {
		return nil, nil, err
	}
	var found problems
	found.addError(bough.Pos{}, err)
	reported := map[string]bool{}
	for _, n := range analysis.Nodes(roots...) {
		switch {
		case n.Def != nil:
			if shape, count := n.Def.Shape, len(n.Children); !shape.Fits(count) {
				found.add(n.Pos, "%s takes %s, not %d", n.ID, shape, count)
			}
		case isUnknown(n) && !reported[n.ID] && d.Model(n.ID) == nil && n.Kind != bough.KindAction && n.Kind != bough.KindCondition:
			reported[n.ID] = true
			d.addUnknown(&found, n, registry)
		}
	}
	return roots, found.sorted(), nil
}

// Unknown returns an error, with the nearest spelling, for each node of a
// resolved tree that has no Def, apart from those that Resolve reported.
func (d *Document) Unknown(root *bough.Node, registry *Registry) bough.Errors {
	var found problems
	for _, n := range analysis.Nodes(root) {
		if isUnknown(n) {
			d.addUnknown(&found, n, registry)
		}
	}
	return found.sorted()
}

// isUnknown is false for the placeholders that Resolve leaves where it reports a fault.
func isUnknown(n *bough.Node) bool {
	lacksID := n.Kind != bough.KindUnknown && n.ID == n.Kind.String()
	isBadTree := n.Kind == bough.KindControl && n.ID == treeTag
	return n.Def == nil && n.Kind != bough.KindSubTree && !lacksID && !isBadTree
}

func (d *Document) addUnknown(found *problems, n *bough.Node, registry *Registry) {
	hint := found.hint(n.ID, chain(registry.IDs(), slices.Values([]string{subTreeTag, "Action", "Condition", "Control", "Decorator"})))
	if d.Tree(n.ID) != nil && len(n.Children) == 0 {
		hint = `; to call the tree of that name, write <SubTree ID="` + n.ID + `"/>`
	}
	found.add(n.Pos, "unknown node %q%s", n.ID, hint)
}
