package bridge

import (
	"maps"
	"time"

	"github.com/bough/bough"
)

// watch waits for the program to go. It pings, since a hung program looks just like a
// long action: one that cannot answer within the grace period could not halt in time either.
func (s *Session) watch() {
	departure := s.peer.departure()
	pace := s.Grace / 5
	heartbeat := time.NewTimer(pace)
	defer heartbeat.Stop()
	for pinged := false; ; {
		select {
		case <-departure:
			s.lose(faultf("%s", s.peer.fate()))
			return
		case <-s.pong:
			pinged = false
			heartbeat.Reset(pace)
		case <-heartbeat.C:
			if pinged {
				s.lose(faultf("has hung or is not reading its input: it did not answer a ping within %v", s.Grace))
				return
			}
			pinged = true
			_ = s.peer.send(request{Type: "ping"}) // only ports can fail to encode
			heartbeat.Reset(s.Grace)
		}
	}
}

// take is given each message of the program.
func (s *Session) take(next received) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.gone != nil:
	case next.err != nil:
		s.fail(next.err)
	case next.Type == "declare":
		s.fail(faultf("declared its leaves twice"))
	case next.Type == "pong":
		signal(s.pong)
	case next.Type == "wake":
		s.runner.Wake()
	case next.Type == "set":
		maps.Copy(s.openBatch().writes, next.Entries)
	case next.Type == "progress":
		s.takeProgress(next.message)
	default:
		s.takeResult(next.message)
	}
}

// batch is what has come since the last tick began, and must be applied between ticks.
type batch struct {
	writes   values // only the last value of each entry, however fast they come
	readings values // of the sensors, which a resumed run asks again
	results  map[*bough.Job]*message
}

func (s *Session) openBatch() *batch {
	if s.batch == nil {
		s.batch = &batch{values{}, values{}, map[*bough.Job]*message{}}
		s.runner.Post(s.takeBatch)
	}
	return s.batch
}

// takeResult holds back an action's result until the writes before it are made, so
// that the next step sees them, and until it is saved.
func (s *Session) takeResult(result *message) {
	if answer, asked := s.calls[result.ID]; asked {
		delete(s.calls, result.ID)
		answer <- result
		return
	}
	job, running := s.jobs[result.ID]
	delete(s.jobs, result.ID)
	if !running {
		s.fail(faultf("sent a result for id %d, which it was never given or has answered already", result.ID))
		return
	}
	s.deliver(job, result)
}

func (s *Session) deliver(job *bough.Job, result *message) {
	s.giveProgressOf(job)
	_, wanted := s.wanted[job]
	switch {
	case s.halted && (s.batch == nil || !wanted): // only running cleanup brings a trace to apply a batch in
		s.finish(job, result)
	case s.batch != nil || s.pausing || wanted && s.state != nil:
		s.openBatch().results[job] = result
	default:
		s.finish(job, result)
	}
}

// takeBatch lets a pause that waits begin after one step has ended, and before the tick that starts the next.
func (s *Session) takeBatch(m *bough.Instance) error {
	s.mu.Lock()
	mayPause := s.pausing && s.moving() == nil && !s.hasJustBraked()
	s.applyBatch(m)
	s.mu.Unlock()
	if mayPause {
		return s.beginPause(m)
	}
	return nil
}

// applyBatch needs s.mu.
func (s *Session) applyBatch(m *bough.Instance) {
	if s.batch == nil {
		return
	}
	defer s.closeBatch()
	s.state.noteSets(s.batch.writes)
	err := s.storeBatch()
	if err == nil && s.state != nil && len(s.batch.results) > 0 {
		for job, result := range s.batch.results {
			if _, wanted := s.wanted[job]; wanted && m.IsRunning(job.Node) && result.Status != erred && result.savable() {
				s.state.results[job.Node.Index] = result
			}
		}
		err = s.state.save(m, bough.Running)
	}
	if err != nil {
		s.fail(err)
	}
}

// applyLateBatch is for a tree that has been halted, and whose place is not to be saved. It needs s.mu.
func (s *Session) applyLateBatch() {
	if s.batch == nil {
		return
	}
	defer s.closeBatch()
	if s.lateReadings != nil {
		maps.Copy(s.lateReadings, s.batch.readings)
	}
	err := s.storeBatch()
	if err == nil {
		err = s.state.saveSets(s.batch.writes)
	}
	if err != nil {
		s.fail(err)
	}
}

func (s *Session) storeBatch() error {
	if err := s.state.store(s.instance, s.batch.readings); err != nil {
		return err
	}
	return s.state.store(s.instance, s.batch.writes)
}

func (s *Session) closeBatch() {
	for job, result := range s.batch.results {
		s.finish(job, result)
	}
	s.batch = nil
}

// lose gives up on the program. That is no fault in itself: a program may exit
// once it has sent the last result that the tree needs.
func (s *Session) lose(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.gone != nil {
		return
	}
	s.gone = cause
	for _, job := range s.jobs {
		job.Abort(cause)
	}
	for _, answer := range s.calls {
		close(answer)
	}
	// These come last, so that the last tick finds the aborted action and names it.
	if len(s.jobs) > 0 {
		s.fail(cause)
	}
	s.stop(cause)
}
