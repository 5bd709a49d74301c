package check

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
)

// Paths checks the named files, and the tree files under the named folders, and lists them all.
// It asks configure about the project that each lies in, which is nil for none. The error lists
// the paths that are missing or hold no tree file; the others are checked even so.
func Paths(paths []string, configure func(*load.Project) Config) (findings []Finding, files []string, err error) {
	var refused bough.Errors
	var batch []*result
	setups := setups{configure: configure, byProject: map[string]*setup{}}
	for _, path := range paths {
		results, err := setups.checkPath(filepath.Clean(path))
		batch = append(batch, results...)
		refused = append(refused, fault.List(err)...)
	}
	if setups.err != nil {
		return nil, nil, setups.err
	}
	if len(refused) > 0 {
		err = refused
	}
	findings, files = join(batch)
	return findings, files, err
}

// join lists each finding and each file once, by however many paths it was reached.
func join(batch []*result) (findings []Finding, files []string) {
	identify := identities()
	listed, defined := map[string]bool{}, map[string]bool{}
	for _, r := range batch {
		if name := identify(r.path); !listed[name] {
			listed[name] = true
			files = append(files, r.path)
		}
		for _, id := range r.trees {
			defined[id] = true
		}
	}
	var all findingSet
	for _, r := range batch {
		for _, f := range r.findings {
			// Programs often register every file of a folder, which then need not include each other.
			isElsewhere := errors.Is(f.cause, btxml.ErrUnknownTree) && f.Node != nil && defined[f.Node.ID]
			if !isElsewhere {
				all.addAs(f, identify(f.Pos.File))
			}
		}
	}
	return all.sorted(), files
}

// result is what came of one file.
type result struct {
	path     string
	trees    []string
	findings []Finding
	err      error // why it could not be read
}

func (s *setups) checkPath(path string) ([]*result, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fault.OfFile(path, err)
	}
	if !info.IsDir() {
		r := s.checkFiles([]string{path})[0]
		if r.err != nil {
			return nil, r.err
		}
		return []*result{r}, nil
	}
	names, refused := load.TreeFiles(path)
	names = slices.DeleteFunc(names, func(name string) bool { return s.of(name).excludes(name, path) })
	var results []*result
	for _, r := range s.checkFiles(names) {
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
		refused = fault.OfFile(path, errors.New("the folder holds no tree file"))
	}
	return results, refused
}

func (s *setups) checkFiles(names []string) []*result {
	results := make([]*result, len(names))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for i, name := range names {
		setup := s.of(name)
		cores <- struct{}{}
		workers.Go(func() {
			results[i] = setup.checkFile(name)
			<-cores
		})
	}
	workers.Wait()
	return results
}

func (s *setup) checkFile(path string) *result {
	r := &result{path: path}
	doc, err := btxml.ReadFile(path, s.options...)
	if err != nil {
		// A fault with a line is in the file's text. One without kept the file from being read.
		if faults := fault.List(err); faults[0].Pos.Line > 0 && !errors.Is(err, btxml.ErrNotTree) {
			r.findings = ruleLoad.findings(err)
		} else {
			r.err = err
		}
		return r
	}
	r.findings = newChecker(doc, s.Config).document()
	for i := range r.findings {
		r.findings[i].strict = s.Strict
	}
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
