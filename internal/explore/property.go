package explore

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/script"
)

var functions = []string{"running", "succeeded", "failed", "halted", "ticked", "holds"}

func newVerifier(m *machine, properties []Property) (*verifier, error) {
	s := m.sides[0]
	v := &verifier{side: s, byCall: map[[2]string]int{}, watchers: make([][]int, len(s.leaves)), started: make([]bool, len(s.leaves))}
	v.timeline = timeline{m: m, entries: &v.entries}
	env := script.Env{Slot: v.slot, Enums: s.stepper.Enums(), Funcs: map[string]script.Func{}, Forms: v.timeline.forms()}
	// NewFunc refuses only a wrong signature.
	env.Funcs["finished"], _ = script.NewFunc(v.finished)
	for _, function := range functions {
		env.Funcs[function], _ = script.NewFunc(func(name string) bool { return v.ask(function, name) })
	}
	var faults bough.Errors
	compile := func(p Property) formula {
		compiled, errs := v.compile(p.Source, env)
		for _, err := range errs {
			faults = append(faults, p.fault(err))
		}
		return formula{p, compiled}
	}
	for i, p := range properties {
		guesses := len(v.timeline.future)
		v.claims = append(v.claims, compile(p))
		if len(v.timeline.future) > guesses {
			v.hopes = append(v.hopes, i)
		}
	}
	for _, source := range m.Assume {
		v.assumptions = append(v.assumptions, compile(Property{Source: source, Want: true}))
	}
	v.values = make([]byte, len(v.facts))
	m.duties.kept = len(m.Assume) > 0 || len(v.timeline.future) > 0
	return v, fault.ByLine(faults)
}

func (v *verifier) slot(key string) int {
	root := v.program.Nodes()[0]
	use := v.uses.of(entryAt(root, key))
	use.read, use.judged = true, true
	v.entries = append(v.entries, v.stepper.Entry(root, key))
	return len(v.entries) - 1
}

func (v *verifier) compile(source string, env script.Env) (compiled *script.Script, faults []error) {
	found, err := script.Inspect(source)
	if err != nil {
		return nil, []error{err}
	}
	if len(found.Assigns) > 0 {
		return nil, []error{fmt.Errorf("it assigns to %s; to compare, write ==", found.Assigns[0])}
	}
	faults = v.checkKeys(slices.DeleteFunc(slices.Concat(found.Reads, found.Tested), v.isEnum))
	root, reads := v.program.Nodes()[0], script.Reads(source, false, env)
	for _, read := range reads {
		v.noteRead(root, nil, read)
	}
	for _, key := range found.Tested {
		v.uses.of(entryAt(root, key)).tested = true
	}
	v.timeline.enough = enoughToCount(reads)
	compiled, err = script.Compile(source, env)
	if err != nil {
		return nil, append(faults, err)
	}
	for _, call := range found.Calls {
		if !slices.Contains(functions, call.Name) {
			continue
		}
		if len(call.Strings) != 1 {
			return nil, []error{fmt.Errorf("%s takes a node's name in quotes, as in %[1]s('Drive')", call.Name)}
		}
		if err := v.watch(call.Name, call.Strings[0]); err != nil {
			faults = append(faults, err)
		}
	}
	return compiled, faults
}

// enoughToCount returns a count that a script cannot tell from any higher one, or zero if there is none.
func enoughToCount(reads []script.Read) int {
	enough := 1
	for _, read := range reads {
		if read.Name != "count()" || read.Test != nil && !read.Test.Constant.IsSet() {
			continue
		}
		if read.Test == nil {
			return 0
		}
		limit, isNumber := read.Test.Constant.Plain()
		if !isNumber {
			return 0
		}
		enough = max(enough, int(math.Ceil(limit))+1)
	}
	return enough
}

// checkKeys refuses the entries that only the property knows of, which are likely misspelt.
func (v *verifier) checkKeys(keys []string) (faults []error) {
	known := map[string]bool{}
	for _, u := range v.uses.list {
		if u.subtree == nil {
			known[u.name] = true
		}
	}
	for _, key := range keys {
		name := entryAt(v.program.Nodes()[0], key).name
		_, ranged := v.m.Domains[name]
		if _, given := v.m.Blackboard[name]; !known[name] && !ranged && !given {
			faults = append(faults, fmt.Errorf("the root blackboard has no entry %q, and it has no domain%s", name, plain.Hint(name, maps.Keys(known))))
		}
	}
	return faults
}

// watch makes a fact of a call, unless it is one already.
func (v *verifier) watch(function, name string) error {
	if _, ok := v.byCall[[2]string{function, name}]; ok {
		return nil
	}
	nodes, err := v.find(name)
	if err != nil {
		return err
	}
	if function == "holds" {
		nodes = slices.DeleteFunc(nodes, v.isDeclaredAction)
		if len(nodes) == 0 {
			return errors.New(name + " is an action, and holds takes a condition: ask whether it succeeded")
		}
	}
	for _, n := range nodes {
		v.watchers[n.Index] = append(v.watchers[n.Index], len(v.facts))
	}
	v.byCall[[2]string{function, name}] = len(v.facts)
	v.facts = append(v.facts, fact{function, nodes})
	return nil
}

func (v *verifier) isDeclaredAction(n *bough.NodeInfo) bool {
	return n.Node.Kind == bough.KindAction && n.Node.Def.Kind == bough.KindAction
}

// find returns the nodes with a name or ID, or else the one at that path.
func (v *verifier) find(name string) ([]*bough.NodeInfo, error) {
	var nodes []*bough.NodeInfo
	known := map[string]bool{}
	for _, n := range v.program.Nodes() {
		known[n.Label()], known[n.Node.ID] = true, true
		if isNamed(n.Node, name) {
			nodes = append(nodes, n)
		}
	}
	if len(nodes) > 0 {
		return nodes, nil
	}
	for _, n := range v.program.Nodes() {
		if n.Path() == name {
			return []*bough.NodeInfo{n}, nil
		}
	}
	return nil, unknown("node", []string{name}, known)[0].Err
}
