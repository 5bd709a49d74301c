// Package treefile opens the tree in a file for a tool.
package treefile

import (
	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// File is a tree file with its main tree.
type File struct {
	Doc  *btxml.Document
	Main *btxml.Tree
	// Root describes the main tree. Nodes that the registry does not have are in it with a nil Def.
	Root *bough.Node
}

// Load reads a file and resolves its main tree.
func Load(path string, registry *btxml.Registry, options ...btxml.Option) (*File, error) {
	doc, err := btxml.ReadFile(path, options...)
	if err != nil {
		return nil, err
	}
	main, err := doc.Main()
	if err != nil {
		return nil, err
	}
	root, err := doc.Resolve(main, registry)
	if err != nil {
		return nil, err
	}
	return &File{Doc: doc, Main: main, Root: root}, nil
}
