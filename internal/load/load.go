// Package load opens a tree file for a tool, and makes the tree runnable without
// the code of its own nodes.
//
// The command line, a scenario and a [Project] each give [Settings], which [Settings.Over] joins.
// A [Loader] reads the file that they name, and [WithStandIns] fills in its nodes.
package load

import (
	"cmp"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/release"
	"github.com/bough/bough/internal/load/standin"
)

// File is a tree file with its main tree.
type File struct {
	Doc *btxml.Document
	// Root describes the main tree. Nodes that the registry does not have are in it with a nil Def.
	Root *bough.Node
	// Settings are those that it was loaded with, and its project's.
	Settings Settings
}

// Warnings lists the file's oddities, and the nodes whose release is in doubt.
func (f File) Warnings() bough.Errors { return slices.Concat(f.Doc.Warnings, Doubts(f.Root)) }

// Doubts returns a warning for each node of a tree whose release is in doubt.
func Doubts(root *bough.Node) bough.Errors { return release.Doubts(root) }

// Loader holds a tree's settings and, if a Go program loads it, what only that can give.
type Loader struct {
	Settings
	// Registry is [Registry] by default.
	Registry *btxml.Registry
	Compile  []bough.CompileOption
	// Overrides win over the settings.
	Overrides []btxml.Option
}

// Load is [Settings.WithProject], [Loader.Read] and then [Loader.Resolve].
func (l Loader) Load() (file File, err error) {
	if l.Settings, err = l.WithProject(); err != nil {
		return File{}, err
	}
	doc, err := l.Read()
	if err != nil {
		return File{}, err
	}
	root, err := l.Resolve(doc)
	return File{doc, root, l.For(root)}, err
}

// Read reads the tree's file, with its includes and lib folders.
func (l Loader) Read() (*btxml.Document, error) {
	// The last Main and Nav2 win, and the first Lib.
	main, lib := []btxml.Option{btxml.Main(l.Main), btxml.Nav2(l.Nav2)}, []btxml.Option{btxml.Lib(l.Lib...), l.boundModels()}
	return btxml.ReadFile(l.Tree, slices.Concat(main, l.Cache.Options(), l.Overrides, lib)...)
}

// Resolve describes a document's main tree. If that fails, the error also has
// what compiling the rest of the tree would find.
func (l Loader) Resolve(doc *btxml.Document) (*bough.Node, error) {
	main, err := doc.Main()
	if err != nil {
		return nil, err
	}
	root, err := doc.Resolve(main, cmp.Or(l.Registry, Registry()))
	if err != nil {
		return nil, fault.ByLine(append(fault.List(err), l.otherFaults(root)...))
	}
	connectModelled(root, doc)
	return root, nil
}

func (l Loader) otherFaults(root *bough.Node) bough.Errors {
	if root == nil {
		return nil
	}
	// What Resolve has reported is filled in: a call that found no tree, and a tree with
	// several roots. So are the nodes that nothing defines.
	root, unknown := WithStandIns(root, l.Nodes, func(*bough.Node) *bough.Def { return nil })
	root = root.Rewrite(standin.Fill)
	return fault.List(unknown, bough.Validate(root, append(Enums(l.Enums), l.Compile...)...))
}
