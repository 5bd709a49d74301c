package why

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// treeOf reads a tree such as "Fallback[IsSafe Drive]". A label's beginning gives the node its role.
func treeOf(text string) Tree {
	var tree Tree
	parent := None
	for _, word := range strings.Fields(strings.NewReplacer("[", " [ ", "]", " ] ").Replace(text)) {
		switch word {
		case "[":
			parent = len(tree) - 1
		case "]":
			tree[parent].End = len(tree)
			parent = tree[parent].Parent
		default:
			n := Node{Label: word, Parent: parent, End: len(tree) + 1, Concurrent: strings.HasPrefix(word, "Parallel")}
			for prefix, role := range map[string]Role{"Is": Condition, "Timeout": Timeout, "TryCatch": TryCatch, "ParallelAll": ParallelAll, "ReactiveFallback": Fallback} {
				if strings.HasPrefix(word, prefix) {
					n.Role = role
				}
			}
			tree = append(tree, n)
		}
	}
	return tree
}

type list struct {
	events  []Event
	reasons map[int]error
}

func (l list) Len() int               { return len(l.events) }
func (l list) At(event int) Event     { return l.events[event] }
func (l list) Reason(event int) error { return l.reasons[event] }

var (
	marks = map[string]Event{
		"start": {Kind: Start}, "resume": {Kind: Resume}, "halt": {Kind: Halt}, "abort": {Kind: Abort},
		"S": {Kind: Finish, Result: Success}, "F": {Kind: Finish, Result: Failure}, "bypass": {Kind: Bypass, Result: Skipped},
	}
	errJammed = errors.New("jammed")
)

// traceOf reads events such as "Drive:start,F!", where ! gives a reason. It also
// returns the event that is marked with a question mark.
func traceOf(tree Tree, text string) (trace Trace, asked int) {
	l := list{reasons: map[int]error{}}
	for _, word := range strings.Fields(text) {
		label, happenings, _ := strings.Cut(word, ":")
		for _, mark := range strings.Split(happenings, ",") {
			if strings.Contains(mark, "?") {
				asked = len(l.events)
			}
			if strings.Contains(mark, "!") {
				l.reasons[len(l.events)] = errJammed
			}
			e := marks[strings.Trim(mark, "?!")]
			e.Node = slices.IndexFunc(tree, func(n Node) bool { return n.Label == label })
			l.events = append(l.events, e)
		}
	}
	return Trace{Tree: tree, Events: l}, asked
}

// expect checks, for pairs of a trace and a text, how the trace's marked event is explained.
func expect(t *testing.T, tree string, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		trace, asked := traceOf(treeOf(tree), pair[0])
		if got := trace.Explain(asked).Text; got != pair[1] {
			t.Errorf("%s\n got: %s\nwant: %s", pair[0], got, pair[1])
		}
	}
}

func TestStart(t *testing.T) {
	expect(t, "Root[Check[IsNear IsOpen] Go[Walk Sit]]",
		"Root:start Check:start IsNear:start?", "IsNear started",
		"Root:start Check:start IsNear:start,S IsOpen:start,S Check:S Go:start Walk:start?", "Walk started because IsOpen succeeded",
		"Root:resume Go:resume Walk:resume,F! Sit:start?", "Sit started because Walk failed: jammed")
	expect(t, "Root[IsNear Parallel[Walk Wave]]",
		"Root:start IsNear:start,S Parallel:start Walk:start?", "Walk started because IsNear succeeded",
		"Root:start IsNear:start,S Parallel:start Walk:start,S Wave:start?", "Wave started")
}

func TestFinish(t *testing.T) {
	expect(t, "Root[Timeout[Parallel[Open Wave]]]",
		"Root:start Timeout:start Parallel:start Open:start,F! Wave:start,S Parallel:F Timeout:F Root:F?", "Root failed because Open failed: jammed",
		"Root:resume Timeout:resume Open:halt Parallel:halt Timeout:F Root:F?", "Root failed because Timeout ran out of time",
		"Root:start Timeout:bypass Root:S?", "Root succeeded because Timeout was skipped by its _skipIf or _while",
		"Root:start Timeout:start Parallel:start Open:start,S Parallel:S Timeout:S Root:F!?", "Root failed: jammed")
}

const reflex = "Root[Reflex[IsEmergency Stop] Patrol[Drive]]"

