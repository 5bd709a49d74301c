package bough_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
)

// site counts how often each step of a job has been finished.
type site map[int]int

// jobStep takes some ticks, and succeeds. All steps have one type, so only their ports tell them apart.
type jobStep struct {
	Number bough.In[int] `bt:"number"`
	ticks  bough.Counter
}

func (s jobStep) Tick(t bough.Tick, done site) bough.Status {
	if s.ticks.Add(t, 1) <= s.Number.Get(t)%3 {
		return bough.Running
	}
	done[s.Number.Get(t)]++
	return bough.Success
}

func (jobStep) Halt(bough.Tick, site) {}

// editor makes and edits jobs in which every step is to be finished exactly once.
type editor struct {
	*rand.Rand
	steps int
}

func (e *editor) step() *bough.Node {
	e.steps++
	return bough.Action("Step", jobStep{}).With("number", e.steps)
}

func (e *editor) parent(children ...*bough.Node) *bough.Node {
	switch e.IntN(8) {
	case 0:
		return bough.AsyncSequence(children...)
	case 1:
		return bough.SequenceWithMemory(children...)
	case 2:
		return bough.ParallelAll(1, children...)
	case 3:
		return bough.ParallelCount(-1, 1, children...)
	}
	return bough.Sequence(children...)
}

func (e *editor) decorated(child *bough.Node) *bough.Node {
	return []*bough.Node{
		bough.Timeout(time.Duration(1+e.IntN(9))*time.Hour, child), bough.RetryUntilSuccessful(2, child),
		bough.ForceSuccess(child), bough.SubTree("Sub", child), bough.RunOnce(child).With("then_skip", false),
	}[e.IntN(5)]
}

func (e *editor) job(depth int) *bough.Node {
	if depth == 0 || depth < 3 && e.IntN(3) == 0 {
		return e.step()
	}
	if e.IntN(4) == 0 {
		return e.decorated(e.job(depth - 1))
	}
	children := make([]*bough.Node, 1+e.IntN(4))
	for i := range children {
		children[i] = e.job(depth - 1)
	}
	return e.parent(children...)
}

// edit changes one node, and may move a branch that it has cut out to another.
func (e *editor) edit(root *bough.Node) *bough.Node {
	var cut *bough.Node
	root = e.changeOne(root, func(n *bough.Node) *bough.Node {
		takesMany, at := n.Def.Shape.Max < 0, e.IntN(max(len(n.Children), 1))
		switch kind := e.IntN(8); {
		case kind == 0:
			return e.decorated(n)
		case kind == 1:
			return n.Named(fmt.Sprint("name", e.IntN(99)))
		case kind == 2 && len(n.Children) == 1:
			return n.Children[0]
		case kind == 3 && takesMany:
			return e.parent(n.Children...)
		case kind == 4 && takesMany:
			e.Shuffle(len(n.Children), func(i, j int) { n.Children[i], n.Children[j] = n.Children[j], n.Children[i] })
			return n
		case kind <= 6 && len(n.Children) > 1:
			cut = n.Children[at]
			return n.Over(slices.Delete(n.Children, at, at+1)...)
		case takesMany:
			return n.Over(slices.Insert(n.Children, at+e.IntN(2), e.step())...)
		}
		return e.parent(n, e.step())
	})
	if cut == nil || e.IntN(2) == 0 {
		return root
	}
	return e.changeOne(root, func(n *bough.Node) *bough.Node {
		if n.Def.Shape.Max >= 0 {
			return e.parent(cut, n)
		}
		return n.Over(slices.Insert(n.Children, e.IntN(len(n.Children)+1), cut)...)
	})
}

func (e *editor) changeOne(root *bough.Node, change func(*bough.Node) *bough.Node) *bough.Node {
	size := 0
	root.Rewrite(func(n *bough.Node) *bough.Node { size++; return n })
	left := e.IntN(size) + 1
	return root.Rewrite(func(n *bough.Node) *bough.Node {
		left--
		if left == 0 {
			return change(n)
		}
		return n
	})
}

// isSpokenOf reports whether Dropped names a step.
func isSpokenOf(m *bough.Instance, step *bough.NodeInfo) bool {
	return slices.ContainsFunc(m.Dropped(), func(note *bough.Error) bool { return note.Path == step.Path() })
}

func TestAnEditedRunRepeatsAndSkipsNoStepWithoutSayingSo(t *testing.T) {
	const seeds = 1500
	var refused, quiet int
	for seed := range uint64(seeds) {
		e := &editor{Rand: rand.New(rand.NewPCG(seed, 19))}
		root, done := e.job(3), site{}
		m := must(bough.Compile[site](root)).New(done)
		status := must(m.Tick())
		for left := e.IntN(6); left > 0 && status == bough.Running; left-- {
			status = must(m.Tick())
		}
		if status != bough.Running {
			continue
		}
		for range 1 + e.IntN(3) {
			root = e.edit(root)
		}
		next := must(bough.Compile[site](root)).New(done)
		if err := next.Restore(must(m.Snapshot())); errors.Is(err, bough.ErrSnapshotOtherTree) {
			refused++
			continue
		} else if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for ticks := 0; must(next.Tick()) == bough.Running; ticks++ {
			if ticks > 1000 {
				t.Fatalf("seed %d: the job never ends", seed)
			}
		}
		for _, n := range next.Program().Nodes() {
			var number int
			text, _ := n.Node.Attr("number")
			if _, err := fmt.Sscan(text, &number); err == nil && done[number] != 1 && !isSpokenOf(next, n) {
				t.Fatalf("seed %d: step %d was finished %d times\nbefore: %s\nafter:  %s\n%v",
					seed, number, done[number], sketch(m.Program().Root()), sketch(root), next.Dropped())
			}
		}
		if len(next.Dropped()) == 0 {
			quiet++
		}
	}
	t.Logf("%d runs were refused, and %d went on with nothing to say", refused, quiet)
	if refused == 0 || quiet < refused {
		t.Error("the edits do not try both outcomes")
	}
}

func sketch(n *bough.Node) string {
	if number, ok := n.Attr("number"); ok {
		return number
	}
	var children []string
	for _, child := range n.Children {
		children = append(children, sketch(child))
	}
	return n.ID + "[" + strings.Join(children, " ") + "]"
}
