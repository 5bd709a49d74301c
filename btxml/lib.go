package btxml

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/xmldoc"
)

// library holds what lib folders supply. Nobody chose those files one by one, so
// what is wrong with them matters only once a tree is looked for there. Once read
// it does not change, and many documents may share it.
type library struct {
	trees          map[string][]*Tree // by ID, the last of each file that has one
	disputed       map[string]bool    // the IDs whose trees differ
	models         map[modelKey]*Model
	names          libFiles
	files          map[string]*file // by name
	broken         problems         // why files could not be read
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

func (c config) readLibrary(from source) (library, error) {
	if c.library != nil {
		return *c.library, nil
	}
	return readLibrary(from, c.libs)
}

func readLibrary(from source, dirs []string) (lib library, err error) {
	if len(dirs) == 0 {
		return lib, nil
	}
	lib = library{
		trees: map[string][]*Tree{}, disputed: map[string]bool{}, models: map[modelKey]*Model{},
		names: libFiles{}, files: map[string]*file{},
	}
	names, err := lib.list(from, dirs)
	r := reader{source: from, libFiles: lib.names}
	for _, name := range names {
		if err := r.readFound(name); !errors.Is(err, ErrNotTree) {
			lib.broken.addError(bough.Pos{File: name}, err)
		}
	}
	lib.hasPrivateKeys = sharePrivateKeys(r.files, false)
	for _, f := range r.files {
		lib.add(f)
	}
	return lib, err
}

// list finds every file before any is read, since one may include another.
func (l *library) list(from source, dirs []string) (names []string, err error) {
	var missing problems
	for _, dir := range dirs {
		for name, err := range xmldoc.Files(from, dir) {
			switch {
			case err == nil:
				names = append(names, name)
				l.names.add(name)
			case name == dir:
				missing.addError(bough.Pos{File: dir}, fault.Cause(err))
			default:
				l.broken.addError(bough.Pos{File: name}, fault.Cause(err))
			}
		}
	}
	return names, missing.err()
}

func (l *library) add(f *file) {
	l.files[filepath.Clean(f.name)] = f
	f.siblings = map[string]*Tree{}
	for _, tree := range f.trees {
		f.siblings[tree.ID] = tree
	}
	for id, tree := range f.siblings {
		l.trees[id] = append(l.trees[id], tree)
		l.disputed[id] = l.disputed[id] || !l.trees[id][0].xml.SameContent(tree.xml)
	}
	for _, model := range f.models {
		l.models[model.key()] = joinModels(l.models[model.key()], model)
	}
}

// joinModels gives a node the ports of all its declarations, since nothing says which is out of date.
func joinModels(first, next *Model) *Model {
	if first == nil || first.Kind == bough.KindSubTree {
		return cmp.Or(first, next)
	}
	joined := *first
	joined.Ports = slices.Clip(first.Ports)
	had := map[string]bool{}
	for _, port := range first.Ports {
		had[port.Name] = true
	}
	for _, port := range next.Ports {
		if !had[port.Name] {
			joined.Ports = append(joined.Ports, port)
		}
	}
	joined.disputed = first.disputed || len(joined.Ports) != len(first.Ports) || len(joined.Ports) != len(next.Ports)
	return &joined
}