func TestHalt(t *testing.T) {
	expect(t, reflex,
		"Root:resume Reflex:start IsEmergency:start,S Stop:start Drive:halt? Patrol:halt", "Drive was halted because IsEmergency succeeded",
		"Root:resume Reflex:start IsEmergency:start,S Stop:start,S Reflex:S Drive:halt? Patrol:halt Root:S", "Drive was halted because IsEmergency succeeded",
		"Root:resume Drive:halt? Patrol:halt Reflex:start", "Drive was halted because Root chose another child",
		"Root:resume Drive:halt? Patrol:halt,bypass", "Drive was halted because Patrol was skipped by its _skipIf or _while",
		"Root:resume Patrol:resume Drive:resume,halt? Patrol:F!", "Drive was halted because Patrol failed: jammed",
		"Drive:halt? Patrol:halt Root:halt", "Drive was halted because the tree was halted")
	expect(t, "Root[Dodge Drive]", "Root:resume Dodge:start Drive:halt?", "Drive was halted because Dodge started")
	expect(t, "Parallel[Monitor Drive Hum]",
		"Parallel:resume Monitor:resume,F Drive:resume Hum:resume Drive:halt? Hum:halt Parallel:F", "Drive was halted because Monitor failed")
}

func TestHaltByABranchThatWillTryAgain(t *testing.T) {
	const retries = "Reflex:start IsNear:start,S Retry:start Grab:start,F! Drive:halt?"
	expect(t, "ReactiveFallback[Reflex[IsNear Retry[Grab]] Drive]", "ReactiveFallback:resume "+retries, "Drive was halted because IsNear succeeded")
	expect(t, "ReactiveSequence[Reflex[IsNear Retry[Grab]] Drive]", "ReactiveSequence:resume "+retries, "Drive was halted because Grab failed: jammed")
	expect(t, "ReactiveFallback[Retry[Grab] Drive]", "ReactiveFallback:resume Retry:start Grab:start,F Drive:halt?", "Drive was halted because Grab failed")
}

