// Package playground lets a page play tree files: choose what the leaves return,
// tick, and take the run away as a scenario. It reads the files that it was opened
// on, again whenever they change, and writes none.
package playground

import (
	"sync"

	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/view/viewer"
)

// maxTicks is the longest run, which is played from its start at each change.
const maxTicks = 100_000

// Files says what a playground is opened on.
type Files struct {
	// Trees are shown side by side. With none, the scenario names the tree.
	Trees []string
	// Scenario is optional. Without one, conditions fail and actions run until told otherwise.
	Scenario string
	// Flags win over the scenario's settings.
	Flags load.Settings
}

type playground struct {
	files Files

	mu      sync.Mutex
	watcher watcher
	given   *bttest.Scenario // as its file has it
	trees   []*tree
	// unreadable is why what is shown is older than the files.
	unreadable error
	retry      retry
	keys       []viewer.Keys // by side
	edits      edits
	earlier    []edits // for undo
	scene      viewer.Scene
}

// Open reads the files and plays the scenario. It fails only if one cannot be read:
// what is wrong inside a tree is shown on the page.
func Open(files Files) (viewer.Source, error) {
	p := &playground{files: files, watcher: watcher{}, keys: make([]viewer.Keys, max(len(files.Trees), 1))}
	for side := range p.keys {
		p.keys[side].FollowsRenames = true
	}
	if err := p.load(); err != nil {
		return viewer.Source{}, err
	}
	p.replay()
	return viewer.Source{
		Scene: p.current,
		Commands: map[string]func(viewer.Request) (any, error){
			"inputs":   p.locked(p.inputs),
			"tick":     p.locked(p.tick),
			"undo":     p.locked(p.undo),
			"reset":    p.locked(p.reset),
			"scenario": p.locked(p.save),
		},
	}, nil
}

func (p *playground) locked(command func(viewer.Request) (any, error)) func(viewer.Request) (any, error) {
	return func(q viewer.Request) (any, error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		return command(q)
	}
}

func (p *playground) current(string) viewer.Scene {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refresh()
	return p.scene
}

func (p *playground) refresh() {
	if p.watcher.changed() || p.retry.differs() {
		p.unreadable = p.load()
		p.replay()
	}
}
