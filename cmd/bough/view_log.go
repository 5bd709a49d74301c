package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/bough/bough/internal/btcpp"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/render"
	"github.com/bough/bough/internal/view/viewer"
)

// logSource shows a log, and reads it again when it has grown, until the context ends.
func logSource(ctx context.Context, path string) (viewer.Source, error) {
	shown := &shownLog{path: path}
	if err := shown.read(ctx); err != nil {
		return viewer.Source{}, err
	}
	go shown.follow(ctx)
	return viewer.Source{Scene: shown.scene}, nil
}

type shownLog struct {
	path  string
	stamp string        // before the last reading
	took  time.Duration // that reading
	all   atomic.Pointer[viewer.Scene]
}

// stampOf returns a text that changes with a file. A database may grow in its write-ahead log alone.
func stampOf(path string) (stamp string) {
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err == nil {
			stamp += fmt.Sprintln(info.Size(), info.ModTime())
		}
	}
	return stamp
}

func (l *shownLog) read(ctx context.Context) error {
	began := time.Now()
	l.stamp = stampOf(l.path)
	log, err := openLog(ctx, l.path)
	l.took = time.Since(began)
	if err != nil {
		return err
	}
	l.show(sceneOfLog(plain.Text(filepath.Base(l.path)), log))
	return nil
}

func (l *shownLog) show(scene viewer.Scene) {
	if old := l.all.Load(); old != nil {
		scene.Version = old.Version + 1
	}
	l.all.Store(&scene)
}

// sceneOfLog has all the runs, the latest first.
func sceneOfLog(name string, log *btcpp.Log) viewer.Scene {
	scene := viewer.Scene{Mode: viewer.Recorded}
	if log.Warning != "" {
		scene.Problems = []viewer.Problem{{Severity: "warning", Text: log.Warning}}
	}
	for _, run := range slices.Backward(log.Runs) {
		shown := viewer.Run{Name: name, Recording: run.Recording, LacksValues: log.Foreign}
		first := run.Recording.Frame(0)
		if first == nil && log.Foreign {
			shown.Tree = render.OfProgram(run.Program)
		}
		if len(log.Runs) > 1 {
			shown.Name = fmt.Sprintf("run %d", run.Number)
			if first != nil {
				shown.Name += first.Time.Local().Format(", Jan 2 15:04:05")
			}
			scene.Choices = append(scene.Choices, shown.Name)
		}
		scene.Runs = append(scene.Runs, shown)
	}
	return scene
}

// follow spends at most a tenth of its time on reading. A reading that fails leaves the last one shown.
func (l *shownLog) follow(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(time.Second, 10*l.took)):
		}
		if stampOf(l.path) == l.stamp {
			continue
		}
		if err := l.read(ctx); err != nil {
			scene := *l.all.Load()
			scene.Problems = []viewer.Problem{{Severity: "warning", Text: "This is the log as it last could be read. " + plain.Text(err.Error())}}
			l.show(scene)
		}
	}
}

func (l *shownLog) scene(choice string) viewer.Scene {
	scene := *l.all.Load()
	at := max(slices.Index(scene.Choices, choice), 0)
	scene.Runs = scene.Runs[at : at+1]
	return scene
}
