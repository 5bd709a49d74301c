package explore_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/explore"
)

// item is a child for a long row, whose leaves mostly stand nowhere else.
func (g grower) item(i int, goOn, stop func(...*bough.Node) *bough.Node) *bough.Node {
	is, do := &bough.Node{ID: fmt.Sprint("Is", i), Kind: bough.KindCondition}, bare(fmt.Sprint("Do", i))
	if g.IntN(3) > 0 {
		return stop(is, do)
	}
	return pick(g.Rand, []*bough.Node{
		is, do, bough.Inverter(do), bough.ForceSuccess(do), goOn(is, do), stop(do, is), stop(bare("D"), do), stop(is, bare("A")),
		stop(is, bough.Sequence(bough.Inverter(is), do)), bough.ReactiveFallback(bough.Sequence(is, do), bare(fmt.Sprint("Else", i))),
	})
}

// row returns a long reactive node, with a little around it.
func (g grower) row() *bough.Node {
	reactive, goOn, stop := bough.ReactiveSequence, bough.Sequence, bough.Fallback
	if g.IntN(2) == 0 {
		reactive, goOn, stop = bough.ReactiveFallback, bough.Fallback, bough.Sequence
	}
	var items []*bough.Node
	for i := range 3 + g.IntN(2) {
		items = append(items, g.item(i, goOn, stop))
	}
	row := reactive(slices.Insert(items, pick(g.Rand, []int{0, len(items)}), g.branch(1))...)
	return pick(g.Rand, []*bough.Node{row, g.decorate(row), g.control([]*bough.Node{row, g.leaf()}), g.control([]*bough.Node{g.leaf(), row})})
}

// regroup puts some of the longest node's children under a node like it.
func (g grower) regroup(n *bough.Node) *bough.Node {
	if len(n.Children) < 4 {
		children := slices.Clone(n.Children)
		for i := range children {
			children[i] = g.regroup(children[i])
		}
		return n.Over(children...)
	}
	from, to := g.IntN(2), len(n.Children)-g.IntN(2)
	return n.Over(slices.Replace(slices.Clone(n.Children), from, to, n.Def.New(n.Children[from:to]...))...)
}

func TestShortRowsGiveTheVerdictOfWholeOnes(t *testing.T) {
	shortened := map[btverify.Verdict]int{}
	for seed := *firstTree; seed < *firstTree+*realTrees; seed++ {
		g := newGrower(seed, 3)
		g.data = 0
		a := g.row()
		c := g.trial(a, pick(g.Rand, []func(*bough.Node) *bough.Node{g.edit, g.edit, g.regroup})(a))
		var whole *btverify.Result
		var err error
		explore.WithWholeRows(func() { whole, err = btverify.Diff(t.Context(), a, c.roots[1], c.Options) })
		if err != nil || whole.Limit != "" {
			continue
		}
		short, err := btverify.Diff(t.Context(), a, c.roots[1], c.Options)
		if err == nil && short.Limit == "time" {
			continue
		}
		if err != nil || short.Verdict != whole.Verdict || whole.Verdict == btverify.Refuted && short.Counterexample.Ticks != whole.Counterexample.Ticks {
			t.Errorf("seed %d: %v, %v; with whole rows %v\n%v", seed, short, err, whole, c)
		} else if short.States < whole.States {
			shortened[short.Verdict]++
		}
	}
	t.Log(shortened)
	if shortened[btverify.Proved] == 0 || shortened[btverify.Refuted] == 0 {
		t.Errorf("too few rows were shortened: %v", shortened)
	}
}
