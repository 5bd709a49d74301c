package btcheck_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btcheck"
)

type robot struct{}

var (
	isLow = bough.If("IsLow", func(*robot) bool { return false })
	dock  = bough.Go("Dock", func(*robot, context.Context) error { return nil })
	sweep = bough.Go("Sweep", func(*robot, context.Context) error { return nil })
	beep  = bough.Do("Drive", func(*robot) error { return nil })
)

func ExampleTree() {
	root := bough.ReactiveFallback(bough.Sequence(isLow, dock), sweep)
	for _, finding := range btcheck.Tree(root, btcheck.Options{}) {
		fmt.Println(finding.Path, finding.Rule)
	}
	// Output: ReactiveFallback/Sequence stale-guard
}

func TestTree(t *testing.T) {
	dead := bough.Fallback(bough.AlwaysSuccess(), dock)
	cycle := bough.Sequence(dock)
	cycle.Children[0] = cycle
	double := btcheck.Options{Compile: []bough.CompileOption{bough.Func("double", func(n int) int { return 2 * n })}}
	for name, c := range map[string]struct {
		root    *bough.Node
		options btcheck.Options
		want    []string
	}{
		"sound":                      {root: bough.ReactiveSequence(isLow, dock)},
		"code outweighs a name":      {root: bough.ReactiveSequence(beep, dock)},
		"a node in several places":   {root: bough.Sequence(dock, dead, dead), want: []string{"Sequence/Fallback[1]/Dock unreachable", "Sequence/Fallback[2]/Dock unreachable"}},
		"silenced":                   {root: bough.Fallback(bough.AlwaysSuccess(), dock.With("_description", "nolint:unreachable"))},
		"does not compile":           {root: bough.Sequence(bough.Script("n := double(2)")), want: []string{"Sequence/Script load"}},
		"compiles with its options":  {root: bough.Script("n := double(2)"), options: double},
		"an entry that is not set":   {root: bough.ScriptCondition("a > b"), options: btcheck.Options{Inputs: []string{"a"}}, want: []string{"ScriptCondition unwritten-key"}},
		"nodes that nothing defines": {root: bough.Sequence(&bough.Node{ID: "Mine"}, &bough.Node{ID: "Gone", Kind: bough.KindSubTree}), want: []string{"Sequence/Mine load", "Sequence/Gone load"}},
		"a nil child":                {root: bough.Sequence(dock, nil), want: []string{"Sequence load"}},
		"no root":                    {want: []string{" load"}},
		"a cycle":                    {root: cycle, want: []string{" load"}},
	} {
		var got []string
		for _, f := range btcheck.Tree(c.root, c.options) {
			got = append(got, f.Path+" "+f.Rule)
			if f.IsError != (f.Rule == "load") {
				t.Errorf("%s: %v has the wrong severity", name, f)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
