package btxml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/xmldoc"
)

// Resolve describes one of the document's trees, with the trees that it calls
// beneath it. A node that the registry does not have gets a nil Def, and is no
// error here; [Document.Unknown] lists those.
//
// The error lists all that keeps the tree from running, such as a missing
// include or subtree. The root is returned even so, for tools that carry on: a
// missing subtree has no child and no Def. The root is nil only when a subtree
// calls itself, or the tree is past a limit.
func (d *Document) Resolve(tree *Tree, registry *Registry) (*bough.Node, error) {
	roots, err := d.ResolveAll([]*Tree{tree}, registry)
	return roots[0], err
}

// ResolveAll is [Document.Resolve] for several trees, which share the nodes of
// those that they call. If one is too large once expanded, every root is nil.
func (d *Document) ResolveAll(trees []*Tree, registry *Registry) ([]*bough.Node, error) {
	r := resolver{Document: d, registry: registry, faults: slices.Clone(d.faults), roots: map[*Tree]*bough.Node{}}
	roots, whole := make([]*bough.Node, len(trees)), make([]*bough.Node, 0, len(trees))
	for i, tree := range trees {
		r.stopped = false
		roots[i] = r.tree(tree, 1)
		if roots[i] != nil {
			whole = append(whole, roots[i])
		}
	}
	if err := fault.OfSize(whole...); err != nil {
		r.faults.addError(bough.Pos{}, err)
		clear(roots)
	}
	if r.missed {
		r.faults = append(r.faults, d.lib.broken...)
	}
	return roots, r.faults.err()
}

type resolver struct {
	*Document
	registry *Registry
	roots    map[*Tree]*bough.Node // nil for a tree that is being resolved, or could not be
	calls    []*Tree               // the trees being resolved, outermost first
	count    int                   // how many nodes have been made
	ports    int                   // how many declared ports have been matched with calls
	missed   bool                  // a subtree was not found
	stopped  bool                  // the trees being resolved are given up
	faults   problems
}

func (r *resolver) stop(pos bough.Pos, format string, args ...any) {
	r.faults.add(pos, format, args...)
	r.stopped = true
}

func (r *resolver) tree(tree *Tree, depth int) *bough.Node {
	if root, seen := r.roots[tree]; seen {
		r.stopped = root == nil
		return root
	}
	r.roots[tree] = nil
	r.calls = append(r.calls, tree)
	nodes := r.nodes(tree.file, tree.xml.Children, depth)
	r.calls = r.calls[:len(r.calls)-1]
	switch {
	case r.stopped:
	case len(nodes) == 1:
		r.roots[tree] = nodes[0]
	default:
		r.faults.add(tree.Pos, "the tree %q must hold exactly one node, and holds %d", tree.ID, len(nodes))
		r.roots[tree] = &bough.Node{ID: treeTag, Kind: bough.KindControl, Children: nodes, Pos: tree.Pos}
	}
	return r.roots[tree]
}

func (r *resolver) nodes(f *file, elements []*xmldoc.Element, depth int) []*bough.Node {
	if len(elements) == 0 || r.stopped {
		return nil
	}
	if depth > bough.MaxDepth {
		r.stop(f.pos(elements[0]), "nodes are nested too deep: the limit is %d", bough.MaxDepth)
		return nil
	}
	r.count += len(elements)
	if r.count > bough.MaxNodes {
		r.stop(f.pos(elements[0]), "the tree has more than %d nodes", bough.MaxNodes)
		return nil
	}
	nodes, pointers := make([]bough.Node, len(elements)), make([]*bough.Node, len(elements))
	for i, e := range elements {
		pointers[i] = &nodes[i]
		r.node(&nodes[i], f, e, depth)
	}
	return pointers
}

