package btverify_test

import "github.com/bough/bough"

// world is the agent of the leaves in these tests, whose code a search must never run.
type world struct{}

func action(name string) *bough.Node {
	return bough.Poll(name, func(*world) bough.Status { panic("a leaf's own code ran") }, nil)
}

func condition(name string) *bough.Node {
	return bough.If(name, func(*world) bool { panic("a leaf's own code ran") })
}
