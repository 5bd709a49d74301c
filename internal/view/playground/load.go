package playground

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/check"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/scenario"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
)

// tree is one of the files that are played.
type tree struct {
	side     int // its place among them
	name     string
	settings load.Settings
	given    *bttest.Scenario // the scenario, or its variant for this tree
	doc      *btxml.Document
	root     *bough.Node // nil if it does not load
	written  render.Tree
	findings []check.Finding

	// From its survey:
	fault         error // why it cannot be played
	program       *bough.Program
	labels, paths map[string]bool
	leaves        []*leaf
	entries       []entry

	// From the last replay:
	played  *bttest.Scenario // given, with the edits
	timers  []time.Duration  // how long the first had left after each tick; zero for none
	passing []string         // the IDs of the unknown nodes that pass through
	sound   int              // how many ticks had no error; -1 if it cannot be played
}

// load reads every file. If one cannot be read, the playground keeps what it had.
func (p *playground) load() error {
	p.retry = retry{}
	given, err := p.readScenario()
	if err != nil {
		return err
	}
	paths := p.files.Trees
	if len(paths) == 0 {
		if given.Tree == "" {
			return fmt.Errorf("%s names no tree: give one on the command line", p.files.Scenario)
		}
		paths = []string{""} // the scenario's own
	}
	trees, errs := make([]*tree, len(paths)), make([]error, len(paths))
	for i, path := range paths {
		trees[i], errs[i] = p.readTree(i, path, given)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	nameApart(trees)
	if !reflect.DeepEqual(given, p.given) {
		p.edits, p.earlier = edits{}, nil // they were made to another scenario
	}
	for _, t := range trees {
		if t.root != nil {
			t.fault = p.survey(t)
		}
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

func (p *playground) readTree(side int, path string, given *bttest.Scenario) (*tree, error) {
	given, settings := scenario.Under(load.Settings{Tree: path}.Over(p.files.Flags), given)
	if given.Ticks > maxTicks {
		return nil, fmt.Errorf("%s has %d ticks, and the playground plays at most %d: record it with bough run --record, and view that", given.File, given.Ticks, maxTicks)
	}
	p.watcher.add(settings.Tree)
	if file := load.ProjectFileAbove(filepath.Dir(settings.Tree)); file != "" {
		p.watcher.add(file)
	}
	settings, err := settings.WithProject()
	if err != nil {
		return nil, err
	}
	p.watcher.add(settings.Lib...)
	loader := load.Loader{Settings: settings}
	doc, err := loader.Read()
	if err != nil {
		p.retry.add(loader, err)
		return nil, err
	}
	main, err := doc.Main()
	if err != nil {
		p.retry.add(loader, err)
		return nil, err
	}
	root, err := loader.Resolve(doc)
	if err != nil { // the findings say why
		p.retry.add(loader, err)
	}
	checked, findings := check.Tree(doc, main, check.Config{Registry: load.Registry(), Settings: settings})
	given = scenario.Loaded(given, settings.For(root))
	t := &tree{side: side, settings: settings, given: given, doc: doc, root: root, written: render.Of("", cmp.Or(root, checked)), findings: findings}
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
		t.name = plain.Text(filepath.Base(t.settings.Tree))
	}
	if len(trees) < 2 || trees[0].name != trees[1].name {
		return
	}
	trees[0].name, trees[1].name = plain.Text(trees[0].settings.Tree), plain.Text(trees[1].settings.Tree)
	if trees[0].name == trees[1].name {
		trees[1].name += " (2)"
	}
}
