package bridge

import (
	"maps"
	"slices"
	"time"

	"github.com/bough/bough"
)

// Progress may come at any rate, and each Publish brings a tick. So the tree is given
// the latest of it once a period, and a saved run is rewritten for it more rarely still.
const (
	slowestProgress = 100 * time.Millisecond
	progressSaving  = time.Second
)

// progress is what actions have published, and the tree has yet to be given.
type progress struct {
	waiting map[*bough.Job]values
	given   time.Time // when it last was given any
}

// takeProgress passes over a line that crossed its action's result. It needs s.mu.
func (s *Session) takeProgress(m *message) {
	if _, isCall := s.calls[m.ID]; isCall {
		s.fail(faultf("sent progress for id %d, which the tick waits for: only an action that was started has any", m.ID))
	} else if m.ID < 1 || m.ID > s.lastID {
		s.fail(faultf("sent progress for id %d, which it was never given", m.ID))
	} else if job, running := s.jobs[m.ID]; running {
		maps.DeleteFunc(m.Ports, func(port string, _ any) bool {
			_, isUsed := job.Node.Node.Attr(port)
			return !isUsed
		})
		s.noteProgress(job, m.Ports)
	}
}

// noteProgress needs s.mu.
func (s *Session) noteProgress(job *bough.Job, outputs values) {
	if _, wanted := s.wanted[job]; !wanted || len(outputs) == 0 {
		return
	}
	if s.progress.waiting == nil {
		s.progress.waiting = map[*bough.Job]values{}
		time.AfterFunc(s.progressPace()-time.Since(s.progress.given), s.giveProgress)
	}
	if s.progress.waiting[job] == nil {
		s.progress.waiting[job] = values{}
	}
	maps.Copy(s.progress.waiting[job], outputs)
}

func (s *Session) progressPace() time.Duration {
	if s.Period == 0 {
		return slowestProgress
	}
	return min(s.Period, slowestProgress)
}

func (s *Session) giveProgress() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for job := range s.progress.waiting {
		s.giveProgressOf(job)
	}
	s.progress = progress{given: time.Now()}
}

// giveProgressOf needs s.mu.
func (s *Session) giveProgressOf(job *bough.Job) {
	if outputs := s.progress.waiting[job]; outputs != nil {
		delete(s.progress.waiting, job)
		job.Publish(map[string]any(outputs))
	}
}

// flows reports whether ticks are being brought by progress.
func (p progress) flows() bool { return time.Since(p.given) < 2*slowestProgress }

// canWait reports whether a tick may go unwritten for now, since to make it again would repeat no action.
func (f *stateFile) canWait(trace *bough.Trace) bool {
	movesOn := func(e bough.Event) bool { return e.Kind != bough.Resume && trace.Node(e).Node.IsAction() }
	return trace.Status == bough.Running && len(f.sets) == 0 && time.Since(f.writtenAt) < progressSaving &&
		!slices.ContainsFunc(trace.Events, movesOn)
}
