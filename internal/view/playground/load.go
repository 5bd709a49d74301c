package playground

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/check"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
)

// tree is one of the files that are played.
type tree struct {
	side       int // its place among them
	name, path string
	given      *bttest.Scenario // the scenario, or its variant for this tree
	root       *bough.Node      // nil if it does not load
	written    render.Tree
	findings   []check.Finding

	// From the last replay:
	played *bttest.Scenario // given, with the edits
	keys   map[string]bool
	inputs []input
	sound  int // how many ticks had no error; -1 if it cannot be played
}

// load reads every file. If one cannot be read, the playground keeps what it had.
func (p *playground) load() error {
	given, err := p.readScenario()
	if err != nil {
		return err
	}
	paths := p.files.Trees
	if len(paths) == 0 {
		if given.Tree == "" {
			return fmt.Errorf("%s names no tree: give one on the command line", p.files.Scenario)
		}
		paths = []string{given.Path(given.Tree)}
	}
	trees, errs := make([]*tree, len(paths)), make([]error, len(paths))
	for i, path := range paths {
		trees[i], errs[i] = p.readTree(i, path, given.For(path, p.files.Main))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	nameApart(trees)
	if !reflect.DeepEqual(given, p.given) {
		p.edits = edits{} // they were made to another scenario
	}
	p.given, p.trees = given, trees
	return nil
}

func (p *playground) readScenario() (*bttest.Scenario, error) {
	if p.files.Scenario == "" {
		return new(bttest.Scenario), nil
	}
	p.watcher.add(p.files.Scenario)
	return bttest.ReadFile(p.files.Scenario)
}

func (p *playground) libs(given *bttest.Scenario) []string {
	dirs := slices.Clone(p.files.Lib)
	for _, dir := range given.Lib {
		dirs = append(dirs, given.Path(dir))
	}
	return dirs
}

func (p *playground) readTree(side int, path string, given *bttest.Scenario) (*tree, error) {
	if given.Ticks > maxTicks {
		return nil, fmt.Errorf("%s has %d ticks, and the playground plays at most %d: record it with bough run --record, and view that", given.File, given.Ticks, maxTicks)
	}
	p.watcher.add(path)
	p.watcher.add(p.libs(given)...)
	doc, err := btxml.ReadFile(path, btxml.Main(cmp.Or(p.files.Main, given.Main)), btxml.Lib(p.libs(given)...))
	if err != nil {
		return nil, err
	}
	main, err := doc.Main()
	if err != nil {
		return nil, err
	}
	root, findings := check.Tree(doc, main, load.Registry())
	t := &tree{side: side, path: path, given: given, written: render.Of("", root), findings: findings}
	if _, err := doc.Resolve(main, load.Registry()); err == nil {
		load.ConnectModelled(root, doc)
		t.root = root
	} else {
		p.watcher.add(filepath.Dir(path)) // where a missing include may arrive
	}
	p.watchParts(doc, t)
	return t, nil
}

// watchParts watches the files that a tree includes or takes from a lib folder.
func (p *playground) watchParts(doc *btxml.Document, t *tree) {
	for _, included := range doc.Trees {
		p.watcher.add(included.Pos.File)
	}
	for _, model := range doc.Models {
		p.watcher.add(model.Pos.File)
	}
	for _, place := range t.written.Places {
		p.watcher.add(place.Node.Pos.File)
	}
	for _, finding := range t.findings {
		p.watcher.add(finding.Pos.File)
	}
}

// nameApart names trees by their files, with the folders where those are alike.
func nameApart(trees []*tree) {
	for _, t := range trees {
		t.name = plain.Text(filepath.Base(t.path))
	}
	if len(trees) < 2 || trees[0].name != trees[1].name {
		return
	}
	trees[0].name, trees[1].name = plain.Text(trees[0].path), plain.Text(trees[1].path)
	if trees[0].name == trees[1].name {
		trees[1].name += " (2)"
	}
}
