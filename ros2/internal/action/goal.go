package action

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// goal is one goal of a client. It is sent, then accepted, then ended.
type goal struct {
	*Client
	id         ID
	sent       time.Time
	acceptance *answers
	accepted   bool
}

// These finish the sentence "the server…".
var (
	errRejected  = errors.New("rejected the goal")
	errForgotten = errors.New("does not know the goal: it may have been restarted")
	errSilent    = errors.New("has neither accepted nor rejected the goal")
	errLate      = errors.New("accepted the goal too late, so it was cancelled")
	errGone      = errors.New("is gone")
	errClosed    = errors.New("cannot be heard: the node is closed")
)

const (
	// cancelAgain is how soon a request to cancel is repeated, if it was lost or refused.
	cancelAgain = 250 * time.Millisecond
	// overdue is how soon the answer to a goal may have been lost.
	overdue = 250 * time.Millisecond
	// askAgain is how soon the result is asked for again, which finds out a lost response.
	askAgain = 10 * time.Second
	// longestDecision is how long a server may take to accept a goal. Until then it means
	// nothing that it does not know the goal, since another of its threads may have that.
	longestDecision = time.Minute
)

// send writes the goal in the journal first, since the process may be killed at any moment.
func (g *goal) send(request map[string]any) error {
	if err := g.journal.add(Entry{Action: g.name, Type: g.typ.Name, ID: g.id, Sent: g.sent}); err != nil {
		return err
	}
	err := g.sendGoal.send(map[string]any{"goal_id": g.id.message(), "goal": request}, g.acceptance)
	if err != nil {
		g.settle()
	}
	return err
}

// settle is for a goal that is known not to run.
func (g *goal) settle() {
	g.acceptance.forget()
	g.journal.remove(g.id)
}

func (g *goal) follow(halt context.Context, order Order) (Outcome, error) {
	err := g.awaitAcceptance(order.Timeout)
	if errors.Is(err, errSilent) {
		return g.giveUp(halt, order.Timeout)
	}
	if err != nil {
		return Outcome{}, err
	}
	if order.OnAccepted != nil {
		order.OnAccepted()
	}
	return g.awaitEnd(halt.Done())
}

// giveUp cancels a goal that has not been answered in time. The server may yet start it, and only
// then can it be cancelled, so the tree must wait. If it is halted, its grace bounds that.
func (g *goal) giveUp(halt context.Context, timeout time.Duration) (Outcome, error) {
	err := g.awaitAcceptance(g.timeToDecide())
	for errors.Is(err, errSilent) && halt.Err() != nil {
		err = g.awaitAcceptance(longestDecision)
	}
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := g.cancel()
	if err == nil && outcome.Status == Canceled {
		err = fmt.Errorf("%w: it took over %v", errLate, timeout)
	}
	return outcome, err
}

// timeToDecide is how much longer the server may be deciding on the goal.
func (g *goal) timeToDecide() time.Duration {
	return longestDecision - max(0, time.Since(g.sent)) // the clock of an earlier process may have been ahead
}

func (g *goal) awaitAcceptance(timeout time.Duration) error {
	late, look := time.After(timeout), time.NewTicker(poll)
	defer look.Stop()
	for !g.accepted {
		select {
		case data := <-g.acceptance.come:
			response, err := g.typ.SendGoal.Response.Decode(data)
			if err != nil {
				return fmt.Errorf("cannot be understood: %w", err)
			}
			if response["accepted"] == false {
				return errRejected
			}
			g.accepted = true
		case <-look.C:
			// DDS can lose a response to a client that it has only just found.
			g.accepted = time.Since(g.sent).Abs() >= overdue && g.isListed(g.id)
			if !g.accepted && !g.isAvailable() {
				return errGone
			}
		case <-late:
			return errSilent
		case <-g.life.Done():
			return errClosed
		}
	}
	g.journal.markAccepted(g.id)
	return nil
}

// cancel returns when the goal has ended.
func (g *goal) cancel() (Outcome, error) {
	halt := make(chan struct{})
	close(halt)
	return g.awaitEnd(halt)
}

// awaitEnd cancels the goal once halt is closed.
func (g *goal) awaitEnd(halt <-chan struct{}) (Outcome, error) {
	results, cancels := newAnswers(), newAnswers()
	defer results.forget()
	defer cancels.forget()
	ask, look := time.NewTimer(askAgain), time.NewTicker(poll)
	defer ask.Stop()
	defer look.Stop()
	var cancel <-chan time.Time

	err := g.askResult(results)
	servers, wasUnknown := g.servers(), false
	for err == nil {
		select {
		case data := <-results.come:
			outcome, err := g.readResult(data)
			if !errors.Is(err, errForgotten) || wasUnknown {
				return outcome, err
			}
			wasUnknown = true // a server may accept a goal a moment before it knows it
			ask.Reset(poll)
		case <-ask.C:
			err = g.askResult(results)
			ask.Reset(askAgain)
		case <-halt:
			halt, cancel = nil, time.After(0)
		case <-cancel:
			cancels.forget()
			err, cancel = g.askCancel(cancels), time.After(cancelAgain)
		case data := <-cancels.come:
			response, _ := g.typ.CancelGoal.Response.Decode(data) // a broken one is no yes
			if hasBegunCanceling(response) {
				cancel = nil
			}
		case <-look.C:
			if !g.isAvailable() {
				return Outcome{}, errGone
			}
			if now := g.servers(); now != servers {
				servers = now
				ask.Reset(cancelAgain) // a new server may have taken the place of ours
			}
		case <-g.life.Done():
			return Outcome{}, errClosed
		}
	}
	return Outcome{}, fmt.Errorf("cannot be reached: %w", err)
}

// hasBegunCanceling looks at the list too, since a server that refuses may still say ERROR_NONE.
func hasBegunCanceling(response map[string]any) bool {
	goals, _ := response["goals_canceling"].([]any)
	return response["return_code"] == cancelBegun && len(goals) > 0
}

func (g *goal) askResult(to *answers) error {
	return g.getResult.send(map[string]any{"goal_id": g.id.message()}, to)
}

func (g *goal) askCancel(to *answers) error {
	return g.cancelGoal.send(map[string]any{"goal_info": map[string]any{"goal_id": g.id.message()}}, to)
}

func (g *goal) readResult(data []byte) (Outcome, error) {
	response, err := g.typ.GetResult.Response.Decode(data)
	if err != nil {
		return Outcome{}, fmt.Errorf("cannot be understood: %w", err)
	}
	status := Status(response["status"].(int64))
	if status < Succeeded || status > Aborted {
		return Outcome{}, errForgotten
	}
	g.lastResult.Store(new(time.Now()))
	return Outcome{status, response["result"].(map[string]any)}, nil
}
