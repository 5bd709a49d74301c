package btxml

// library holds the trees found in lib folders. Nobody chose those files one
// by one, so what is wrong with them matters only once a tree is looked for there.
type library struct {
	trees  map[string]*Tree
	rivals map[string]*Tree // a second tree of the same ID that differs from the first
	broken problems         // why files could not be read
}

func (l *library) add(tree *Tree) {
	if l.trees == nil {
		l.trees, l.rivals = map[string]*Tree{}, map[string]*Tree{}
	}
	if tree.file.trees == nil {
		tree.file.trees = map[string]*Tree{}
	}
	tree.file.trees[tree.ID] = tree
	switch first := l.trees[tree.ID]; {
	case first == nil || first.file == tree.file:
		l.trees[tree.ID] = tree
	case l.rivals[tree.ID] == nil && !first.xml.SameContent(tree.xml):
		l.rivals[tree.ID] = tree
	}
}
