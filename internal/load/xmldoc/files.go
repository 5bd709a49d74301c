package xmldoc

import (
	"io/fs"
	"iter"
	"path"
	"strings"
)

// Files yields the .xml and .btproj files under a folder, but for hidden ones,
// and with an error each folder that cannot be read.
func Files(fsys fs.FS, dir string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		_ = fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
			extension := strings.ToLower(path.Ext(name))
			switch {
			case name != dir && strings.HasPrefix(entry.Name(), "."):
				if entry.IsDir() {
					return fs.SkipDir
				}
			case err != nil || !entry.IsDir() && (extension == ".xml" || extension == ".btproj"):
				if !yield(name, err) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}
