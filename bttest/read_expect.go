package bttest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

func (r *reader) expect(n *yaml.Node) (e Expect) {
	r.Fields(n, "expect", map[string]func(*yaml.Node){
		"status":     func(n *yaml.Node) { e.Status, r.lines[place{"expect", "status"}] = r.status(n), n.Line },
		"blackboard": func(n *yaml.Node) { e.Blackboard = section(r, n, "expect.blackboard", r.Value) },
		"order":      func(n *yaml.Node) { e.Order = r.events(n) },
		"never":      func(n *yaml.Node) { e.Never = r.events(n) },
		"calls":      func(n *yaml.Node) { e.Calls = r.calls(n) },
		"inputs":     func(n *yaml.Node) { e.Inputs = section(r, n, "expect.inputs", r.inputs) },
		"ticks":      func(n *yaml.Node) { e.Ticks = byTick(r, n, "expect.ticks", r.tickExpect) },
	})
	return e
}

func (r *reader) calls(n *yaml.Node) map[string]Count {
	counts := map[string]Count{}
	r.Pairs(n, "expect.calls", func(key, value *yaml.Node) {
		r.event(key) // for its faults
		r.lines[place{"expect.calls", key.Value}] = key.Line
		counts[key.Value] = r.count(value)
	})
	return counts
}

var countForm = regexp.MustCompile(`^(\d{0,9}) *(\.\.)? *(\d{0,9})$`)

func (r *reader) count(n *yaml.Node) Count {
	parts := countForm.FindStringSubmatch(n.Value)
	if parts == nil || parts[1]+parts[3] == "" || parts[2] == "" && parts[3] != "" {
		r.Fail(n, "a count is a whole number, or a range such as 1..3, 2.. or ..5, not %s", yamldoc.Describe(n))
		return Count{}
	}
	least, _ := strconv.Atoi(parts[1])
	most, _ := strconv.Atoi(parts[3])
	switch {
	case parts[2] == "":
		return Times(least)
	case parts[3] == "":
		return Count{least, -1}
	case most < least:
		r.Fail(n, "the range %s goes downwards", n.Value)
	}
	return Count{least, most}
}

func (r *reader) inputs(n *yaml.Node) (starts []map[string]any) {
	for _, item := range yamldoc.Items(n) {
		starts = append(starts, r.Values(item, "a leaf's inputs"))
	}
	if !slices.ContainsFunc(starts, func(ports map[string]any) bool { return len(ports) > 0 }) {
		r.Fail(n, "the inputs name no port: write {port: value}")
	}
	return starts
}

func (r *reader) tickExpect(n *yaml.Node) (e TickExpect) {
	if n.Kind != yaml.MappingNode {
		return TickExpect{Status: r.status(n)}
	}
	r.Fields(n, "a tick's expectations", map[string]func(*yaml.Node){
		"status":     func(n *yaml.Node) { e.Status = r.status(n) },
		"events":     func(n *yaml.Node) { e.Events = r.events(n) },
		"blackboard": func(n *yaml.Node) { e.Blackboard = r.Values(n, "blackboard") },
	})
	return e
}

func (r *reader) events(n *yaml.Node) []Event {
	events := []Event{}
	for _, item := range yamldoc.Items(n) {
		events = append(events, r.event(item))
	}
	return events
}

func (r *reader) event(n *yaml.Node) Event {
	event := parseEvent(r.Text(n, `an event, such as "start Drive",`))
	event.line = n.Line
	if event.Kind == bough.Halt && event.Status != 0 {
		r.Fail(n, "a halt has no status")
	}
	return event
}

var eventKinds = map[string]bough.EventKind{"start": bough.Start, "resume": bough.Resume, "halt": bough.Halt}

// parseEvent reads "[start|resume|halt] node [STATUS]". The node may be in quotes.
func parseEvent(text string) (e Event) {
	text = strings.TrimSpace(text)
	if first, rest, ok := strings.Cut(text, " "); ok && eventKinds[first] != 0 {
		e.Kind, text = eventKinds[first], strings.TrimSpace(rest)
	}
	if i := strings.LastIndexByte(text, ' '); i >= 0 {
		if status, ok := parseStatus(text[i+1:]); ok && text[i+1:] == status.String() {
			e.Status, text = status, strings.TrimSpace(text[:i])
		}
	}
	e.Node = text
	if name, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		e.Node = name
	}
	return e
}

// String returns the event as a scenario spells it, such as "start Drive RUNNING".
func (e Event) String() string {
	text := e.Node
	if parseEvent(text) != (Event{Node: text}) || text == "" || eventKinds[text] != 0 || !strconv.CanBackquote(text) {
		text = strconv.Quote(text)
	}
	if e.Kind != 0 {
		text = e.Kind.String() + " " + text
	}
	if e.Status != 0 {
		text += " " + e.Status.String()
	}
	return text
}
