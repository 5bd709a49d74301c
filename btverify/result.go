package btverify

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore"
	"github.com/bough/bough/internal/plain"
)

// Verdict is how a search ended. Only Proved is a proof.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota // the budget ran out
	Proved                   // the properties hold, or the trees are alike, and no tick meets an error
	Refuted                  // a property is violated, or the trees differ
	Errored                  // nothing is refuted, but a tick or a property can meet an error
)

// String returns the verdict in lower case, such as "proved".
func (v Verdict) String() string {
	return [...]string{"undecided", "proved", "refuted", "errored"}[v]
}

// Result is what a search found.
type Result struct {
	Verdict Verdict
	// Violated is the property that [Verify] refuted. It stops at the first.
	Violated Property
	// Err is the error behind the verdict Errored.
	Err error
	// Counterexample is a shortest run that shows the verdict Refuted or Errored.
	Counterexample *Counterexample
	// Unreached holds the topmost nodes that no run starts, if [Verify] has a proof.
	Unreached []*bough.NodeInfo

	// Period is the time between ticks that the verdict is for.
	Period time.Duration
	// HostWrites lists the entries that the host was taken to write between ticks.
	HostWrites []string
	// States counts the states between ticks that were found. Every run of up to
	// Ticks ticks was explored.
	States, Ticks int
	// LooseTimers says that the proof let timers expire at any tick, to save states.
	// It stands all the same, but Unreached may lack nodes that only timing keeps from running.
	LooseTimers bool
	// Limit is the part of the budget that ran out: "states", "time", "memory" or none.
	Limit string

	compares bool
}

func newResult(ctx context.Context, o *explore.Outcome, world explore.World, roots ...*bough.Node) (r *Result, err error) {
	r = &Result{
		Err: o.Err, Unreached: o.Unreached, Period: world.Period, HostWrites: o.HostWrites,
		States: o.States, Ticks: o.Ticks, LooseTimers: o.Loose, Limit: o.Limit, compares: len(roots) > 1,
	}
	switch {
	case o.Finding:
		r.Verdict = Refuted
	case o.Err != nil:
		r.Verdict = Errored
	case o.Limit == "":
		r.Verdict = Proved
		return r, nil
	default:
		return r, nil
	}
	if r.Counterexample, err = newCounterexample(ctx, o, world, roots); err != nil {
		return nil, err
	}
	return r, nil
}

// Summary says the verdict in one line, such as "violated in 2 ticks: never running('Drive')".
func (r *Result) Summary() string {
	var text string
	switch {
	case r.Verdict == Undecided:
		text = fmt.Sprintf("undecided: out of %s, with nothing wrong in the first %s", r.Limit, count(r.Ticks, "tick"))
	case r.Verdict == Errored:
		text = fmt.Sprintf("error in tick %d: %v", r.Counterexample.Ticks, r.Err)
	case r.Verdict == Proved && r.compares:
		text = "same: the trees behave alike"
	case r.Verdict == Proved:
		text = "holds: no run breaks a property"
	case r.compares:
		text = "different in " + count(r.Counterexample.Ticks, "tick") + ": " + r.Counterexample.Difference
	default:
		text = "violated in " + count(r.Counterexample.Ticks, "tick") + ": " + r.Violated.String()
	}
	return plain.Text(text)
}

// Scope says in one line how much was explored, and at what period.
func (r *Result) Scope() string {
	text := fmt.Sprintf("explored %s at a period of %v", count(r.States, "state"), r.Period)
	if r.LooseTimers {
		text += ", with timers free to expire at any tick"
	}
	if len(r.HostWrites) > 0 {
		text += "; the host writes " + strings.Join(r.HostWrites, ", ")
	}
	return plain.Text(text)
}

// String returns the summary, the scope and the counterexample's scenario, to suit a test's failure.
func (r *Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", r.Summary(), r.Scope())
	if r.Counterexample != nil {
		if err := r.Counterexample.Scenarios[0].Write(&text); err != nil {
			text.WriteString(err.Error())
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
