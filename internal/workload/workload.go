// Package workload holds the trees and the agent that the benchmarks share. They
// are the ones that docs/performance.md describes, and that other engines are given.
package workload

import (
	"fmt"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// Branches is how many guarded branches the trees have.
const Branches = 16

// Cycle is the number of ticks after which Active has taken every value.
const Cycle = 8 * (Branches + 1)

// Agent is what the leaves read and write.
type Agent struct{ Active, Sum int }

// Schedule gives Active for each tick of a cycle.
var Schedule = func() (active [Cycle]int) {
	for n := range active {
		active[n] = n / 8 * 7 % (Branches + 1)
	}
	return active
}()

// Leaves are the leaf functions, by their number.
type Leaves struct {
	Is   []func(*Agent) bool
	Work []func(*Agent) bough.Status
	Step []func(*Agent) error
}

// NewLeaves makes a separate function value for each leaf.
func NewLeaves() (leaves Leaves) {
	for i := range Branches + 1 {
		leaves.Is = append(leaves.Is, func(a *Agent) bool { return a.Active == i })
		leaves.Work = append(leaves.Work, func(a *Agent) bough.Status { a.Sum += i + 1; return bough.Running })
		leaves.Step = append(leaves.Step, func(a *Agent) error { a.Sum += i + 1; return nil })
	}
	return leaves
}

// Registry has the leaves as Is0, Work0, Step0 and so on.
func Registry() *btxml.Registry {
	registry, leaves := btxml.NewRegistry(), NewLeaves()
	for i := range Branches + 1 {
		registry.Add(
			bough.If(fmt.Sprint("Is", i), leaves.Is[i]),
			bough.Poll(fmt.Sprint("Work", i), leaves.Work[i], func(*Agent) {}),
			bough.Do(fmt.Sprint("Step", i), leaves.Step[i]),
		)
	}
	return registry
}

// Files holds the text of priority.xml, checklist.xml, resume.xml and script.xml.
var Files = map[string]string{
	"priority.xml":  file("<ReactiveFallback>\n" + each("<ReactiveSequence><Is#/><Work#/></ReactiveSequence>") + "<Work16/>\n</ReactiveFallback>"),
	"checklist.xml": file("<Sequence>\n" + each("<Fallback><Is#/><Sequence><Inverter><Is#/></Inverter><Step#/></Sequence></Fallback>") + "</Sequence>"),
	"resume.xml":    file(strings.Repeat("<Sequence><Step0/>", 32) + "<Work0/>" + strings.Repeat("</Sequence>", 32)),
	"script.xml": file("<ReactiveFallback>\n" +
		each(`<ReactiveSequence><ScriptCondition code="active == # &amp;&amp; battery &gt; 20"/><Work#/></ReactiveSequence>`) +
		"<Work16/>\n</ReactiveFallback>"),
}

// Sums gives, for each tree, what one cycle adds to Agent.Sum once the tree has been ticked.
var Sums = map[string]int{"priority": 1224, "checklist": 17408, "resume": 136, "script": 1224}

func each(branch string) string {
	var all strings.Builder
	for i := range Branches {
		fmt.Fprintf(&all, "      %s\n", strings.ReplaceAll(branch, "#", fmt.Sprint(i)))
	}
	return all.String()
}

func file(root string) string {
	return "<root BTCPP_format=\"4\">\n  <BehaviorTree ID=\"main\">\n    " + root + "\n  </BehaviorTree>\n</root>\n"
}

// Load compiles one of the trees by its name, such as "priority".
func Load(name string) (*bough.Tree[*Agent], error) {
	return btxml.LoadText[*Agent](name+".xml", Files[name+".xml"], Registry())
}
