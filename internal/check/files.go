package check

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/xmldoc"
)

// Paths checks the named files, and the tree files under the named folders, and
// returns how many there were. The error lists the paths that are missing or hold
// no tree file; the others are checked even so.
func Paths(paths []string, config Config) (findings []Finding, files int, err error) {
	lib, err := btxml.ReadLib(config.Libs...)
	if err != nil {
		return nil, 0, err
	}
	config.lib = lib
	var refused bough.Errors
	var batch []*result
	for _, path := range paths {
		results, err := checkPath(filepath.Clean(path), config)
		batch, refused = append(batch, results...), append(refused, fault.List(err)...)
	}
	defined, names, identify := map[string]bool{}, map[string]bool{}, identities()
	for _, r := range batch {
		names[identify(r.path)] = true
		for _, id := range r.trees {
			defined[id] = true
		}
	}
	var all findingSet
	for _, r := range batch {
		for _, f := range r.findings {
			// Programs often register every file of a folder, which then need not include each other.
			if f.Node == nil || !defined[f.Node.ID] || !errors.Is(f.cause, btxml.ErrUnknownTree) {
				all.addAs(f, identify(f.Pos.File))
			}
		}
	}
	if len(refused) > 0 {
		err = refused
	}
	return all.sorted(), len(names), err
}

// result is what came of one file.
type result struct {
	path     string
	trees    []string
	findings []Finding
	err      error // why it could not be read
}

func checkPath(path string, config Config) ([]*result, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, bough.Errors{{Pos: bough.Pos{File: path}, Err: errors.Unwrap(err)}}
	}
	if !info.IsDir() {
		r := checkFile(path, config)
		if r.err != nil {
			return nil, r.err
		}
		return []*result{r}, nil
	}
	names, refused := candidates(path)
	var results []*result
	for _, r := range checkFiles(names, config) {
		switch {
		case errors.Is(r.err, btxml.ErrNotTree):
		case len(r.findings) == 1 && errors.Is(r.findings[0].cause, btxml.ErrNoTrees): // other XML has a <root> too
		case r.err != nil:
			refused = append(refused, fault.List(r.err)...)
		default:
			results = append(results, r)
		}
	}
	if len(results)+len(refused) == 0 {
		refused = bough.Errors{{Pos: bough.Pos{File: path}, Err: errors.New("the folder holds no tree file")}}
	}
	return results, refused
}

// candidates lists the .xml and .btproj files under a folder, but for hidden ones.
func candidates(dir string) (names []string, unreadable bough.Errors) {
	for name, err := range xmldoc.Files(os.DirFS(dir), ".") {
		name = filepath.Join(dir, name)
		if err != nil {
			unreadable = append(unreadable, &bough.Error{Pos: bough.Pos{File: name}, Err: errors.Unwrap(err)})
		} else if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			names = append(names, name)
		}
	}
	return names, unreadable
}

func checkFiles(names []string, config Config) []*result {
	results := make([]*result, len(names))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for i, name := range names {
		cores <- struct{}{}
		workers.Go(func() {
			results[i] = checkFile(name, config)
			<-cores
		})
	}
	workers.Wait()
	return results
}

func checkFile(path string, config Config) *result {
	r := &result{path: path}
	doc, err := btxml.ReadFile(path, btxml.Main(config.Main), config.lib)
	if err != nil {
		// A fault with a line is in the file's text. One without kept the file from being read.
		if faults := fault.List(err); faults[0].Pos.Line > 0 && !errors.Is(err, btxml.ErrNotTree) {
			r.findings = ruleLoad.findings(err)
		} else {
			r.err = err
		}
		return r
	}
	r.findings = newChecker(doc, config).document()
	for _, tree := range doc.Trees {
		r.trees = append(r.trees, tree.ID)
	}
	return r
}

// identities returns a function that gives one name to a file, by whatever path it is reached.
func identities() func(string) string {
	known := map[string]string{}
	return func(name string) string {
		if known[name] == "" {
			known[name] = name
			if absolute, err := filepath.Abs(name); err == nil {
				if real, err := filepath.EvalSymlinks(absolute); err == nil {
					known[name] = real
				}
			}
		}
		return known[name]
	}
}
