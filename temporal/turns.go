package temporal

import (
	"context"
	"sync"
)

// updatesAtOnce is under the ten that a server lets a workflow have in flight. It
// refuses more, and the SDK then waits a second or longer before each new try.
const updatesAtOnce = 8

// setters has this process's calls of Set take turns.
var setters = turns{queues: map[string]*queue{}}

// turns lets a few callers at a time reach each mission.
type turns struct {
	mu     sync.Mutex
	queues map[string]*queue // of the missions that have any callers
}

type queue struct {
	callers int
	seats   chan struct{}
}

// await returns when it is the caller's turn, which done ends.
func (t *turns) await(ctx context.Context, mission string) (done func(), err error) {
	q := t.join(mission)
	select {
	case q.seats <- struct{}{}:
		return func() {
			<-q.seats
			t.leave(mission)
		}, nil
	case <-ctx.Done():
		t.leave(mission)
		return nil, ctx.Err()
	}
}

func (t *turns) join(mission string) *queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	q := t.queues[mission]
	if q == nil {
		q = &queue{seats: make(chan struct{}, updatesAtOnce)}
		t.queues[mission] = q
	}
	q.callers++
	return q
}

func (t *turns) leave(mission string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	q := t.queues[mission]
	q.callers--
	if q.callers == 0 {
		delete(t.queues, mission)
	}
}
