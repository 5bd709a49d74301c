package playground

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"strings"

	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/view/viewer"
)

// download is a file that the browser saves.
type download struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// save returns a tree's run as a scenario for the tree's folder. It expects what
// happened, so it is a test as well.
func (p *playground) save(q viewer.Request) (any, error) {
	for i, t := range p.trees {
		if t.name != q.Run {
			continue
		}
		ticks := int(p.scene.Runs[i].Recording.Range().To)
		if ticks == 0 {
			return nil, errors.New("there is nothing to save: play a tick first")
		}
		var text strings.Builder
		err := p.portable(t, ticks).Write(&text)
		file := filepath.Base(t.settings.Tree)
		return download{strings.TrimSuffix(file, filepath.Ext(file)) + ".played.yaml", text.String()}, err
	}
	return nil, errors.New("there is no such tree")
}

func (p *playground) portable(t *tree, ticks int) *bttest.Scenario {
	s := *t.played
	s.Tree, s.Main, s.Lib, s.Ticks = filepath.Base(t.settings.Tree), t.settings.Main, nil, ticks
	s.Nav2, s.Controls = t.settings.Nav2, map[string]bttest.Leaf{}
	for _, id := range t.passing {
		s.Controls[id] = bttest.Leaf{Ticks: [][]bttest.Result{{{}}}} // a test must say that it passes through
	}
	maps.Copy(s.Controls, t.played.Controls)
	for _, dir := range t.settings.Lib {
		s.Lib = append(s.Lib, relative(filepath.Dir(t.settings.Tree), dir))
	}
	// A run that ends in an error, or is very long, is saved for replay alone.
	if seen, err := (bttest.Real[any]{}).Observe(context.Background(), t.root, &s); err == nil {
		s.Expect = seen
	}
	return &s
}

// relative returns the way from a folder to a path, or the whole path if there is none.
func relative(from, to string) string {
	from, _ = filepath.Abs(from)
	to, _ = filepath.Abs(to)
	if way, err := filepath.Rel(from, to); err == nil {
		to = way
	}
	return filepath.ToSlash(to)
}
