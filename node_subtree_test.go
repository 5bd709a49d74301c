package bough_test

import (
	"testing"

	"github.com/bough/bough"
)

func TestSubTreeReturnsWhatItsRootDoes(t *testing.T) {
	expect(t, bough.SubTree("Inner", act("A", "SFRK")), "A:S -> SUCCESS", "A:F -> FAILURE", "A:R -> RUNNING", "A:K -> SKIPPED")
}

func TestSubTreeHasABlackboardOfItsOwn(t *testing.T) {
	call := bough.SubTree("Inner", bough.Script("out := speed + 1; own := 1")).With("speed", 2).With("out", "{result}")
	m := expect(t, call, "-> SUCCESS")
	equal(t, entry(m, "result")+" "+entry(m, "own")+" "+entry(m, "speed"), "3 <nil> <nil>")
}

func TestSubTreeWithAutoremapSharesAllButPrivateNames(t *testing.T) {
	m := expect(t, bough.SubTree("Inner", bough.Script("shared := 1; _own := 2")).Autoremap(), "-> SUCCESS")
	equal(t, entry(m, "shared")+" "+entry(m, "_own"), "1 <nil>")
}

func TestSubTreeRefusesAFlagThatIsNoBool(t *testing.T) {
	for _, flag := range []string{"_autoremap", "_sharePrivate"} {
		expectRefused(t, bough.SubTree("Inner", act("A", "S")).With(flag, "perhaps"), flag)
	}
}

func TestSubTreeGoesByTheIDOfItsTree(t *testing.T) {
	equal(t, bough.SubTree("Inner", act("A", "S")).Label(), "Inner")
}
