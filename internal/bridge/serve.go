package bridge

import (
	"maps"
	"time"

	"github.com/bough/bough"
)

// serve takes the program's messages until it has gone. It pings, since a hung
// program looks just like a long action: one that cannot answer within the grace
// period could not halt in time either.
func (s *Session) serve() {
	pace := s.Grace / 5
	heartbeat := time.NewTimer(pace)
	defer heartbeat.Stop()
	for pinged := false; ; {
		select {
		case next, ok := <-s.peer.incoming:
			if !ok {
				s.lose(faultf("%s", s.peer.fate()))
				return
			}
			if next.err == nil && next.Type == "pong" {
				pinged = false
				heartbeat.Reset(pace)
			} else {
				s.take(next)
			}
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

func (s *Session) take(next received) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case next.err != nil:
		s.fail(next.err)
	case next.Type == "declare":
		s.fail(faultf("declared its leaves twice"))
	case next.Type == "wake":
		s.runner.Wake()
	case next.Type == "set":
		s.takeWrites(next.Entries)
	default:
		s.takeResult(next.message)
	}
}

// takeWrites keeps only the last value of each entry, however fast they come.
func (s *Session) takeWrites(entries values) {
	if s.halted {
		return
	}
	if s.writes == nil {
		s.writes = values{}
		s.runner.Post(s.applyWrites)
	}
	maps.Copy(s.writes, entries)
}

func (s *Session) takeResult(result *message) {
	if answer, asked := s.checks[result.ID]; asked {
		delete(s.checks, result.ID)
		answer <- result
		return
	}
	job, running := s.jobs[result.ID]
	if !running {
		s.fail(faultf("sent a result for id %d, which it was never given or has answered already", result.ID))
		return
	}
	delete(s.jobs, result.ID)
	delete(s.ids, job)
	if s.writes == nil {
		finish(job, result)
	} else {
		s.afterWrites = append(s.afterWrites, func() { finish(job, result) })
	}
}

func (s *Session) applyWrites(m *bough.Instance) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.forgetWrites()
	return store(m, s.writes)
}

// forgetWrites lets through the results that waited for them.
func (s *Session) forgetWrites() {
	for _, deliver := range s.afterWrites {
		deliver()
	}
	s.writes, s.afterWrites = nil, nil
}

func store(m *bough.Instance, entries values) error {
	for name, value := range entries {
		if err := m.Blackboard().Set(name, value); err != nil {
			return faultf("set %v", err)
		}
	}
	return nil
}

// lose gives up on the program. That is no fault in itself: a program may exit
// once it has sent the last result that the tree needs.
func (s *Session) lose(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gone = cause
	if len(s.jobs) > 0 {
		s.fail(cause)
	}
	s.stop(cause)
	for _, job := range s.jobs {
		job.Abort(cause)
	}
	for _, answer := range s.checks {
		close(answer)
	}
}
