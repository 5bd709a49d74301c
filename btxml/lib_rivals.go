package btxml

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/bough/bough/internal/load/xmldoc"
)

// callee is the tree that a call means, which is nil if no file has one of that ID.
type callee struct {
	*Tree
	// rival is a different tree of the same ID that may be meant as well.
	rival *Tree
	// passedOver is a different one that lost because it lies in another folder.
	passedOver *Tree
}

// callee finds a called tree in the calling file, else the document, else the lib folders.
func (d *Document) callee(id string, from *file) callee {
	if tree := cmp.Or(from.siblings[id], d.trees[id]); tree != nil {
		return callee{Tree: tree}
	}
	if !d.lib.disputed[id] {
		return callee{Tree: d.lib.first(id)}
	}
	if tree := d.lib.includedBy(from, id); tree != nil {
		return callee{Tree: tree}
	}
	// Programs often register one folder, while older copies lie in others.
	all := d.lib.trees[id]
	near := slices.DeleteFunc(slices.Clone(all), func(t *Tree) bool { return t.file.folder != from.folder })
	if len(near) == 0 {
		return callee{Tree: all[0], rival: unlike(all[0], all)}
	}
	return callee{Tree: near[0], rival: unlike(near[0], near), passedOver: unlike(near[0], all)}
}

func (l *library) first(id string) *Tree {
	if len(l.trees[id]) == 0 {
		return nil
	}
	return l.trees[id][0]
}

// unlike returns the first of the others that differs from a tree, or nil.
func unlike(tree *Tree, others []*Tree) *Tree {
	for _, other := range others {
		if !tree.xml.SameContent(other.xml) {
			return other
		}
	}
	return nil
}

// includedBy returns the tree with an ID in the files that a lib file includes, at any depth, or nil.
func (l *library) includedBy(from *file, id string) *Tree {
	seen := map[*file]bool{nil: true}
	for queue := []*file{from}; len(queue) > 0; queue = queue[1:] {
		if tree := queue[0].siblings[id]; tree != nil {
			return tree
		}
		for _, name := range slices.Backward(queue[0].includes) { // the later wins
			if f := l.files[filepath.Clean(name)]; !seen[f] {
				seen[f] = true
				queue = append(queue, f)
			}
		}
	}
	return nil
}

// warnOfRivals warns, once for each tree, where the document's trees lead to one that won by its folder.
func (d *Document) warnOfRivals() {
	var warnings problems
	seen := map[*Tree]bool{nil: true}
	for queue := slices.Clone(d.Trees); len(queue) > 0; queue = queue[1:] {
		from := queue[0].file
		queue[0].xml.Walk(func(e *xmldoc.Element) {
			if e.Name != subTreeTag {
				return
			}
			called := d.callee(nodeID(e), from)
			if seen[called.Tree] || called.rival != nil {
				return
			}
			seen[called.Tree] = true
			queue = append(queue, called.Tree)
			if called.passedOver != nil {
				warnings.add(from.pos(e), "%q is taken from this folder, at %s, though the one at %s differs; include the file that is meant",
					called.ID, called.Pos, called.passedOver.Pos)
			}
		})
	}
	d.Warnings = append(d.Warnings, warnings.sorted()...)
}
