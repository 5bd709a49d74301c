package bttest

import (
	"strings"
	"time"

	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

// ReadFile reads a scenario from a YAML or JSON file.
func ReadFile(path string) (*Scenario, error) {
	data, err := yamldoc.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a scenario from YAML or JSON. The file name is for messages and
// for finding the tree. The error is a [bough.Errors] with all that is wrong.
func Parse(file string, data []byte) (*Scenario, error) {
	top, err := yamldoc.Parse(file, data)
	if err != nil {
		return nil, err
	}
	r := reader{Reader: yamldoc.Reader{File: file}, lines: map[place]int{}}
	s := r.scenario(top)
	if len(r.Faults) > 0 {
		return nil, r.Faults
	}
	return s, nil
}

// reader notes the lines of a scenario's keys as it reads them.
type reader struct {
	yamldoc.Reader
	lines map[place]int
}

func (r *reader) scenario(top *yaml.Node) *Scenario {
	s := &Scenario{File: r.File, lines: r.lines}
	r.Fields(top, "the scenario", map[string]func(*yaml.Node){
		"tree":       func(n *yaml.Node) { s.Tree, r.lines[place{"tree", ""}] = r.Text(n, "tree"), n.Line },
		"main":       func(n *yaml.Node) { s.Main = r.Text(n, "main") },
		"lib":        func(n *yaml.Node) { s.Lib = r.Texts(n, "lib") },
		"nav2":       func(n *yaml.Node) { s.Nav2 = load.ReadRelease(&r.Reader, n) },
		"enums":      func(n *yaml.Node) { s.Enums = load.ReadEnums(&r.Reader, n) },
		"ticks":      func(n *yaml.Node) { s.Ticks = r.Number(n, "ticks", 1) },
		"period":     func(n *yaml.Node) { s.Period = r.period(n) },
		"times":      func(n *yaml.Node) { s.Times = r.times(n) },
		"loop":       func(n *yaml.Node) { s.Loop = r.Number(n, "loop", 1) },
		"seed":       func(n *yaml.Node) { s.Seed = uint64(r.Number(n, "seed", 0)) },
		"blackboard": func(n *yaml.Node) { s.Blackboard = section(r, n, "blackboard", r.Value) },
		"writes": func(n *yaml.Node) {
			s.Writes = byTick(r, n, "writes", func(n *yaml.Node) map[string]any { return r.Values(n, "a tick's writes") })
		},
		"leaves":   func(n *yaml.Node) { s.Leaves = section(r, n, "leaves", r.leaf) },
		"default":  func(n *yaml.Node) { s.Default = r.status(n) },
		"kinds":    func(n *yaml.Node) { s.Kinds = section(r, n, "kinds", r.kind) },
		"nodes":    func(n *yaml.Node) { s.Nodes = section(r, n, "nodes", r.standIn) },
		"controls": func(n *yaml.Node) { s.Controls = section(r, n, "controls", r.control) },
		"choices":  func(n *yaml.Node) { s.Choices = section(r, n, "choices", r.choices) },
		"optional": func(n *yaml.Node) { s.Optional = r.Texts(n, "optional") },
		"variant":  func(n *yaml.Node) { s.Variant = r.variant(n) },
		"expect":   func(n *yaml.Node) { s.Expect = r.expect(n) },
	})
	return s
}

// variant reads a scenario within another, with lines of its own.
func (r *reader) variant(n *yaml.Node) *Scenario {
	outer := r.lines
	r.lines = map[place]int{}
	s := r.scenario(n)
	r.lines = outer
	if !s.Expect.IsZero() {
		r.Fail(n, "a variant's expect would never be checked: give it a file of its own")
	}
	return s
}

// section reads a mapping, and notes the line of each key for later messages.
func section[T any](r *reader, n *yaml.Node, name string, read func(*yaml.Node) T) map[string]T {
	values := map[string]T{}
	r.Pairs(n, name, func(key, value *yaml.Node) {
		r.lines[place{name, key.Value}] = key.Line
		values[key.Value] = read(value)
	})
	return values
}

// byTick is section for a mapping whose keys are the numbers of ticks.
func byTick[T any](r *reader, n *yaml.Node, name string, read func(*yaml.Node) T) map[int]T {
	values := map[int]T{}
	r.Pairs(n, name, func(key, value *yaml.Node) {
		before := len(r.Faults)
		tick := r.Number(key, "a tick in "+name, 1)
		if _, twice := values[tick]; twice && len(r.Faults) == before {
			r.Fail(key, "tick %d is given twice in %s", tick, name)
		}
		r.lines[tickPlace(name, tick)] = key.Line
		values[tick] = read(value)
	})
	return values
}

func (r *reader) period(n *yaml.Node) time.Duration {
	period, err := time.ParseDuration(strings.ReplaceAll(n.Value, " ", ""))
	if err != nil || period <= 0 {
		r.Fail(n, "period must be a time above zero with its unit, such as 100ms or 2s, not %s", yamldoc.Describe(n))
	}
	return period
}

func (r *reader) times(n *yaml.Node) (times []time.Duration) {
	var last time.Duration
	for _, item := range yamldoc.Items(n) {
		at, err := time.ParseDuration(strings.ReplaceAll(item.Value, " ", ""))
		if err != nil {
			r.Fail(item, "a tick's time needs its unit, such as 120ms or 2s, and is not %s", yamldoc.Describe(item))
		} else if at < last {
			r.Fail(item, "time cannot go back from %v to %v", last, at)
		}
		times = append(times, at)
		last = max(last, at)
	}
	return times
}

func (r *reader) standIn(n *yaml.Node) string { return load.ReadStandIn(&r.Reader, n) }

func (r *reader) choices(n *yaml.Node) (children []int) {
	for _, item := range yamldoc.Items(n) {
		children = append(children, r.Number(item, "a child's number", 0))
	}
	return children
}
