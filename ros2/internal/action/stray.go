package action

import (
	"context"
	"errors"
	"time"
)

// A stray is a goal that may be running though no action waits for it: its server was
// too slow or went away, or an earlier process sent it.

// abandon leaves a goal to the background.
func (g *goal) abandon() {
	// The process may end before more can be done.
	once := newAnswers()
	_ = g.askCancel(once)
	once.forget()
	g.stray()
}

// stray cancels a goal in the background. No other is sent to its server until the channel is closed.
func (g *goal) stray() (ended <-chan struct{}) {
	done := make(chan struct{})
	g.strays.Add(1)
	go func() {
		isLost := g.end()
		g.strays.Add(-1)
		close(done)
		if isLost {
			g.cancelIfAccepted()
		}
	}()
	return done
}

// end cancels a stray, and waits until it has ended or the client has.
// It reports whether the goal was never answered, and is taken for lost.
func (g *goal) end() (isLost bool) {
	for Await(g.life, nil, g.isAvailable) {
		_, err := g.cancel()
		if errors.Is(err, errForgotten) && !g.accepted {
			err = g.awaitAcceptance(g.timeToDecide())
			if err == nil {
				continue
			}
		}
		switch {
		case errors.Is(err, errSilent):
			g.journal.remove(g.id)
			return true
		case err == nil || errors.Is(err, errForgotten) || errors.Is(err, errRejected):
			g.settle()
			return false
		case !errors.Is(err, errGone):
			return false // it stays in the journal
		}
	}
	return false
}

// cancelIfAccepted watches a lost goal for a while longer.
func (g *goal) cancelIfAccepted() {
	const while = 10 * longestDecision
	if g.awaitAcceptance(while) == nil {
		g.stray()
	} else {
		g.settle()
	}
}

// Recall cancels a goal that an earlier process left, and waits for its end. It reports false if
// there has been no server for the timeout, or ctx ends. The goal is then cancelled in the background.
func (c *Client) Recall(ctx context.Context, left Entry, timeout time.Duration) (ended bool) {
	g := &goal{Client: c, id: left.ID, sent: left.Sent, accepted: left.Sent.IsZero(), acceptance: newAnswers()}
	done := g.stray()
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
