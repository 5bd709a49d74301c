package btview

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/viewer"
)

// quiet is how long an instance may go without a tick before the page says so.
const quiet = 2 * time.Second

// pulse times an instance's silence. It is taken when a page asks, so that ticks pay nothing.
type pulse struct {
	mu     sync.Mutex
	frames int64
	since  time.Time
}

// silence returns how long at least there has been no new frame, pauses apart.
func (p *pulse) silence(frames int64, paused bool) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if frames != p.frames || paused || p.since.IsZero() {
		p.frames, p.since = frames, time.Now()
	}
	return time.Since(p.since)
}

// health says why an instance is not ticking, as far as that can be known.
func (w *watch) health(run viewer.Run) viewer.Health {
	end := run.Recording.Range().To
	silence, d := w.pulse.silence(end, run.Paused), w.debugger
	var running bool
	var waited time.Duration
	var awaited string
	if d != nil {
		running, _ = d.isRunning()
		waited, awaited = d.waited(), d.pauseWaitsFor()
	}
	switch {
	case d != nil && d.hasEnded():
		return viewer.Health{Word: "ended", Text: cmp.Or(ending(run.Recording), "The run has ended.")}
	case waited > patience:
		return viewer.Health{Word: "stuck", Text: "The program did not take the last command in time, so it will not be done."}
	case waited > slow:
		return viewer.Health{Word: "waiting", Text: "The program has yet to take the last command."}
	case awaited != "":
		return viewer.Health{Word: "pausing", Text: "The pause waits for " + plain.Text(awaited) + ", which is not pausable. Until then the tree goes on."}
	case silence < quiet || end == 0:
		return viewer.Health{}
	}
	if text := ending(run.Recording); text != "" && !running {
		return viewer.Health{Word: "ended", Text: text}
	}
	return viewer.Health{Word: "quiet", Text: fmt.Sprintf("No tick for %v: it waits for something, or is stuck.", silence.Truncate(time.Second))}
}

// ending tells how a recording's last tick, or what followed it, left the tree. It is empty if the tree still runs.
func ending(recording *btrecord.Recording) string {
	last := recording.Frame(recording.Range().To)
	if last == nil {
		return ""
	}
	tick := recording.Frame(recording.IndexOfTick(last.Trace.Tick))
	switch err, root := cmp.Or(tick.Trace.Err, last.Trace.Err), last.Nodes[0]; {
	case err != nil:
		return "The run ended in an error: " + plain.Text(plain.Clip(err.Error(), 200))
	case root.Running:
		return ""
	case root.End == bough.Halt:
		return "The tree was halted."
	default:
		return fmt.Sprintf("The tree finished with %v.", root.Status)
	}
}
