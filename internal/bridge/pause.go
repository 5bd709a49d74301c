package bridge

import (
	"slices"

	"github.com/bough/bough"
)

// A pause stops the tree's guards, so it must leave no action moving. To halt one would have
// it done twice. So the tree goes on until all that still runs is declared pausable.

// meetOperator comes before the first tick. A run that was saved in a pause stays in it, if anyone can end it.
func (s *Session) meetOperator() error {
	if s.Watch != nil {
		s.Watch(s.instance, Operator{s})
	}
	wasPausing := s.state != nil && s.state.pausing
	if !s.instance.IsPaused() && !wasPausing {
		return nil
	}
	s.setPausing(false)
	if s.Watch != nil {
		s.Note("the run was saved in a pause, and waits to be resumed in the viewer")
		return s.instance.Pause()
	}
	s.Note("the run was saved in a pause, which ends now since there is no viewer")
	return s.instance.Resume()
}

// Post is for a change that may pause the instance, or resume it.
func (o Operator) Post(change func(*bough.Instance) error) {
	o.s.runner.Post(func(m *bough.Instance) error { return o.s.changePause(m, change) })
}

// PauseWaitsFor names an action that keeps a pause from beginning, or is empty.
func (o Operator) PauseWaitsFor() string {
	o.s.mu.Lock()
	defer o.s.mu.Unlock()
	if job := o.s.moving(); job != nil && o.s.pausing {
		return job.Node.Label()
	}
	return ""
}

// changePause shows change a pause that has yet to begin as one that has.
func (s *Session) changePause(m *bough.Instance, change func(*bough.Instance) error) error {
	wasPaused, wasPausing := m.IsPaused(), s.pausing
	if wasPausing {
		if err := m.Pause(); err != nil {
			return err
		}
	}
	if err := change(m); err != nil || wasPaused && m.IsPaused() {
		return err
	}

	s.mu.Lock()
	awaited := s.moving()
	s.setPausing(m.IsPaused() && awaited != nil)
	s.mu.Unlock()
	switch {
	case s.pausing:
		if !wasPausing {
			s.Note("the pause waits for " + awaited.Node.Label() + ", which is not pausable; until then the tree goes on")
		}
		if err := m.Resume(); err != nil {
			return err
		}
	case m.IsPaused() != wasPaused:
		s.tellOfPause(m.IsPaused())
	case wasPausing:
		s.Note("the operator withdrew the pause")
	}
	return s.state.save(m, bough.Running)
}

// setPausing needs s.mu, once the program is being served.
func (s *Session) setPausing(pausing bool) {
	s.pausing = pausing
	if s.state != nil {
		s.state.pausing = pausing
	}
}

// beginPause begins a pause that was waiting, if it can.
func (s *Session) beginPause(m *bough.Instance) error {
	if !s.pausing {
		return nil
	}
	return s.changePause(m, (*bough.Instance).Pause)
}

// moving returns the tree's first action that would go on working in a pause, or nil. It needs s.mu.
func (s *Session) moving() (first *bough.Job) {
	consider := func(job *bough.Job) {
		if first == nil || job.Node.Index < first.Node.Index {
			first = job
		}
	}
	for job := range s.inside {
		consider(job)
	}
	for _, job := range s.jobs {
		// One that brakes counts, so that the action which a guard chose over it is not left waiting.
		if _, wanted := s.wanted[job]; !wanted || !s.isPausable(job) {
			consider(job)
		}
	}
	return first
}

// hasJustBraked reports whether the batch has the result of a halted action. It needs s.mu.
func (s *Session) hasJustBraked() bool {
	if s.batch == nil {
		return false
	}
	for job := range s.batch.results {
		if _, wanted := s.wanted[job]; !wanted {
			return true
		}
	}
	return false
}

// isPausable leaves out cleanup, which goes on through a pause.
func (s *Session) isPausable(job *bough.Job) bool {
	return !job.Cleanup() && slices.Contains(s.declared.Pausable, job.Node.Node.ID)
}

func (s *Session) tellOfPause(paused bool) {
	verb := "resume"
	if paused {
		verb = "pause"
	}
	s.Note("the operator " + verb + "d the run")
	s.mu.Lock()
	defer s.mu.Unlock()
	for job, id := range s.wanted {
		if s.jobs[id] == job && s.isPausable(job) {
			_ = s.peer.send(request{Type: verb, ID: id}) // only ports can fail to encode
		}
	}
}
