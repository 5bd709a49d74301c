package btrecord

import (
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// Importer makes a recording of ticks that no instance made, such as those in another
// engine's log. One goroutine adds to it, and any may read it.
type Importer struct {
	recorder *Recorder
	writer   *Writer         // or nil
	numbers  map[entryID]int // as a watcher would number the entries
	due      *stretch        // what Begin named, until a frame is added
}

// stretch is how a series of frames with no gap begins.
type stretch struct {
	program *bough.Program
	running []*bough.NodeInfo
}

// NewImporter makes an importer that keeps the last n frames.
func NewImporter(n int) *Importer { return &Importer{recorder: NewRecorder(n)} }

// StreamTo gives every frame to a new writer as well. Call it before the first Begin.
func (im *Importer) StreamTo(w *Writer) { im.writer = w }

// Begin names the tree of the frames to come, and the nodes that run before them. Every
// node needs a Def. No entry is set. If there were frames before, it leaves a gap of one tick.
func (im *Importer) Begin(program *bough.Program, running []*bough.NodeInfo) {
	im.due, im.numbers = &stretch{program, slices.Clone(running)}, map[entryID]int{}
}

// Add adds a frame of the tree that Begin named, and sets t's Program and Tick. Of the
// entries that changed it reads Name, SubTree and Value. A name that begins with @ is a global.
func (im *Importer) Add(t *bough.Trace, at time.Time, changed []Entry) {
	var changes []bough.Change
	for _, e := range changed {
		changes = append(changes, im.changeOf(e))
	}
	im.keep(t, at, changes)
	if im.writer != nil {
		im.stream(t, at, changes)
	}
	im.due = nil
}

func (im *Importer) keep(t *bough.Trace, at time.Time, changes []bough.Change) {
	im.recorder.mu.Lock()
	defer im.recorder.mu.Unlock()
	q := &im.recorder.queue
	if im.due != nil {
		q.beginStretch(im.due)
	}
	t.Program, t.Tick = q.program, q.tick
	if !t.Between {
		t.Tick++
	}
	if !q.ready(t) {
		im.recorder.makeRoom(t)
	}
	q.addFrame(t, at, changes)
}

func (im *Importer) stream(t *bough.Trace, at time.Time, changes []bough.Change) {
	w := im.writer
	w.mu.Lock()
	defer w.mu.Unlock()
	isOpen := w.admit()
	if !isOpen {
		return
	}
	if im.due != nil {
		w.queue.beginStretch(im.due)
	}
	w.makeRoom(t)
	w.queue.addFrame(t, at, changes)
	w.changed.Broadcast()
}

// beginStretch sets the state for a keyframe, after a gap if there were frames before.
func (q *queue) beginStretch(s *stretch) {
	if q.next > 0 {
		q.next++
		q.tick++
	}
	if s.program != q.program {
		q.program, q.tree = s.program, liveTree(s.program)
	}
	q.forget(func(entry) bool { return true })
	q.events, q.nodes = q.events[:0], make([]NodeState, q.tree.size)
	for i := range q.nodes {
		q.nodes[i].Started = q.next
	}
	for _, n := range s.running {
		q.nodes[n.Index].Running = true
	}
	q.fullAt = q.next // so that a keyframe comes next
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
