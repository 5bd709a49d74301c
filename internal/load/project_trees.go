package load

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load/fault"
)

// Documents reads each of the project's files that holds a tree or a model, with settings
// over the project's. It passes over other XML. The error lists the files that are broken.
func (p *Project) Documents(settings Settings) (docs []Document, err error) {
	settings = settings.In(p)
	settings.Main, settings.Cache = "", cmp.Or(settings.Cache, NewCache())
	options := settings.Options()
	if _, err := settings.ReadLib(); err != nil {
		return nil, err
	}
	var broken []error
	for _, file := range p.treeFiles() {
		doc, err := btxml.ReadFile(file, options...)
		switch {
		case errors.Is(err, btxml.ErrNotTree):
		case err != nil:
			broken = append(broken, err)
		case len(doc.Trees)+len(doc.Models) > 0:
			docs = append(docs, Document{file, doc})
		}
	}
	return docs, fault.ByLine(fault.List(broken...))
}

// Roots describes every tree of the project as far as it can be. The error is that of [Project.Documents].
func (p *Project) Roots(settings Settings) (roots []*bough.Node, err error) {
	docs, err := p.Documents(settings)
	for _, doc := range docs {
		own, _ := doc.ResolveAll(doc.OwnTrees(), Registry())
		roots = append(roots, slices.DeleteFunc(own, func(root *bough.Node) bool { return root == nil })...)
	}
	return roots, err
}

// Document is a tree file that has been read.
type Document struct {
	File string
	*btxml.Document
}

// OwnTrees returns the trees that the file does not include from another.
func (d Document) OwnTrees() []*btxml.Tree {
	return slices.DeleteFunc(slices.Clone(d.Trees), func(t *btxml.Tree) bool { return t.Included })
}

func (p *Project) treeFiles() (files []string) {
	for _, path := range p.TreePaths() {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			files = append(files, path)
			continue
		}
		names, _ := TreeFiles(path) // checking reports a folder that cannot be read
		files = append(files, slices.DeleteFunc(names, p.Exclude.Cover)...)
	}
	return files
}