func TestErrors(t *testing.T) {
	trace, halt := traceOf(treeOf("Parallel[Drive IsClear]"), "Parallel:resume Drive:resume IsClear:start Drive:halt? IsClear:abort Parallel:halt")
	trace.Err = errJammed
	for event, want := range map[int]Cause{
		halt + 1: {Node: 2, Because: 2, Err: errJammed, Text: "IsClear met an error: jammed"},
		halt:     {Node: 1, Because: None, Err: errJammed, Text: "Drive was halted because of an error: jammed"},
	} {
		if got := trace.Explain(event); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// The chosen action acts once the old one is halted, so it may fail after that.
func TestHaltBeforeTheChosenActionActs(t *testing.T) {
	const chosen = "Root:resume Reflex:start IsEmergency:start,S Stop:start "
	expect(t, reflex,
		chosen+"Drive:halt? Patrol:halt Stop:F Reflex:F Patrol:start Drive:start", "Drive was halted because IsEmergency succeeded",
		chosen+"Drive:halt? Patrol:halt Stop:F Reflex:F Patrol:start Drive:start,F Patrol:F Root:F", "Drive was halted because IsEmergency succeeded",
		chosen+"Drive:halt Patrol:halt Stop:F Reflex:F Patrol:start Drive:start?", "Drive started because Stop failed",
		chosen+"Drive:halt Patrol:halt Stop:S Reflex:S Root:S?", "Root succeeded because Stop succeeded")
	expect(t, "Root[Power[IsCharged Charge] Drive]",
		"Root:resume Power:start IsCharged:start,F Charge:start Drive:halt? Charge:F Power:F Root:F", "Drive was halted because IsCharged failed")
}

func TestTwoHaltsInOneTickKeepTheirOwnCauses(t *testing.T) {
	const chosen = "Parallel:resume Monitor:resume,F Root:resume Reflex:start IsEmergency:start,S Stop:start "
	expect(t, "Parallel[Monitor "+reflex+"]",
		chosen+"Drive:halt? Patrol:halt Stop:halt Reflex:halt Root:halt Parallel:F", "Drive was halted because IsEmergency succeeded",
		chosen+"Drive:halt Patrol:halt Stop:halt? Reflex:halt Root:halt Parallel:F", "Stop was halted because Monitor failed",
		chosen+"Drive:halt? Patrol:halt Stop:F Reflex:F Patrol:start Drive:start,halt Patrol:halt Root:halt Parallel:F", "Drive was halted because IsEmergency succeeded",
		chosen+"Drive:halt Patrol:halt Stop:F Reflex:F Patrol:start Drive:start,halt? Patrol:halt Root:halt Parallel:F", "Drive was halted because Monitor failed")
}

func TestCleanup(t *testing.T) {
	const chosen = "Root:resume Reflex:start IsEmergency:start,S Stop:start "
	expect(t, "Root[Reflex[IsEmergency Stop] TryCatch[Carry Tidy[Release Timeout[Stow]]]]",
		// It starts before its TryCatch's halt, after it, or in a later trace.
		chosen+"Carry:halt Tidy:start Release:start? TryCatch:halt", "Release started because TryCatch was halted",
		chosen+"Carry:halt TryCatch:halt Stop:F Reflex:F Tidy:start Release:start?", "Release started because TryCatch was halted",
		chosen+"Carry:halt TryCatch:halt Stop:F Reflex:F TryCatch:start Carry:start Tidy:start Release:start?", "Release started because TryCatch was halted",
		"Root:resume TryCatch:resume Tidy:start Release:start?", "Release started because TryCatch was halted",
		"Tidy:start Release:start?", "Release started because TryCatch was halted",
		"Tidy:resume Release:resume?", "Release resumed because TryCatch was halted",
		// Inside it, things have their usual causes.
		"Tidy:resume Release:resume,S Timeout:start Stow:start?", "Stow started because Release succeeded",
		"Tidy:resume Timeout:resume Stow:halt? Timeout:F Tidy:F Root:resume", "Stow was halted because Timeout ran out of time",
		"Tidy:resume Release:resume Root:resume Release:halt? Tidy:halt", "Release was halted because the tree was halted",
		// It is the cause of nothing outside it.
		chosen+"Carry:halt? Tidy:start Release:start,F Tidy:F TryCatch:halt", "Carry was halted because IsEmergency succeeded",
		chosen+"Carry:halt Tidy:start Release:start,F Tidy:F TryCatch:halt?", "TryCatch was halted because IsEmergency succeeded",
		"Tidy:resume Release:resume,F Tidy:F Root:resume Reflex:start IsEmergency:start?", "IsEmergency started",
		"Tidy:resume Release:resume,F Tidy:F Stop:halt? Reflex:halt Root:halt", "Stop was halted because the tree was halted",
		"Root:resume Carry:halt? TryCatch:halt Tidy:start Release:start TryCatch:bypass", "Carry was halted because TryCatch was skipped by its _skipIf or _while",
		// Cleanup that is ticked once is halted with its TryCatch.
		chosen+"Carry:halt Tidy:start Release:start,halt? Tidy:halt TryCatch:halt", "Release was halted because IsEmergency succeeded",
		// A catch after a failure is no cleanup.
		"Root:resume TryCatch:resume Carry:resume,F Tidy:start Release:start?", "Release started because Carry failed",
		"Root:resume TryCatch:resume Tidy:resume Release:resume?", "Release resumed")
}

func TestPendingFollowsAFailureBack(t *testing.T) {
	tree := treeOf("TryCatch[ParallelAll[Open Wave] Stow]")
	var pending Pending
	for _, tick := range []string{
		"TryCatch:start ParallelAll:start Open:start,F!? Wave:start",
		"TryCatch:resume ParallelAll:resume Wave:resume,S ParallelAll:F? Stow:start",
	} {
		trace, failure := traceOf(tree, tick)
		if !trace.IsAnsweredLate(failure) {
			t.Fatalf("the failure in %q would not be kept", tick)
		}
		pending.Keep(trace, failure)
	}
	const late = " failed after a child did in an earlier tick: "
	want := Cause{Node: 0, Because: 2, Err: errJammed, Text: "TryCatch" + late + "ParallelAll" + late + "Open failed: jammed"}
	if got := pending.Explain(traceOf(tree, "TryCatch:resume Stow:resume,S TryCatch:F?")); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A log may be damaged, so any events at all get an explanation of the right node.
func TestAnyEventsAreExplained(t *testing.T) {
	tree := treeOf("Root[Reflex[IsEmergency Stop] ParallelAll[Timeout[Hum] TryCatch[Carry Tidy[Release]]]]")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var l list
		for range 12 {
			l.events = append(l.events, Event{random.IntN(len(tree)), Start + Kind(random.IntN(6)), Result(random.IntN(4))})
		}
		for i, e := range l.events {
			if c := (Trace{Tree: tree, Events: l}).Explain(i); c.Node != e.Node || !strings.HasPrefix(c.Text, tree[e.Node].Label) {
				t.Fatalf("event %d of %v is explained as %v", i, l.events, c)
			}
		}
	}
}
