package bough

import (
	"context"
	"sync"
)

// Paused tells a goroutine action whether its instance is paused, with a channel
// that is closed when that changes.
func Paused(ctx context.Context) (paused bool, changed <-chan struct{}) {
	state, ok := ctx.Value(pauseKey{}).(*pauseState)
	if !ok {
		return false, nil
	}
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.changed == nil {
		state.changed = make(chan struct{})
	}
	return state.paused, state.changed
}

type pauseKey struct{}

type pauseState struct {
	mu      sync.Mutex
	paused  bool
	changed chan struct{}
}

func (s *pauseState) set(paused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paused = paused
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// Pause freezes the instance's timers, and tells its running actions through their
// Pause hooks and [Paused]. Until [Instance.Resume], Tick ticks nothing but cleanup, and returns Running.
func (m *Instance) Pause() error { return m.setPaused(true) }

// Resume ends a pause.
func (m *Instance) Resume() error { return m.setPaused(false) }

// IsPaused reports whether the instance is paused. Once it has had a listener or a
// [Runner], any goroutine may ask.
func (m *Instance) IsPaused() bool { return m.extras != nil && m.clock.isPaused() }

// freeze stops or starts the clock, and tells goroutine actions.
func (m *Instance) freeze(paused bool) {
	m.clock.setPaused(paused)
	if m.outside != nil {
		m.outside.pause.set(paused)
	}
}

func (m *Instance) setPaused(paused bool) error {
	if paused == m.IsPaused() {
		return nil
	}
	return m.between(func() {
		m.freeze(paused)
		m.anyRunning(m.code.nodes[0], func(n *node) bool {
			if n.onPause != nil && !m.isWaiting(n) {
				m.protect(n, func(t Tick) { n.onPause(t, paused) })
			}
			return false // so that each is asked
		})
	})
}
