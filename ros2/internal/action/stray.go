package action

import (
	"context"
	"errors"
	"time"
)

// A stray is a goal that may be running though no action waits for it: its server was
// too slow or went away, or an earlier process sent it.

// lastChance is how long a server may be there, and yet know nothing of a stray, before that is taken for lost.
const lastChance = time.Minute

// abandon leaves a goal to the background.
func (g *goal) abandon() {
	// The process may end before more can be done.
	once := newAnswers()
	_ = g.askCancel(once)
	once.forget()

	// Even a goal that was never answered may be running, so it counts until the server has spoken of it.
	g.strays.Add(1)
	go func() {
		if isUndecided := g.end(); isUndecided {
			g.recall()
		}
	}()
}

// recall cancels a stray, as soon as its server is there and has accepted it.
func (g *goal) recall() {
	for !g.accepted {
		if !Await(g.life, nil, g.isAvailable) {
			return
		}
		switch err := g.awaitAcceptance(context.Background(), lastChance); {
		case err == nil:
			g.strays.Add(1)
		case !errors.Is(err, errGone) && !errors.Is(err, errClosed):
			g.settle()
			return
		}
	}
	g.end()
}

// end cancels a stray that is counted, and waits until it has ended or the client has.
// It reports whether the server knows nothing of it, and may yet accept it.
func (g *goal) end() (isUndecided bool) {
	defer g.strays.Add(-1)
	halt := make(chan struct{})
	close(halt)
	for Await(g.life, nil, g.isAvailable) {
		switch _, err := g.awaitEnd(halt); {
		case errors.Is(err, errForgotten) && !g.accepted:
			return true
		case err == nil || errors.Is(err, errForgotten):
			g.settle()
			return false
		case !errors.Is(err, errGone):
			return false // it stays in the journal
		}
	}
	return false
}

// Recall cancels a goal that an earlier process left, and waits for its end. It reports false if
// there has been no server for the timeout, or ctx ends. The goal is then cancelled in the background.
func (c *Client) Recall(ctx context.Context, id ID, timeout time.Duration) (ended bool) {
	g := &goal{Client: c, id: id, acceptance: newAnswers()}
	done := make(chan struct{})
	c.strays.Add(1)
	go func() {
		if isUndecided := g.end(); isUndecided {
			g.settle() // most likely it ended long ago
			defer g.recall()
		}
		close(done)
	}()
	lastSeen := time.Now()
	for ctx.Err() == nil && time.Since(lastSeen) < timeout {
		select {
		case <-done:
			return true
		case <-time.After(poll):
		}
		if c.isAvailable() {
			lastSeen = time.Now()
		}
	}
	return false
}
