package bttest

import (
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load"
	"go.yaml.in/yaml/v3"
)

// ReadFile reads a scenario from a YAML or JSON file.
func ReadFile(path string) (*Scenario, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a scenario from YAML or JSON. The file name is for messages and
// for finding the tree. The error is a [bough.Errors] with all that is wrong.
func Parse(file string, data []byte) (*Scenario, error) {
	top, err := parseDocument(file, data)
	if err != nil {
		return nil, err
	}
	r := reader{file: file, lines: map[place]int{}}
	s := r.scenario(top)
	if len(r.faults) > 0 {
		return nil, r.faults
	}
	return s, nil
}

func (r *reader) scenario(top *yaml.Node) *Scenario {
	s := &Scenario{File: r.file, lines: r.lines}
	r.fields(top, "the scenario", map[string]func(*yaml.Node){
		"tree": func(n *yaml.Node) { s.Tree, r.lines[place{"tree", ""}] = r.text(n, "tree"), n.Line },
		"main": func(n *yaml.Node) { s.Main = r.text(n, "main") },
		"lib": func(n *yaml.Node) {
			for _, item := range items(n) {
				s.Lib = append(s.Lib, r.text(item, "lib"))
			}
		},
		"ticks":      func(n *yaml.Node) { s.Ticks = r.number(n, "ticks", 1) },
		"period":     func(n *yaml.Node) { s.Period = r.period(n) },
		"seed":       func(n *yaml.Node) { s.Seed = uint64(r.number(n, "seed", 0)) },
		"blackboard": func(n *yaml.Node) { s.Blackboard = section(r, n, "blackboard", r.value) },
		"writes": func(n *yaml.Node) {
			s.Writes = byTick(r, n, "writes", func(n *yaml.Node) map[string]any { return r.values(n, "a tick's writes") })
		},
		"leaves":  func(n *yaml.Node) { s.Leaves = section(r, n, "leaves", r.leaf) },
		"default": func(n *yaml.Node) { s.Default = r.status(n) },
		"nodes":   func(n *yaml.Node) { s.Nodes = section(r, n, "nodes", r.standIn) },
		"choices": func(n *yaml.Node) { s.Choices = section(r, n, "choices", r.choices) },
		"optional": func(n *yaml.Node) {
			for _, item := range items(n) {
				s.Optional = append(s.Optional, r.text(item, "optional"))
			}
		},
		"variant": func(n *yaml.Node) {
			r.lines = map[place]int{}
			s.Variant, r.lines = r.scenario(n), s.lines
			if !s.Variant.Expect.IsZero() {
				r.fail(n, "a variant's expect would never be checked: give it a file of its own")
			}
		},
		"expect": func(n *yaml.Node) { s.Expect = r.expect(n) },
	})
	return s
}

// section reads a mapping, and notes the line of each key for later messages.
func section[T any](r *reader, n *yaml.Node, name string, read func(*yaml.Node) T) map[string]T {
	values := map[string]T{}
	r.pairs(n, name, func(key, value *yaml.Node) {
		values[key.Value], r.lines[place{name, key.Value}] = read(value), key.Line
	})
	return values
}

// byTick is section for a mapping whose keys are the numbers of ticks.
func byTick[T any](r *reader, n *yaml.Node, name string, read func(*yaml.Node) T) map[int]T {
	values := map[int]T{}
	r.pairs(n, name, func(key, value *yaml.Node) {
		before := len(r.faults)
		tick := r.number(key, "a tick in "+name, 1)
		if _, twice := values[tick]; twice && len(r.faults) == before {
			r.fail(key, "tick %d is given twice in %s", tick, name)
		}
		values[tick], r.lines[tickPlace(name, tick)] = read(value), key.Line
	})
	return values
}

func (r *reader) period(n *yaml.Node) time.Duration {
	period, err := time.ParseDuration(strings.ReplaceAll(n.Value, " ", ""))
	if err != nil || period <= 0 {
		r.fail(n, "period must be a time above zero with its unit, such as 100ms or 2s, not %s", describe(n))
	}
	return period
}

func (r *reader) standIn(n *yaml.Node) string {
	id := r.text(n, "a stand-in")
	if _, err := load.Control(id); err != nil && n.Kind == yaml.ScalarNode && !isNull(n) {
		r.fail(n, "%w", err)
	}
	return id
}

func (r *reader) choices(n *yaml.Node) (children []int) {
	for _, item := range items(n) {
		children = append(children, r.number(item, "a child's number", 0))
	}
	return children
}

func (r *reader) leaf(n *yaml.Node) (leaf Leaf) {
	if n.Kind != yaml.MappingNode {
		return Leaf{Ticks: r.results(n)}
	}
	forms := 0
	r.fields(n, "a leaf", map[string]func(*yaml.Node){
		"status": func(n *yaml.Node) { leaf.Ticks, forms = r.results(n), forms+1 },
		"runs": func(n *yaml.Node) {
			leaf.Runs, forms = r.results(n), forms+1
			if list := items(n); len(list) > 1 && list[0].Kind != yaml.SequenceNode && leaf.Runs[0][0].Status == bough.Running {
				r.fail(n, "runs takes a list for each start, such as [[RUNNING, SUCCESS]]")
			}
		},
		"outputs": func(n *yaml.Node) { leaf.Outputs = r.values(n, "outputs") },
	})
	if forms > 1 {
		r.fail(n, "a leaf takes status or runs, not both")
	}
	return leaf
}

// results reads a list of lists, in which a list of one may be written as its item.
func (r *reader) results(n *yaml.Node) [][]Result {
	var lists [][]Result
	for _, outer := range r.someItems(n) {
		var list []Result
		for _, inner := range r.someItems(outer) {
			list = append(list, r.result(inner))
		}
		lists = append(lists, list)
	}
	return lists
}

func (r *reader) someItems(n *yaml.Node) []*yaml.Node {
	list := items(n)
	if len(list) == 0 {
		r.fail(n, "the list of results is empty")
	}
	return list
}

func (r *reader) result(n *yaml.Node) (result Result) {
	if n.Kind != yaml.MappingNode {
		return Result{Status: r.status(n)}
	}
	before := len(r.faults)
	r.fields(n, "a result", map[string]func(*yaml.Node){
		"status":  func(n *yaml.Node) { result.Status = r.status(n) },
		"outputs": func(n *yaml.Node) { result.Outputs = r.values(n, "outputs") },
	})
	if result.Status == 0 && len(r.faults) == before {
		r.fail(n, "a result needs a status")
	}
	return result
}
