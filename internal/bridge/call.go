package bridge

import (
	"time"

	"github.com/bough/bough"
)

// ask numbers a request and sends it. The caller holds s.mu.
func (s *Session) ask(r request) (id int64, err error) {
	if s.gone != nil {
		return 0, s.gone
	}
	s.lastID++
	r.ID = s.lastID
	return r.ID, s.peer.send(r)
}

// call sends a "check" or a "do", and waits for its result. ERROR comes back as an error.
func (s *Session) call(r request) (*message, error) {
	answer := make(chan *message, 1)
	s.mu.Lock()
	id, err := s.ask(r)
	if err == nil {
		s.calls[id] = answer
	}
	s.mu.Unlock()
	if err != nil {
		return nil, err
	}
	s.callLimit.Reset(s.CheckTimeout)
	select {
	case result, ok := <-answer:
		switch {
		case !ok:
			return nil, s.gone
		case result.Status == erred:
			return nil, result.reason()
		}
		return result, nil
	case <-s.callLimit.C:
		return nil, s.giveUp(r, answer)
	}
}

func (s *Session) giveUp(r request, answer <-chan *message) error {
	leaf := "condition"
	if r.Type == "do" {
		leaf, s.overdue = "instant action", answer
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fail(faultf("did not answer this %s within %v", leaf, s.CheckTimeout))
	return s.fault
}

// do calls an instant action. What the program set before the result comes with it, so
// that the next node sees that, as after any action.
func (s *Session) do(action *bough.NodeInfo, ports map[string]any) (step, error) {
	s.awaitOverdue()
	result, err := s.call(requestFor("do", action, ports))
	done := step{node: action.Index, result: result, sets: values{}}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && s.batch != nil {
		done.sets, s.batch.writes = s.batch.writes, values{}
	}
	return done, err
}

// awaitOverdue keeps cleanup from acting beside an instant action that the tick gave up on.
func (s *Session) awaitOverdue() {
	if s.overdue == nil {
		return
	}
	select {
	case <-s.overdue:
	case <-time.After(s.Grace):
		s.lose(faultf("did not end a late instant action within a further %v", s.Grace))
	}
	s.overdue = nil
}

// phase reports whether the run is to end, and whether it has been halted.
func (s *Session) phase() (stopping, halted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cause != nil, s.halted
}

// abort ends the tick with an error. Any action that is reached after that is cleanup.
func (s *Session) abort(t bough.Tick, err error) {
	s.mu.Lock()
	s.halted = true
	s.mu.Unlock()
	t.Abort(err)
}
