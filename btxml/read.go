package btxml

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/xmldoc"
)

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

// ReadText is like [Read] for a file's text, such as a constant or a message. The
// name is only for errors. The text can include nothing, but may call the trees of
// [Lib] folders, which are the operating system's.
func ReadText(name, text string, options ...Option) (*Document, error) {
	if len(text) > MaxFileSize {
		return nil, failure(bough.Pos{File: name}, "%w", errTooLarge)
	}
	config := configure(options)
	lib, err := config.readLibrary(disk{})
	if err != nil {
		return nil, err
	}
	r := reader{source: noIncludes{}, verbatim: config.verbatim}
	if err := r.parse(name, []byte(text)); err != nil {
		return nil, err
	}
	r.files[0].folder = ""
	return r.document(lib, config), nil
}

// file is one file that has been read and brought to version 4.
type file struct {
	name     string
	xml      *xmldoc.Document
	version3 bool
	folder   string // absolute; "" for a text, which lies in none
	trees    []*Tree
	models   []*Model
	unnamed  []*xmldoc.Element // the trees that were given an ID
	warnings problems
	faults   problems // includes that could not be read

	includes []string // the names of the files that it includes itself

	siblings map[string]*Tree // in a lib folder its own trees, which it calls before any others
}

func (f *file) pos(e *xmldoc.Element) bough.Pos { return bough.Pos{File: f.name, Line: e.Line} }

// reader reads files and those that they include, each once.
type reader struct {
	source   source
	libFiles libFiles
	verbatim bool
	visited  visited
	files    []*file // each after those that it includes
	unnamed  int     // trees so far without an ID
}

func read(from source, name string, config config) (*Document, error) {
	lib, err := config.readLibrary(from)
	if err != nil {
		return nil, err
	}
	r := reader{source: from, libFiles: lib.names, verbatim: config.verbatim}
	info, err := fs.Stat(from, name)
	if err == nil {
		r.visited.add(name, info)
		err = r.read(name, info)
	}
	if err != nil {
		var failed problems
		failed.addError(bough.Pos{File: name}, fault.Cause(err))
		return nil, failed.err()
	}
	return r.document(lib, config), nil
}

// document joins the files that have been read, and the lib folders.
func (r *reader) document(lib library, config config) *Document {
	sharePrivateKeys(r.files, lib.hasPrivateKeys)
	return newDocument(r.files, lib, config)
}

// limits leave room for the elements that are no nodes: a tenth more in number,
// and <root>, <BehaviorTree> and version 3's <Root> in depth.
var limits = xmldoc.Limits{Elements: bough.MaxNodes + bough.MaxNodes/10, Depth: bough.MaxDepth, Outermost: 3}

func (r *reader) read(name string, info fs.FileInfo) error {
	data, err := readAll(r.source, name, info)
	if err != nil {
		return fault.Cause(err)
	}
	return r.parse(name, data)
}

func (r *reader) parse(name string, data []byte) error {
	xml, broken := xmldoc.Parse(data, rootTag, limits)
	if broken != nil {
		pos := bough.Pos{File: name, Line: broken.Line}
		if broken.Foreign {
			return failure(pos, "%w: %s", ErrNotTree, broken.Message)
		}
		return failure(pos, "%s", broken.Message)
	}
	f := &file{name: name, xml: xml}
	f.folder, _ = filepath.Abs(filepath.Dir(name)) // it fails only with no working directory
	for _, warning := range xml.Warnings {
		f.warnings.add(bough.Pos{File: name, Line: warning.Line}, "%s", warning.Message)
	}
	if !r.verbatim {
		f.upgrade()
	}
	r.add(f)
	return nil
}

// readFound reads a file that the user did not name, unless it has been read.
func (r *reader) readFound(name string) error {
	info, err := fs.Stat(r.source, name)
	switch {
	case err != nil:
		return fault.Cause(err)
	case !info.Mode().IsRegular(): // reading a FIFO or a device may never end
		return fmt.Errorf("%w: it is a folder, a pipe or a device", ErrNotTree)
	case info.Size() == 0: // nor may reading one of the kernel's files, which claim to be empty
		return fmt.Errorf("%w: it is empty", ErrNotTree)
	}
	if isNew := r.visited.add(name, info); !isNew {
		return nil
	}
	return r.read(name, info)
}

func (r *reader) add(f *file) {
	for e := range f.xml.Root.Named(includeTag) {
		if err := r.include(f, e); err != nil {
			f.faults.add(f.pos(e), "cannot include %q: %w", e.Get("path"), err)
		}
	}
	for _, e := range f.xml.Root.Children {
		switch e.Name {
		case treeTag:
			r.addTree(f, e)
		case modelsTag:
			f.addModels(e)
		case includeTag:
		default:
			if hint := f.warnings.hint(e.Name, slices.Values([]string{treeTag, modelsTag, includeTag})); hint != "" {
				f.warnings.add(f.pos(e), "<%s> is ignored%s", e.Name, hint)
			}
		}
	}
	r.files = append(r.files, f)
}

func (r *reader) include(from *file, e *xmldoc.Element) error {
	name := strings.ReplaceAll(trimmed(e, "path"), `\`, "/")
	if name == "" {
		return errors.New(`<include> needs a path="…"`)
	}
	found, err := r.locate(from, e, name)
	if err != nil {
		return err
	}
	from.includes = append(from.includes, found)
	return r.readFound(found)
}

// locate finds an included file where its path leads or, if that is in another
// folder that lacks it, among the lib files.
func (r *reader) locate(from *file, e *xmldoc.Element, name string) (string, error) {
	rosPackage := trimmed(e, "ros_pkg")
	found, missing := r.source.locate(from.name, name, rosPackage)
	if missing == nil {
		_, missing = fs.Stat(r.source, found)
	}
	installed := isInstalled(name, rosPackage)
	if missing == nil || !installed && !strings.HasPrefix(path.Clean(name), "../") {
		return found, fault.Cause(missing)
	}
	found, err := r.libFiles.find(name, rosPackage)
	if found == "" {
		return "", cmp.Or(err, fault.Cause(missing))
	}
	if !installed || sharesOnlyItsName(found, name, rosPackage) {
		from.warnings.add(from.pos(e), "%q is not there, so %s is included in its place", name, found)
	}
	return found, nil
}

func (r *reader) addTree(f *file, e *xmldoc.Element) {
	if trimmed(e, idAttr) == "" {
		e.Set(idAttr, fmt.Sprintf("%s_%d", treeTag, r.unnamed))
		r.unnamed++
		f.unnamed = append(f.unnamed, e)
	}
	f.trees = append(f.trees, &Tree{ID: trimmed(e, idAttr), Pos: f.pos(e), Included: true, file: f, xml: e})
}
