package btxml

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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

// ReadLib is [Lib] for many files. It reads folders of the operating system now, and the files
// that its option is given to share that reading. Their own Lib folders are searched first;
// those are the operating system's too, and are also read only once.
func ReadLib(dirs ...string) (Option, error) {
	shared := &sharedLibs{dirs: dirs, read: map[string]library{}}
	if _, err := shared.with(nil); err != nil {
		return nil, err
	}
	return func(c *config) { c.shared = shared }, nil
}

// sharedLibs keeps a reading for each list of folders.
type sharedLibs struct {
	dirs []string
	mu   sync.Mutex
	read map[string]library
}

// with returns the library of some folders, followed by the shared ones.
func (s *sharedLibs) with(first []string) (library, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dirs := slices.Concat(first, s.dirs)
	key := strings.Join(dirs, "\x00")
	if lib, ok := s.read[key]; ok {
		return lib, nil
	}
	lib, err := readLibrary(disk{}, dirs)
	if err == nil {
		s.read[key] = lib
	}
	return lib, err
}

func (c config) readLibrary(from source) (library, error) {
	if c.shared != nil {
		return c.shared.with(c.libs)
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
	declarations := map[modelKey][]*Model{}
	for _, f := range r.files {
		lib.add(f)
		for _, model := range f.models {
			declarations[model.key()] = append(declarations[model.key()], model)
		}
	}
	for key, models := range declarations {
		lib.models[key] = joinModels(models)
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
}

// joinModels gives a node the ports of all its declarations, since nothing says which is out of date.
func joinModels(all []*Model) *Model {
	if len(all) == 1 || all[0].Kind == bough.KindSubTree {
		return all[0]
	}
	joined, had := *all[0], map[string]bool{}
	joined.Ports = nil
	for _, model := range all {
		for _, port := range model.Ports {
			if !had[port.Name] {
				had[port.Name] = true
				joined.Ports = append(joined.Ports, port)
			}
		}
	}
	joined.disputed = slices.ContainsFunc(all, func(m *Model) bool { return len(m.Ports) < len(joined.Ports) })
	return &joined
}
