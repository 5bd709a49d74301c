package btverify

import (
	"fmt"
	"maps"
	"slices"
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
	Undecided Verdict = iota // see [Result.Limit]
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
	// Counterexample is a run that shows the verdict Refuted or Errored. For Refuted, one that ends is a shortest one.
	Counterexample *Counterexample
	// Unreached holds the topmost nodes that no run starts, if [Verify] has a proof.
	Unreached []*bough.NodeInfo

	// Period is the time between ticks that the verdict is for, or zero if it is for any.
	Period time.Duration
	// HostWrites lists the entries that the host was taken to write between ticks.
	HostWrites []string
	// Derived holds the domains that were worked out: one value for each way that an entry's comparisons can go.
	Derived map[string][]any
	// States counts the states between ticks that were found. Every run of up to
	// Ticks ticks was explored.
	States, Ticks int
	// Coarse says that the proof allowed more runs than are real, to save states.
	// It stands all the same, but Unreached may lack some nodes.
	Coarse bool
	// Limit is the part of the budget that ran out: "states", "time", "memory" or none. It is
	// "unconfirmed" if the search could neither rule out a run nor replay it.
	Limit string

	compares, mirrored, bothReleases, assumes bool
	unknown, hostLeaves, clearable            []string
}

func newResult(o *explore.Outcome, world explore.World, compares bool) *Result {
	r := &Result{
		Err: o.Err, Unreached: o.Unreached, Period: world.Period, HostWrites: o.HostWrites, Derived: o.Derived,
		States: o.States, Ticks: o.Ticks, Coarse: o.Coarse, Limit: o.Limit,
		compares: compares, mirrored: o.Mirrored, unknown: o.Unknown, bothReleases: o.Release != 0,
		assumes: len(world.Assume) > 0, hostLeaves: o.HostLeaves, clearable: o.Clearable,
	}
	switch {
	case o.Finding:
		r.Verdict = Refuted
	case o.Err != nil:
		r.Verdict = Errored
	case o.Limit == "":
		r.Verdict = Proved
	}
	return r
}

// Summary says the verdict in one line, such as "violated in 2 ticks: never running('Drive')".
func (r *Result) Summary() string {
	var text string
	switch {
	case r.Limit == explore.Unconfirmed:
		text = "undecided: the search found a run that it can neither replay nor rule out"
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
	case r.Counterexample.Loop > 0:
		text = "violated by " + r.Counterexample.loop() + " repeating for ever: " + r.Violated.String()
	default:
		text = "violated in " + count(r.Counterexample.Ticks, "tick") + ": " + r.Violated.String()
	}
	return plain.Text(text)
}

// Scope says in one line how much was explored, and what the verdict is for.
func (r *Result) Scope() string {
	if r.mirrored {
		return "they have the same nodes in the same places"
	}
	parts := []string{"explored " + count(r.States, "state") + ", with ticks spaced in any way"}
	if r.Period > 0 {
		parts[0] = fmt.Sprintf("explored %s, only for ticks at a period of %v", count(r.States, "state"), r.Period)
	}
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(r.assumes, "only for runs that keep to the assumptions")
	add(r.Coarse, "by a coarse search, which may miss nodes that never run")
	add(len(r.unknown) > 0, strings.Join(r.unknown, ", ")+" may do anything")
	add(r.bothReleases, "RoundRobin may wrap around or not")
	add(len(r.HostWrites) > 0, "the host writes "+strings.Join(r.HostWrites, ", "))
	add(len(r.hostLeaves) > 0, "only if the host never writes "+strings.Join(r.hostLeaves, ", "))
	clearable := strings.Join(r.clearable, ", ")
	if len(r.clearable) > 1 && slices.Equal(r.clearable, r.hostLeaves) {
		clearable = "them"
	}
	add(len(r.clearable) > 0, "the engine may clear what a failure leaves in "+clearable)
	for _, name := range slices.Sorted(maps.Keys(r.Derived)) {
		parts = append(parts, name+" is like one of "+listed(r.Derived[name]))
	}
	return plain.Text(strings.Join(parts, "; "))
}

func listed(values []any) string {
	var words []string
	for _, value := range values {
		if value == nil {
			words = append(words, "null")
		} else {
			words = append(words, fmt.Sprintf("%#v", value))
		}
	}
	return strings.Join(words, ", ")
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

func (c *Counterexample) loop() string {
	if c.Loop == c.Ticks {
		return fmt.Sprint("tick ", c.Loop)
	}
	return fmt.Sprintf("ticks %d to %d", c.Loop, c.Ticks)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
