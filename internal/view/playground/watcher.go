package playground

import (
	"fmt"
	"os"
	"time"

	"github.com/bough/bough/internal/load"
)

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

// retry notices when a tree that did not load fares otherwise. What it lacks, such as an
// include or a subtree in a lib folder, may arrive anywhere, so there is no file to watch.
type retry struct {
	loaders []load.Loader
	faults  []string
	due     time.Time
}

func (r *retry) add(loader load.Loader, fault error) {
	r.loaders, r.faults = append(r.loaders, loader), append(r.faults, fault.Error())
}

// differs loads the trees again, but spends at most a tenth of the time on that.
func (r *retry) differs() bool {
	began := time.Now()
	if began.Before(r.due) {
		return false
	}
	for i, loader := range r.loaders {
		if _, err := loader.Load(); fmt.Sprint(err) != r.faults[i] {
			return true
		}
	}
	r.due = began.Add(10 * time.Since(began))
	return false
}
