package bttest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/view/calls"
	"github.com/bough/bough/internal/view/tracetext"
)

// judge compares the ticks of a run with what a scenario expects.
type judge struct {
	*Scenario
	paths        map[*bough.NodeInfo]string // of the nodes that events name by path
	never        map[string][]Event
	watches      []*inputWatch
	counts       []*counted
	countsByNode map[string][]*counted
	reader       calls.Reader
	reached      int // how many events of Order have happened
	failures     bough.Errors
}

// newJudge refuses events of nodes that the tree lacks: "never" would pass on a misspelt name.
func newJudge(p *Player) (*judge, error) {
	s := p.scenario
	j := &judge{Scenario: s, paths: map[*bough.NodeInfo]string{}, never: map[string][]Event{}, countsByNode: map[string][]*counted{}}
	for _, e := range s.Expect.Never {
		j.never[e.Node] = append(j.never[e.Node], e)
	}
	events := slices.Concat(s.Expect.Order, s.Expect.Never)
	j.counts = countsOf(s)
	for _, c := range j.counts {
		events = append(events, c.Event)
		j.countsByNode[c.Node] = append(j.countsByNode[c.Node], c)
	}
	all := namesOf(p.instance.Program(), func(*bough.Node) bool { return true })
	var faults bough.Errors
	for _, e := range events {
		if all.find(e.Node) == nil && !p.optional[e.Node] {
			faults = append(faults, s.errorOn(e.line, "the tree has no node %q%s", e.Node, all.hint(e.Node)))
		}
	}
	for _, tick := range s.Expect.Ticks {
		events = append(events, tick.Events...)
	}
	for _, e := range events {
		if found := all.find(e.Node); len(found) == 1 && rank(e.Node, found[0]) == byPath {
			j.paths[found[0]] = e.Node
		}
	}
	return j, fault.ByLine(faults)
}

// keys returns all that an event may call a node, each once.
func (j *judge) keys(n *bough.NodeInfo) []string {
	return slices.Compact([]string{n.Label(), n.Node.ID, j.paths[n]})
}

func (j *judge) matches(e Event, call calls.Call) bool {
	kind := e.Kind == call.Kind || e.Kind == 0 && (call.Kind == bough.Start || call.Kind == bough.Resume)
	return kind && (e.Status == 0 || e.Status == call.Status) && e.Node != "" && slices.Contains(j.keys(call.Node), e.Node)
}

func eventOf(call calls.Call) Event {
	return Event{Node: call.Node.Label(), Kind: call.Kind, Status: call.Status}
}

func (j *judge) fail(line int, tick int64, format string, args ...any) {
	j.failures = append(j.failures, j.errorOn(line, "tick %d: %s", tick, fmt.Sprintf(format, args...)))
}

func (j *judge) tick(trace *bough.Trace) {
	made := j.reader.Read(trace)
	j.checkNever(trace, made)
	j.followOrder(trace, made)
	j.count(trace, made)
	want, ok := j.Expect.Ticks[int(trace.Tick)]
	if !ok {
		return
	}
	line := j.lines[tickPlace("expect.ticks", int(trace.Tick))]
	if want.Events != nil {
		j.checkEvents(line, trace.Tick, want.Events, made)
	}
	j.checkStatus(line, trace.Tick, want.Status, trace.Status)
	j.checkEntries(func(string) int { return line }, trace, want.Blackboard)
}

func (j *judge) checkNever(trace *bough.Trace, made []calls.Call) {
	if len(j.never) == 0 {
		return
	}
	for _, call := range made {
		for _, key := range j.keys(call.Node) {
			for _, e := range j.never[key] {
				if j.matches(e, call) {
					j.fail(e.line, trace.Tick, "got [%s], but [%s] must never happen", eventOf(call), e)
					return
				}
			}
		}
	}
}

// followOrder takes a result to happen when the node finishes, which is after its children do.
func (j *judge) followOrder(trace *bough.Trace, made []calls.Call) {
	order := j.Expect.Order
	if j.reached == len(order) {
		return
	}
	at := make([]*calls.Call, len(trace.Events))
	for i := range made {
		at[made[i].Event], at[made[i].End] = &made[i], &made[i]
	}
	for i, call := range at {
		if call == nil || j.reached == len(order) {
			continue
		}
		e, when := order[j.reached], call.Event
		if e.Status != 0 {
			when = call.End
		}
		if i == when && j.matches(e, *call) {
			j.reached++
		}
	}
}

func (j *judge) checkEvents(line int, tick int64, want []Event, made []calls.Call) {
	for _, call := range made {
		switch {
		case !call.OfLeaf():
			continue
		case len(want) == 0:
			j.fail(line, tick, "got [%s], want no more events", eventOf(call))
			return
		case !j.matches(want[0], call):
			j.fail(max(line, want[0].line), tick, "got [%s], want [%s]", eventOf(call), want[0])
			return
		}
		want = want[1:]
	}
	if len(want) > 0 {
		j.fail(max(line, want[0].line), tick, "got no more events, want [%s]", want[0])
	}
}

func (j *judge) checkStatus(line int, tick int64, want, got bough.Status) {
	if want != 0 && want != got {
		j.fail(line, tick, "the tree returned %s, want %s", got, want)
	}
}

func (j *judge) checkEntries(line func(key string) int, trace *bough.Trace, want map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if got, _ := trace.Instance().Blackboard().Get(entryName(key)); !sameValue(got, want[key]) {
			j.fail(line(key), trace.Tick, "%s is %s, want %s", key, spellValue(got), spellValue(want[key]))
		}
	}
}

// end checks what only the whole run can tell, before the tree is halted.
func (j *judge) end(last *bough.Trace) {
	j.checkStatus(j.lines[place{"expect", "status"}], last.Tick, j.Expect.Status, last.Status)
	j.checkEntries(func(key string) int { return j.lines[place{"expect.blackboard", key}] }, last, j.Expect.Blackboard)
	j.checkCounts(last)
	j.checkStarts(last)
	if order := j.Expect.Order; j.reached < len(order) {
		after := ""
		if j.reached > 0 {
			after = fmt.Sprintf(" after [%s]", order[j.reached-1])
		}
		j.fail(order[j.reached].line, last.Tick, "the run ended with no [%s]%s", order[j.reached], after)
	}
	for _, tick := range slices.Sorted(maps.Keys(j.Expect.Ticks)) {
		if int64(tick) > last.Tick || tick < 1 {
			j.fail(j.lines[tickPlace("expect.ticks", tick)], last.Tick, "the run ended, and has no tick %d", tick)
			break
		}
	}
}

// sameValue compares numbers as scripts do, and reads want as a port of got's type would.
func sameValue(got, want any) bool {
	switch {
	case got == nil || want == nil:
		return got == nil && want == nil
	case tracetext.Value(got) == tracetext.Value(want):
		return true
	case board.Of(got).Kind() != board.Other && board.Of(want).Kind() != board.Other && board.Alike(board.Of(got), board.Of(want), nil):
		return true
	}
	converted, err := board.Convert(board.Of(want), reflect.TypeOf(got))
	return err == nil && reflect.DeepEqual(converted.Interface(), got)
}

func spellValue(value any) string {
	if value == nil {
		return "not set"
	}
	return tracetext.Value(value)
}
