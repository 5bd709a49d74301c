package load

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/standin"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/nav2"
)

// Registry holds the nodes that the tools know: the built-in ones and Nav2's. Do not add to it.
var Registry = sync.OnceValue(func() *btxml.Registry { return btxml.NewRegistry(nav2.Nodes()...) })

// IsLeaf reports whether a node has no children and calls no subtree.
func IsLeaf(n *bough.Node) bool { return len(n.Children) == 0 && n.Kind != bough.KindSubTree }

// IsControl reports whether a node is a control node or a decorator with children.
// One that nothing defines has a nil Def.
func IsControl(n *bough.Node) bool { return len(n.Children) > 0 && n.Kind != bough.KindSubTree }

// UnknownControls returns the sorted IDs of the control nodes and decorators that nothing defines.
func UnknownControls(root *bough.Node) []string {
	ids := map[string]bool{}
	for _, n := range analysis.Nodes(root) {
		if n.Def == nil && IsControl(n) {
			ids[n.ID] = true
		}
	}
	return slices.Sorted(maps.Keys(ids))
}

// Control returns the known control node or decorator with the given ID.
func Control(id string) (*bough.Def, error) {
	def := Registry().Lookup(id)
	if def == nil {
		return nil, fmt.Errorf("unknown control node %q%s", id, plain.Hint(id, controlIDs()))
	}
	if def.Shape.Max == 0 {
		return nil, fmt.Errorf("%s is a leaf, and cannot stand in for a control node", id)
	}
	return def, nil
}

// ControlHint suggests the known control node that an ID may be a slip for, as [plain.CloseHint] does.
func ControlHint(id string) string { return plain.CloseHint(id, controlIDs()) }

func controlIDs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for id := range Registry().IDs() {
			if Registry().Lookup(id).Shape.Max != 0 && !yield(id) {
				return
			}
		}
	}
}

// WithStandIns returns a copy of a tree with stand-ins, which keep the ID, name and
// guards of the nodes that they replace.
//
// It asks leaf about every leaf: one that nothing defines has a nil Def. A nil
// answer keeps the leaf, and any other, which should take [bough.AnyPorts],
// replaces its Def. A leaf that is declared as a condition stays one.
//
// The nodes map the IDs of control nodes to those of known ones, as a scenario's
// "nodes" does. The error is a [bough.Errors] that lists each stand-in that is not
// known. The tree is returned even so, with a Sequence in those places, so that the
// rest of it can be checked. An unknown control node with no stand-in keeps its nil Def.
func WithStandIns(root *bough.Node, nodes map[string]string, leaf func(*bough.Node) *bough.Def) (*bough.Node, error) {
	faults := map[string]*bough.Error{}
	root = root.Rewrite(func(n *bough.Node) *bough.Node {
		if IsLeaf(n) {
			StandIn(n, leaf(n))
		} else if with := nodes[n.ID]; with != "" && IsControl(n) {
			def, err := Control(with)
			if err != nil && faults[n.ID] == nil {
				faults[n.ID] = &bough.Error{Pos: n.Pos, Err: err}
			}
			standin.Become(n, cmp.Or(def, Registry().Lookup("Sequence")))
		}
		return n
	})
	var list bough.Errors
	for _, id := range slices.Sorted(maps.Keys(faults)) {
		list = append(list, faults[id])
	}
	return root, fault.ByLine(list)
}

// StandIn changes n into a stand-in that does what def does, unless def is nil.
func StandIn(n *bough.Node, def *bough.Def) {
	if def == nil {
		return
	}
	Connect(n)
	n.Def = def
	if IsLeaf(n) && n.Kind != bough.KindCondition && n.Kind != bough.KindUnknown {
		n.Kind = bough.KindAction
	}
}
