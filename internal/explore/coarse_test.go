package explore_test

import (
	"fmt"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
	"github.com/bough/bough/internal/explore"
	"github.com/bough/bough/nav2"
)

// withQuickActions makes it likely that an action which never runs has to wait.
func (g grower) withQuickActions(root *bough.Node) *bough.Node {
	return pick(g.Rand, controls[:14])(pick(g.Rand, [][]*bough.Node{
		{root, bare(quick)}, {bare(quick), root}, {bough.Sequence(bare("C"), bare(quick)), root}, {bough.Fallback(bare("C"), bare(quick)), root},
	})...)
}

// Real runs are too short to refute a claim about endless ones, so the exact search has to.
func TestTheExactSearchRefutesNoCoarseProof(t *testing.T) {
	proofs := 0
	for seed := *firstTree; seed < *firstTree+*realTrees; seed++ {
		g := newGrower(seed, 4)
		g.data /= 2
		root := g.withQuickActions(g.branch(1 + g.IntN(3)))
		if contains(root, func(n *bough.Node) bool { return n.ID == "Gate" }) {
			continue // its exact search takes too long
		}
		c := g.trial(root)
		for range 4 {
			facts := randomConjunction(g.Rand, root)
			claim := pick(g.Rand, []btverify.Property{
				facts.property(), btverify.Always("eventually(finished())"), btverify.Always("eventually(!running('Q'))"),
				btverify.Always(fmt.Sprintf("eventually(%v)", facts[0])), btverify.Always(fmt.Sprintf("%v || eventually(%v)", facts[0], facts[1])),
				btverify.Never(fmt.Sprintf("running('Q') && %v && %v", facts[0], facts[1])),
			})
			var coarse *btverify.Result
			var err error
			explore.Impatiently(func() { coarse, err = btverify.Verify(t.Context(), root, c.Options, claim) })
			if err != nil || !coarse.Coarse {
				continue
			}
			proofs++
			var exact *btverify.Result
			explore.Patiently(func() { exact, err = btverify.Verify(t.Context(), root, c.Options, claim) })
			if err != nil || exact.Counterexample != nil {
				t.Errorf("seed %d: %v has a coarse proof, and yet: %v, %v\n%v", seed, claim, exact, err, c)
			}
		}
	}
	t.Log(proofs, "coarse proofs")
	if proofs < *realTrees/2 {
		t.Errorf("only %d coarse proofs were tried", proofs)
	}
}

func TestACoarseSearchSeesThatWaitingEnds(t *testing.T) {
	checked := bough.ReactiveSequence(bare("C"), bare(quick), bare("A"))
	root := bough.RetryUntilSuccessful(2, nav2.PipelineSequence(bough.ForceSuccess(checked), bough.Sequence(bare("B"), bare(quick))))
	for claim, want := range map[string]btverify.Verdict{"eventually(finished())": btverify.Proved, "!running('Q')": btverify.Refuted} {
		explore.Impatiently(func() {
			result, err := btverify.Verify(t.Context(), root, setting{}.options(root), btverify.Always(claim))
			if err != nil || result.Verdict != want || result.Coarse != (want == btverify.Proved) {
				t.Errorf("%s: %v, %v", claim, result, err)
			}
		})
	}
}
