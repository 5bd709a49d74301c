// Package load opens a tree file for a tool, and makes the tree runnable without
// the code of its own nodes.
package load

import (
	"cmp"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load/fault"
)

// File is a tree file with its main tree.
type File struct {
	Doc *btxml.Document
	// Root describes the main tree. Nodes that the registry does not have are in it with a nil Def.
	Root *bough.Node
}

// Loader holds what a tree will be compiled with. Every field may be left out.
type Loader struct {
	// Registry is [Registry] by default.
	Registry *btxml.Registry
	// Nodes are the stand-ins for control nodes, as for [WithStandIns].
	Nodes   map[string]string
	Compile []bough.CompileOption
}

// Load reads a file and resolves its main tree. If that fails, the error
// also has what compiling the rest of the tree would find.
func (l Loader) Load(path string, options ...btxml.Option) (file File, err error) {
	if file.Doc, err = btxml.ReadFile(path, options...); err != nil {
		return File{}, err
	}
	main, err := file.Doc.Main()
	if err != nil {
		return File{}, err
	}
	if file.Root, err = file.Doc.Resolve(main, cmp.Or(l.Registry, Registry())); err != nil {
		return File{}, fault.ByLine(append(fault.List(err), l.otherFaults(file.Root)...))
	}
	ConnectModelled(file.Root, file.Doc)
	return file, nil
}

func (l Loader) otherFaults(root *bough.Node) bough.Errors {
	if root == nil {
		return nil
	}
	anyLeaf := bough.Action("Leaf", unknownLeaf{}).Def
	root, unknown := WithStandIns(root.Rewrite(mend), l.Nodes, func(n *bough.Node) *bough.Def {
		if n.Def == nil {
			return anyLeaf
		}
		return nil
	})
	return fault.List(unknown, bough.Validate(root, l.Compile...))
}

// mend fills the gaps that Resolve has reported: a call that found no tree, and a tree with several roots.
func mend(n *bough.Node) *bough.Node {
	switch {
	case n.Def != nil:
	case n.Kind == bough.KindSubTree:
		call := bough.SubTree(n.ID, bough.AlwaysSuccess())
		n.Def, n.Children = call.Def, call.Children
	case n.ID == "BehaviorTree":
		return bough.Sequence(append(n.Children, bough.AlwaysSuccess())...)
	}
	return n
}

type unknownLeaf struct{ Ports bough.AnyPorts }

func (unknownLeaf) Tick(bough.Tick, any) bough.Status { return bough.Success }
