// Package btxml reads and writes behavior trees in BehaviorTree.CPP's XML
// format, versions 3 and 4, as Groot and Nav2 use it.
//
// A program fills a [Registry] with its nodes and calls [Load], [LoadFile] or
// [LoadText]. A tool calls [Read] for a [Document], which lists a file's trees
// and declared nodes without knowing what they do. [Write] saves any tree.
//
// Every error is a [bough.Errors], with a file and a line for each fault.
package btxml

import (
	"io/fs"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/standin"
	"github.com/bough/bough/nav2"
)

// Option changes how a file is read or loaded.
type Option func(*config)

type config struct {
	main     string
	nav2     nav2.Release
	verbatim bool
	libs     []string
	models   []*Model
	shared   *sharedLibs // from ReadLib
	compile  []bough.CompileOption
}

func configure(options []Option) config {
	var c config
	for _, option := range options {
		option(&c)
	}
	return c
}

// Main chooses the tree to run by its ID. An empty ID leaves the choice to the file.
func Main(id string) Option { return func(c *config) { c.main = id } }

// Lib names folders whose files supply the subtrees and node models that a
// file uses without including them.
func Lib(dirs ...string) Option { return func(c *config) { c.libs = append(c.libs, dirs...) } }

// Models declares nodes as a TreeNodesModel does, and wins over those of files.
func Models(models ...*Model) Option {
	return func(c *config) { c.models = append(c.models, models...) }
}

// Verbatim reads a file and its includes as BehaviorTree.CPP 4 does, which takes version 3's
// nodes and attributes for version 4's and translates nothing.
func Verbatim() Option { return func(c *config) { c.verbatim = true } }

// Compile passes options to [bough.Compile].
func Compile(options ...bough.CompileOption) Option {
	return func(c *config) { c.compile = append(c.compile, options...) }
}

// Load reads a file as [Read] does, and compiles its main tree for agents of
// type A. The error lists everything that is wrong with that tree.
func Load[A any](fsys fs.FS, name string, registry *Registry, options ...Option) (*bough.Tree[A], error) {
	doc, err := Read(fsys, name, options...)
	if err != nil {
		return nil, err
	}
	return compile[A](doc, registry, options)
}

// LoadFile is like [Load], and reads as [ReadFile] does.
func LoadFile[A any](path string, registry *Registry, options ...Option) (*bough.Tree[A], error) {
	doc, err := ReadFile(path, options...)
	if err != nil {
		return nil, err
	}
	return compile[A](doc, registry, options)
}

// LoadText is like [Load], and reads as [ReadText] does.
func LoadText[A any](name, text string, registry *Registry, options ...Option) (*bough.Tree[A], error) {
	doc, err := ReadText(name, text, options...)
	if err != nil {
		return nil, err
	}
	return compile[A](doc, registry, options)
}

func compile[A any](doc *Document, registry *Registry, options []Option) (*bough.Tree[A], error) {
	main, err := doc.Main()
	if err != nil {
		return nil, err
	}
	root, err := doc.Resolve(main, registry)
	if root == nil {
		return nil, err
	}
	found := problems(doc.Unknown(root, registry))
	found.addError(main.Pos, err)
	if len(found) > 0 {
		root = root.Rewrite(standin.Fill)
	}
	tree, err := bough.Compile[A](root, configure(options).compile...)
	found.addError(main.Pos, err)
	if len(found) > 0 {
		return nil, found.err()
	}
	return tree, nil
}
