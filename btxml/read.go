package btxml

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/xmldoc"
)

// ErrNotTree is in the error for a file that is empty, or is something other than a tree file.
var ErrNotTree = errors.New("not a tree file")

// Read reads a file from fsys with the files that it includes, which must be
// in fsys too. It fails only if the file itself cannot be read as XML or a
// [Lib] folder is missing; [Document.Resolve] reports all else.
func Read(fsys fs.FS, name string, options ...Option) (*Document, error) {
	return read(confined{fsys}, name, configure(options))
}

// ReadFile is like [Read] for a path of the operating system. Includes may lie
// anywhere, and find their ros_pkg through AMENT_PREFIX_PATH.
func ReadFile(path string, options ...Option) (*Document, error) {
	return read(disk{}, path, configure(options))
}

// file is one file that has been read and brought to version 4.
type file struct {
	name     string
	xml      *xmldoc.Document
	version3 bool
	inLib    bool
	trees    map[string]*Tree // kept for files in lib folders, whose own trees come first
	warnings problems
}

func (f *file) pos(e *xmldoc.Element) bough.Pos { return bough.Pos{File: f.name, Line: e.Line} }

type reader struct {
	*Document
	source  source
	visited visited
	unnamed int // trees so far without an ID
}

func read(from source, name string, config config) (*Document, error) {
	r := reader{source: from, Document: &Document{mainID: config.main, trees: map[string]*Tree{}}}
	info, err := fs.Stat(from, name)
	if err == nil {
		r.visited.first(name, info)
		r.file, err = r.parse(name, info)
	}
	var failed problems
	if err != nil {
		failed.addError(bough.Pos{File: name}, cause(err))
		return nil, failed.err()
	}
	r.add(r.file)
	for _, dir := range config.libs {
		failed.addError(bough.Pos{File: dir}, cause(r.addLib(dir)))
	}
	if len(failed) > 0 {
		return nil, failed.err()
	}
	r.Trees = ownFirst(r.Trees, func(t *Tree) bool { return t.Included })
	r.Models = ownFirst(r.Models, func(m *Model) bool { return m.Included })
	return r.Document, nil
}

// ownFirst moves the named file's items, which come last, before those that it includes.
func ownFirst[T any](list []T, included func(T) bool) []T {
	own := slices.IndexFunc(list, func(item T) bool { return !included(item) })
	if own <= 0 {
		return list
	}
	return slices.Concat(list[own:], list[:own])
}

func (r *reader) parse(name string, info fs.FileInfo) (*file, error) {
	data, err := readAll(r.source, name, info)
	if err != nil {
		return nil, err
	}
	const around = 3 // <root>, <BehaviorTree> and version 3's <Root>
	xml, fault := xmldoc.Parse(data, rootTag, bough.MaxDepth, around)
	if fault != nil {
		pos := bough.Pos{File: name, Line: fault.Line}
		if fault.Foreign {
			return nil, failure(pos, "%w: %s", ErrNotTree, fault.Message)
		}
		return nil, failure(pos, "%s", fault.Message)
	}
	f := &file{name: name, xml: xml}
	for _, warning := range xml.Warnings {
		f.warnings.add(bough.Pos{File: name, Line: warning.Line}, "%s", warning.Message)
	}
	f.upgrade()
	return f, nil
}

// open reads a file that the user did not name. It returns nil for one that has been read.
func (r *reader) open(name string) (*file, error) {
	info, err := fs.Stat(r.source, name)
	switch {
	case err != nil:
		return nil, cause(err)
	case !info.Mode().IsRegular(): // reading a FIFO or a device may never end
		return nil, fmt.Errorf("%w: it is a folder, a pipe or a device", ErrNotTree)
	case info.Size() == 0: // nor may reading one of the kernel's files, which claim to be empty
		return nil, fmt.Errorf("%w: it is empty", ErrNotTree)
	case !r.visited.first(name, info):
		return nil, nil
	}
	f, err := r.parse(name, info)
	return f, cause(err)
}

// add takes in a file after those that it includes, so that its definitions replace theirs.
func (r *reader) add(f *file) {
	for e := range f.xml.Root.Named(includeTag) {
		if err := r.include(f, e); err != nil && !f.inLib {
			r.faults.add(f.pos(e), "cannot include %q: %w", e.Get("path"), err)
		}
	}
	for _, e := range f.xml.Root.Children {
		switch e.Name {
		case treeTag:
			r.addTree(f, e)
		case modelsTag:
			r.addModels(f, e)
		case includeTag:
		default:
			if hint := f.warnings.hint(e.Name, slices.Values([]string{treeTag, modelsTag, includeTag})); hint != "" {
				f.warnings.add(f.pos(e), "<%s> is ignored%s", e.Name, hint)
			}
		}
	}
	if !f.inLib {
		r.Warnings = append(r.Warnings, f.warnings.sorted()...)
	}
}

func (r *reader) include(from *file, e *xmldoc.Element) error {
	name := strings.ReplaceAll(trimmed(e, "path"), `\`, "/")
	if name == "" {
		return errors.New(`<include> needs a path="…"`)
	}
	name, err := r.source.locate(from.name, name, trimmed(e, "ros_pkg"))
	if err != nil {
		return err
	}
	f, err := r.open(name)
	if f != nil {
		f.inLib = from.inLib
		r.add(f)
	}
	return err
}

func (r *reader) addTree(f *file, e *xmldoc.Element) {
	if trimmed(e, idAttr) == "" {
		e.Set(idAttr, fmt.Sprintf("%s_%d", treeTag, r.unnamed))
		r.unnamed++
	}
	tree := &Tree{ID: trimmed(e, idAttr), Pos: f.pos(e), Included: f != r.file, file: f, xml: e}
	if f.inLib {
		r.lib.add(tree)
		return
	}
	if old := r.trees[tree.ID]; old != nil {
		f.warnings.add(tree.Pos, "the tree %q replaces the one at %s", tree.ID, old.Pos)
	}
	r.trees[tree.ID] = tree
	r.Trees = append(r.Trees, tree)
}

// addLib takes in every tree file under a folder, but for hidden ones.
func (r *reader) addLib(dir string) error {
	return fs.WalkDir(r.source, dir, func(name string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(path.Ext(name)); {
		case name == dir && (err != nil || entry.IsDir()):
			return err
		case name != dir && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && (extension == ".xml" || extension == ".btproj"):
			if f, err := r.open(name); f != nil {
				f.inLib = true
				r.add(f)
			} else if !errors.Is(err, ErrNotTree) {
				r.lib.broken.addError(bough.Pos{File: name}, err)
			}
		}
		return nil
	})
}
