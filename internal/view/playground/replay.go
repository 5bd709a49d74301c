package playground

import (
	"cmp"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/view/calls"
	"github.com/bough/bough/internal/view/render"
	"github.com/bough/bough/internal/view/viewer"
)

// take is one tree's part in a replay.
type take struct {
	*tree
	player   *bttest.Player // nil if the tree cannot be played
	recorder *btrecord.Recorder
	reader   calls.Reader
	err      error
}

// replay plays every tree from its first tick, and makes the scene of that.
func (p *playground) replay() {
	takes := p.cast()
	scene := viewer.Scene{Mode: viewer.Playground, Version: p.scene.Version + 1}
	if p.files.Scenario != "" || p.edits.ticks > 0 {
		scene.Differs = playTogether(takes)
	}
	scene.Loop = p.loop()
	scene.Problems = problemsOf("", render.Tree{}, findingsOf(p.unreadable, nil))
	if p.unreadable != nil {
		scene.Problems = append(scene.Problems, viewer.Problem{Severity: "warning", Text: "What is shown is from before this change."})
	}
	for _, t := range takes {
		shown := t.written
		if t.player != nil {
			shown = render.OfProgram(t.player.Instance().Program())
		}
		scene.Runs = append(scene.Runs, viewer.Run{Name: t.name, Recording: t.recorder.Recording(), Tree: shown, Keys: &p.keys[t.side]})
		scene.Problems = append(scene.Problems, t.problems(shown)...)
	}
	p.scene = scene
}

// cast gives each tree its scenario and a player.
func (p *playground) cast() (takes []*take) {
	for _, tree := range p.trees {
		t := &take{tree: tree, recorder: btrecord.NewRecorder(maxTicks), err: tree.fault}
		takes = append(takes, t)
		t.sound, t.timers = -1, nil
		if t.program == nil {
			continue
		}
		t.played = p.compose(tree)
		t.player, t.err = bttest.NewPlayer(t.root, t.played, bough.WithListener(t.recorder.Record))
		if t.err == nil {
			t.sound, t.passing = 0, t.player.Passing()
		}
	}
	return takes
}

// playTogether ticks the trees in step until all are done, and returns the first
// tick at which they differ, or 0.
func playTogether(takes []*take) (differs int64) {
	going := func(t *take) bool { return t.player != nil && t.err == nil }
	for tick := int64(1); slices.ContainsFunc(takes, func(t *take) bool { return going(t) && !t.player.Done() }); tick++ {
		var deeds [][]deed
		for _, t := range takes {
			if going(t) {
				deeds = append(deeds, t.tick())
			}
		}
		if differs == 0 && len(deeds) == 2 && !slices.Equal(deeds[0], deeds[1]) {
			differs = tick
		}
	}
	return differs
}

// deed is the start, resumption or halt of an action or, with no label, a tick's result.
type deed struct {
	label  string
	kind   bough.EventKind
	status bough.Status
}

func (t *take) tick() []deed {
	trace, err := t.player.Tick()
	t.err = err
	if err != nil {
		return nil
	}
	t.sound++
	wait, _ := t.player.Instance().NextTick()
	t.timers = append(t.timers, wait)
	deeds := []deed{{status: trace.Status}}
	for _, call := range t.reader.Read(trace) {
		if n := call.Node.Node; call.OfLeaf() && n.IsAction() && !n.Def.Builtin {
			deeds = append(deeds, deed{label: n.Label(), kind: call.Kind})
		}
	}
	return deeds
}

// loop returns where a counterexample's loop begins, while it is played as it was written.
func (p *playground) loop() int64 {
	if given := p.trees[0].given; given != nil && len(p.edits.steps) == 0 && cmp.Or(p.edits.ticks, given.Ticks) == given.Ticks {
		return int64(given.Loop)
	}
	return 0
}
