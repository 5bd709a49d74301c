package load

import "path/filepath"

// Paths is a set of files and folders. Each is kept as it was given, under its absolute path.
type Paths map[string]string

// PathsOf returns the set of some paths.
func PathsOf(paths ...string) Paths {
	set := Paths{}
	for _, path := range paths {
		set[absolute(path)] = path
	}
	return set
}

// Cover reports whether a path is one of the set, or lies beneath one.
func (set Paths) Cover(path string) bool {
	if len(set) == 0 {
		return false
	}
	for path = absolute(path); set[path] == ""; path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// isUnder reports whether a path is a folder, or lies beneath it.
func isUnder(path, dir string) bool { return PathsOf(dir).Cover(path) }

func absolute(path string) string {
	path, _ = filepath.Abs(path) // it fails only with no working directory, where nothing was found
	return path
}
