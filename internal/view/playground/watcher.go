package playground

import "os"

// watcher notices changes to files when it is asked. Editors that save by renaming
// another file into place are seen like any other.
type watcher map[string]stamp

// stamp is zero for a missing file.
type stamp struct{ size, modified int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// add watches files from now on. Call it before reading them, so that no change falls between.
func (w watcher) add(paths ...string) {
	for _, path := range paths {
		if _, watched := w[path]; !watched {
			w[path] = stampOf(path)
		}
	}
}

// changed reports whether any file has changed since it last looked.
func (w watcher) changed() (changed bool) {
	for path, before := range w {
		w[path] = stampOf(path)
		if w[path] != before {
			changed = true
		}
	}
	return changed
}
