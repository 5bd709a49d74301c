package btxml

import (
	"cmp"
	"errors"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/xmldoc"
)

// library holds what lib folders supply. Nobody chose those files one by one, so
// what is wrong with them matters only once a tree is looked for there. Once read
// it does not change, and many documents may share it.
type library struct {
	trees          map[string]*Tree
	rivals         map[string]*Tree // a second tree of the same ID that differs from the first
	models         map[modelKey]*Model
	broken         problems // why files could not be read
	hasPrivateKeys bool
}

// ReadLib reads folders of the operating system now, and returns an option that
// stands in for every [Lib] option. The files that it is given to share that one reading.
func ReadLib(dirs ...string) (Option, error) {
	lib, err := readLibrary(disk{}, dirs)
	if err != nil {
		return nil, err
	}
	return func(c *config) { c.library = &lib }, nil
}

func readLibrary(from source, dirs []string) (lib library, err error) {
	if len(dirs) == 0 {
		return lib, nil
	}
	lib = library{trees: map[string]*Tree{}, rivals: map[string]*Tree{}, models: map[modelKey]*Model{}}
	r := reader{source: from}
	var missing problems
	for _, dir := range dirs {
		for name, err := range xmldoc.Files(from, dir) {
			if err != nil && name == dir {
				missing.addError(bough.Pos{File: dir}, cause(err))
				continue
			}
			err = cmp.Or(cause(err), r.readFound(name))
			if !errors.Is(err, ErrNotTree) {
				lib.broken.addError(bough.Pos{File: name}, err)
			}
		}
	}
	lib.hasPrivateKeys = sharePrivateKeys(r.files, false)
	for _, f := range r.files {
		lib.add(f)
	}
	return lib, missing.err()
}

func (l *library) add(f *file) {
	f.siblings = map[string]*Tree{}
	for _, tree := range f.trees {
		f.siblings[tree.ID] = tree
		switch first := l.trees[tree.ID]; {
		case first == nil || first.file == f:
			l.trees[tree.ID] = tree
		case l.rivals[tree.ID] == nil && !first.xml.SameContent(tree.xml):
			l.rivals[tree.ID] = tree
		}
	}
	for _, model := range f.models {
		l.models[model.key()] = cmp.Or(l.models[model.key()], model)
	}
}
