package btrecord

import (
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// Importer makes a recording of ticks that no instance made, such as those in another
// engine's log. One goroutine adds to it, and any may read it.
type Importer struct {
	recorder *Recorder
	numbers  map[entryID]int // as a watcher would number the entries
	unbroken bool            // a frame has been added since Begin
}

// NewImporter makes an importer that keeps the last n frames.
func NewImporter(n int) *Importer { return &Importer{recorder: NewRecorder(n)} }

// Begin names the tree of the frames to come, and the nodes that run before them. Every
// node needs a Def. No entry is set. If there were frames before, it leaves a gap of one tick.
func (im *Importer) Begin(program *bough.Program, running []*bough.NodeInfo) {
	im.recorder.mu.Lock()
	defer im.recorder.mu.Unlock()
	q := &im.recorder.queue
	if im.unbroken {
		q.next++
		q.tick++
	}
	if program != q.program {
		q.program, q.tree = program, liveTree(program)
	}
	q.forget(func(entry) bool { return true })
	q.events, q.nodes = q.events[:0], make([]NodeState, q.tree.size)
	for i := range q.nodes {
		q.nodes[i].Started = q.next
	}
	for _, n := range running {
		q.nodes[n.Index].Running = true
	}
	q.fullAt = q.next // so that a keyframe comes next
	im.numbers, im.unbroken = map[entryID]int{}, false
}

// Add adds a frame of the tree that Begin named, and sets t's Program and Tick. Of the
// entries that changed it reads Name, SubTree and Value. A name that begins with @ is a global.
func (im *Importer) Add(t *bough.Trace, at time.Time, changed []Entry) {
	im.recorder.mu.Lock()
	defer im.recorder.mu.Unlock()
	q := &im.recorder.queue
	t.Program, t.Tick = q.program, q.tick
	if !t.Between {
		t.Tick++
	}
	if !q.ready(t) {
		im.recorder.makeRoom(t)
	}
	var changes []bough.Change
	for _, e := range changed {
		changes = append(changes, im.changeOf(e))
	}
	q.addFrame(t, at, changes)
	im.unbroken = true
}

func (im *Importer) changeOf(e Entry) bough.Change {
	change := bough.Change{SubTree: e.SubTree}
	change.Name, change.Global = strings.CutPrefix(e.Name, "@")
	change.Box = board.BoxOf(board.Of(e.Value))
	id := idOf(&change)
	if _, known := im.numbers[id]; !known {
		im.numbers[id] = len(im.numbers)
	}
	change.Index = im.numbers[id]
	return change
}

// Recording returns the frames that the importer holds now.
func (im *Importer) Recording() *Recording { return im.recorder.Recording() }
