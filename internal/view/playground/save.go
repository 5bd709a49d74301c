package playground

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/view/viewer"
)

// download is a file that the browser saves.
type download struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Note tells of anything that was left out.
	Note string `json:"note"`
}

// save returns a tree's run as a scenario for the tree's folder. It expects what
// happened, so it is a test as well.
func (p *playground) save(q viewer.Request) (any, error) {
	p.refresh()
	at := slices.IndexFunc(p.trees, func(t *tree) bool { return t.name == q.Run })
	if at < 0 {
		return nil, errors.New("there is no such tree")
	}
	t, ticks := p.trees[at], int(p.scene.Runs[at].Recording.Range().To)
	switch {
	case p.unreadable != nil || t.sound < 0:
		return nil, errors.New("nothing was saved: fix the errors in the files first")
	case ticks == 0:
		return nil, errors.New("there is nothing to save: play a tick first")
	case t.sound == 0:
		return nil, errors.New("nothing was saved: the first tick ends in an error, so no test of it can pass")
	}
	s, err := testOf(t)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := s.Write(&text); err != nil {
		return nil, err
	}
	file := download{Name: strings.TrimSuffix(s.Tree, filepath.Ext(s.Tree)) + ".played.yaml", Text: text.String()}
	if t.sound < ticks {
		file.Note = fmt.Sprintf("Saved up to tick %d: tick %d ends in an error, which no test can expect.", t.sound, ticks)
	}
	return file, passes(t, file)
}

// testOf returns a scenario that expects what a tree did in the ticks that had no error.
func testOf(t *tree) (*bttest.Scenario, error) {
	s := *t.played
	s.Tree, s.Main, s.Lib, s.Ticks = filepath.Base(t.settings.Tree), t.settings.Main, nil, t.sound
	s.Nav2, s.Controls = t.settings.Nav2, map[string]bttest.Leaf{}
	for _, id := range t.passing {
		s.Controls[id] = bttest.Leaf{Ticks: [][]bttest.Result{{{}}}} // a test must say that it passes through
	}
	maps.Copy(s.Controls, t.played.Controls)
	for _, dir := range t.settings.Lib {
		s.Lib = append(s.Lib, relative(filepath.Dir(t.settings.Tree), dir))
	}
	s.Times, s.Writes = s.Times[:min(len(s.Times), s.Ticks)], maps.Clone(s.Writes)
	maps.DeleteFunc(s.Writes, func(tick int, _ map[string]any) bool { return tick > s.Ticks })
	seen, err := bttest.Real[any]{}.Observe(context.Background(), t.root, &s)
	if err != nil { // it is too long to expect tick by tick
		s.Expect.Status = bough.Running
		seen, err = bttest.Real[any]{}.Observe(context.Background(), t.root, &s)
	}
	s.Expect = seen
	return &s, err
}

// passes tries a file as "bough test" will.
func passes(t *tree, file download) error {
	s, err := bttest.Parse(file.Name, []byte(file.Text))
	if err == nil {
		err = bttest.Real[any]{}.Check(context.Background(), t.root, s)
	}
	if err != nil {
		return fmt.Errorf("nothing was saved, since the test would not pass: %w", err)
	}
	return nil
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
