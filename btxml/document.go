package btxml

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/xmldoc"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/nav2"
)

// Document is a tree file with all that it includes, in version 4's terms.
// It needs no registry, and may be used from several goroutines.
type Document struct {
	// Trees and Models list the file's own in order, then those that it
	// includes. Those of lib folders are found by ID, and are not listed.
	Trees  []*Tree
	Models []*Model
	// Warnings are oddities that do not keep a tree from running.
	Warnings bough.Errors

	file   *file
	files  []*file      // it, and those that it includes
	mainID string       // from the options
	nav2   nav2.Release // likewise
	trees  map[string]*Tree
	models map[modelKey]*Model
	lib    library
	faults problems // includes that could not be read
}

// newDocument joins files, of which the last is the one that was named. A
// file comes after those that it includes, so its definitions replace theirs.
func newDocument(files []*file, lib library, config config) *Document {
	own := files[len(files)-1]
	d := &Document{file: own, files: files, mainID: config.main, nav2: config.nav2, lib: lib, trees: map[string]*Tree{}, models: map[modelKey]*Model{}}
	d.Trees, d.Models = slices.Clip(own.trees), slices.Clip(own.models)
	for _, f := range files {
		for _, tree := range f.trees {
			if old := d.trees[tree.ID]; old != nil {
				f.warnings.add(tree.Pos, "the tree %q replaces the one at %s", tree.ID, old.Pos)
			}
			tree.Included = f != own
			d.trees[tree.ID] = tree
		}
		for _, model := range f.models {
			model.Included = f != own
			d.models[model.key()] = model
		}
		if f != own {
			d.Trees, d.Models = append(d.Trees, f.trees...), append(d.Models, f.models...)
		}
	}
	for _, model := range config.models {
		d.models[model.key()] = model
	}
	for _, f := range files {
		d.warnOfRelease(f)
		d.Warnings = append(d.Warnings, f.warnings.sorted()...)
		d.faults = append(d.faults, f.faults...)
	}
	if len(lib.trees) > 0 {
		d.warnOfRivals()
	}
	return d
}

// IsVersion3 reports whether a file of the document or its lib folders, as a [bough.Pos] names it, was read as version 3.
func (d *Document) IsVersion3(name string) bool {
	if i := slices.IndexFunc(d.files, func(f *file) bool { return f.name == name }); i >= 0 {
		return d.files[i].version3
	}
	f := d.lib.files[filepath.Clean(name)]
	return f != nil && f.version3
}

// Tree is one <BehaviorTree> of a document.
type Tree struct {
	ID       string
	Pos      bough.Pos
	Included bool // it is from another file

	file *file
	xml  *xmldoc.Element
}

// Tree returns the tree with the given ID in the document or its lib folders, or nil.
func (d *Document) Tree(id string) *Tree { return cmp.Or(d.trees[id], d.lib.first(id)) }

func (d *Document) treeIDs() iter.Seq[string] {
	return chain(maps.Keys(d.trees), maps.Keys(d.lib.trees))
}

// Main returns the tree to run: the one that the [Main] option names, else the
// file's main_tree_to_execute, else the only one that no other calls. Included
// trees are candidates only if the file has none of its own.
func (d *Document) Main() (*Tree, error) {
	root := d.file.xml.Root
	pos := d.file.pos(root)
	if id := cmp.Or(d.mainID, trimmed(root, mainAttr)); id != "" {
		if tree := d.Tree(id); tree != nil {
			return tree, nil
		}
		hint := plain.Hint(id, d.treeIDs())
		if hint == "" && len(d.Trees) > 0 {
			hint = "; the file has " + listTrees(d.Trees)
		}
		return nil, d.withFaults(problem(pos, "there is no tree %q to run%s", id, hint))
	}
	switch candidates := d.candidates(); len(candidates) {
	case 0:
		return nil, d.withFaults(problem(pos, "%w", ErrNoTrees))
	case 1:
		return candidates[0], nil
	default:
		return nil, d.withFaults(problem(pos, "%w; choose the main tree from %s", ErrNoMain, listTrees(candidates)))
	}
}

// Mains returns the main tree or, where several could be that, all of those.
func (d *Document) Mains() ([]*Tree, error) {
	main, err := d.Main()
	if errors.Is(err, ErrNoMain) {
		return d.candidates(), nil
	} else if err != nil {
		return nil, err
	}
	return []*Tree{main}, nil
}

// withFaults adds the includes that failed, which may be the cause, to an error.
func (d *Document) withFaults(err *bough.Error) error {
	return append(slices.Clone(d.faults), err).err()
}

// candidates returns the trees that may be the main one.
func (d *Document) candidates() []*Tree {
	trees := slices.DeleteFunc(slices.Clone(d.Trees), func(t *Tree) bool {
		return d.trees[t.ID] != t || t.Included != d.Trees[0].Included
	})
	if len(trees) < 2 {
		return trees
	}
	called := map[string]bool{}
	for _, tree := range d.Trees {
		tree.xml.Walk(func(e *xmldoc.Element) {
			if e.Name == subTreeTag && nodeID(e) != tree.ID {
				called[nodeID(e)] = true
			}
		})
	}
	first := trees[0]
	trees = slices.DeleteFunc(trees, func(t *Tree) bool { return called[t.ID] })
	if len(trees) == 0 {
		return []*Tree{first} // they call each other, and resolving names the cycle
	}
	return trees
}

func listTrees(trees []*Tree) string {
	ids := make([]string, len(trees))
	for i, tree := range trees {
		ids[i] = fmt.Sprintf("%q", tree.ID)
	}
	return strings.Join(ids, ", ")
}

// chain yields the names of each list in turn.
func chain(lists ...iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, list := range lists {
			for name := range list {
				if !yield(name) {
					return
				}
			}
		}
	}
}