func (r *resolver) node(n *bough.Node, f *file, e *xmldoc.Element, depth int) {
	n.ID, n.Kind, n.Pos = nodeID(e), tagKind(e), f.pos(e)
	for i, attr := range e.Attrs {
		if attr.Name == nameAttr {
			n.Name = attr.Value
		} else if attr.Name != idAttr || n.Kind == bough.KindUnknown {
			n.Attrs = slices.Grow(n.Attrs, len(e.Attrs)-i) // once, for all that are left
			n.Attrs = append(n.Attrs, bough.Attr{Name: attr.Name, Value: attr.Value})
		}
	}
	n.Children = r.nodes(f, e.Children, depth+1)
	switch {
	case n.ID == "":
		n.ID = e.Name
		r.faults.add(n.Pos, `<%s> needs an ID="…"`, e.Name)
	case n.Kind == bough.KindSubTree:
		r.call(n, f, depth)
	default:
		r.define(n)
		r.fitRelease(n, f)
	}
}

// define gives a node what the registry and the models know of it.
func (r *resolver) define(n *bough.Node) {
	var modelled, registered bough.Kind
	if model := r.Model(n.ID); model != nil {
		modelled = model.Kind
	}
	if known := r.registry.node(n.ID); known != nil {
		n.Def, registered = known.Def, known.Kind
		for _, preset := range known.Attrs {
			if _, given := n.Attr(preset.Name); !given {
				n.Attrs = append(n.Attrs, preset)
			}
		}
	}
	isLeaf := len(n.Children) == 0 && registered != bough.KindControl && registered != bough.KindDecorator
	switch {
	case isLeaf && (n.Kind == bough.KindCondition || modelled == bough.KindCondition):
		n.Kind = bough.KindCondition
	case isLeaf:
		n.Kind = cmp.Or(registered, n.Kind, modelled)
	default:
		n.Kind = cmp.Or(registered, n.Kind, modelled, bough.KindControl)
	}
}

// call puts the tree that a SubTree node calls beneath it.
func (r *resolver) call(n *bough.Node, from *file, depth int) {
	if len(n.Children) > 0 {
		r.faults.add(n.Pos, "<SubTree> calls the tree %q, and may hold no nodes of its own", n.ID)
		return
	}
	tree := r.find(n, from)
	if tree == nil || r.stopped {
		return
	}
	if i := slices.Index(r.calls, tree); i >= 0 {
		var cycle strings.Builder
		for _, caller := range r.calls[i:] {
			cycle.WriteString(caller.ID + " → ")
		}
		r.stop(n.Pos, "the tree %q calls itself: %s%s", tree.ID, cycle.String(), tree.ID)
		return
	}
	call := bough.SubTree(n.ID, r.tree(tree, depth+1))
	n.Def, n.Children = call.Def, call.Children
	if model := r.SubTreeModel(n.ID); model != nil && !r.stopped && !model.version3 && !from.version3 {
		r.applyDefaults(n, model)
	}
}

func (r *resolver) find(n *bough.Node, from *file) *Tree {
	switch called := r.callee(n.ID, from); {
	case called.Tree == nil:
		r.missed = true
		hint := cmp.Or(r.faults.hint(n.ID, r.treeIDs()), "; include its file, or name its folder as a lib")
		r.faults.add(n.Pos, "%w %q%s", ErrUnknownTree, n.ID, hint)
		return nil
	case called.rival != nil:
		r.faults.add(n.Pos, "the trees %q at %s and %s differ; include the file that is meant", n.ID, called.Pos, called.rival.Pos)
		return called.Tree
	default:
		return called.Tree
	}
}

// applyDefaults fills in the ports that a tree's model declares and a call leaves out.
func (r *resolver) applyDefaults(n *bough.Node, model *Model) {
	if autoremap, _ := n.Attr(autoremapAttr); isTrue(autoremap) {
		return
	}
	r.ports += len(model.Ports)
	if r.ports > bough.MaxNodes {
		r.stop(n.Pos, "the subtree calls have over %d ports in all", bough.MaxNodes)
		return
	}
	given := make(map[string]bool, len(n.Attrs))
	for _, attr := range n.Attrs {
		given[attr.Name] = true
	}
	for _, port := range model.Ports {
		switch {
		case given[port.Name] || !isPort(port.Name):
		case port.Default == "":
			r.faults.add(n.Pos, "the call of %q must set the port %q, which has no default at %s", n.ID, port.Name, model.Pos)
		default:
			n.Attrs = append(n.Attrs, bough.Attr{Name: port.Name, Value: port.Default})
		}
		given[port.Name] = true
	}
}
