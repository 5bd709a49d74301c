package explore

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/load"
)

type stepper = stepping.Stepper[bough.NodeInfo, bough.Trace, bough.Blackboard]

// side is one tree of a machine, and the [stepping.World] of its stepper.
type side struct {
	m       *machine
	index   int
	program *bough.Program
	stepper stepper
	leaves  []leaf // by node
	uses    uses
	horizon horizon
	grounds map[*bough.NodeInfo]*grounds // by a reactive node's child
	// writesAnywhere says that a node takes the name of the entry that it writes from another entry.
	writesAnywhere bool
	typed          []TypedEntry

	leftovers []*leftover
	// displaced says that halted work may be yet to return, in a search that follows no jobs.
	displaced bool
	progress

	// These are no part of the state.
	origin    *bough.NodeInfo // the condition at which this step began, until an action is called
	goesAhead bool            // the action that this step began with would not have waited
	decisions int             // that unknown control nodes made in this step
	claims    []claim         // a buffer
	err       error           // of the last tick that ended in one
}

// progress is how far a tree is in the present tick.
type progress struct {
	at     int // the stand-in that it is about to call, or begun, or ended
	calls  int // how often the world has changed, by an action or a halt
	draws  int // since then
	status bough.Status
}

const begun, ended = -1, -2

func newSide(m *machine, index int, root *bough.Node, declared declarations) (*side, error) {
	s := &side{m: m, index: index, progress: progress{at: begun}, grounds: map[*bough.NodeInfo]*grounds{}}
	cast := newCasting(s, declared)
	root, unknown := load.WithStandIns(cast.prepare(root), m.Nodes, cast.standIn)
	tree, err := bough.Compile[any](root, m.Compile...)
	if err = errors.Join(unknown, err); err != nil {
		return nil, err
	}
	s.program = tree.Program
	s.leaves = make([]leaf, len(tree.Nodes()))
	for i, n := range tree.Nodes() {
		s.leaves[i] = cast.leafOf(n.Node)
		s.leaves[i].node, s.leaves[i].tried = n, s.leaves[i].results
	}
	s.markAttempts()
	s.stepper, err = tree.New(nil).Internals().Stepper(s)
	if err != nil {
		return nil, err
	}
	if roundsIn(tree.Nodes()[0]) < bough.MaxRounds {
		s.stepper.IgnoreRounds()
	}
	return s, s.survey()
}

// atAction counts an unknown control node as one.
func (s *side) atAction() bool { return s.at >= 0 && s.leaves[s.at].role != condition }

// decided reports whether the next step is likely to make no choice.
func (s *side) decided() bool {
	if s.at == begun || len(s.m.memo) == 0 {
		return s.at == begun
	}
	_, found := s.m.memo.find(s.question(&s.leaves[s.at]))
	return found
}

// step runs the tree to its next stand-in, or to the end of the tick. If it comes to an entry
// that the host has yet to write, it returns that, and the step counts for nothing.
func (s *side) step() (needed *input) {
	var called *leaf
	s.origin, s.goesAhead, s.decisions = nil, false, 0
	if s.at >= 0 {
		called = &s.leaves[s.at]
		s.origin = called.node
	}
	calls := s.calls
	next, trace := s.stepper.Step()
	needed = s.m.host.needed(s, trace.Events, next == nil)
	if needed != nil {
		return needed
	}
	s.m.host.endStep()
	if called != nil && called.role != condition && s.calls == calls {
		s.changeWorld() // it waits, refuses or works outside
	}
	if called != nil && called.forgotten && called.node != next {
		s.stepper.Forget(called.node)
	}
	s.tell(called, trace.Events)
	if next == nil {
		s.progress, s.err = progress{at: ended, status: trace.Status}, cmp.Or(trace.Err, s.err)
		if trace.Err != nil && errors.Is(trace.Err, stepping.ErrUnexplorable) {
			s.m.refusal = trace.Err
		}
		return nil
	}
	s.at = next.Index
	if !s.atAction() {
		s.cameTo(next)
	}
	return nil
}

func (s *side) tell(called *leaf, events []bough.Event) {
	s.m.judge.saw(s, called, events)
	s.noteEnds(events)
	if played := s.played(); played != nil {
		played.Events = append(played.Events, events...)
	}
}

// noteEnds finds the actions that have ended. A forgotten one has no halt of its own, and ends with its parent.
func (s *side) noteEnds(events []bough.Event) {
	if !s.m.duties.kept && !s.m.coarse.jobs {
		return
	}
	for _, e := range events {
		l := &s.leaves[e.Node]
		if e.Kind != bough.Finish && e.Kind != bough.Halt {
			continue
		}
		if l.role == action {
			s.m.duties.ends(l)
		}
		if !l.node.Node.Def.Facts.StatusOnly {
			continue
		}
		for _, child := range l.node.Children {
			if forgotten := &s.leaves[child.Index]; forgotten.forgotten {
				s.m.duties.ends(forgotten)
				s.displace(forgotten)
			}
		}
	}
}

// played returns the tree's part of the record, or nil if none is kept.
func (s *side) played() *Played {
	if s.m.record == nil {
		return nil
	}
	return &s.m.record.Sides[s.index]
}

// changeWorld lets conditions give new answers. Only two trees have to agree on when.
func (s *side) changeWorld() {
	if s.m.compares {
		s.calls, s.draws, s.origin = s.calls+1, 0, nil
	}
}

// draw chooses one of n ways. Two trees get the same draws in the same order.
func (s *side) draw(n int) int {
	choice := s.m.decide(question{calls: s.calls, class: draws, values: n, part: s.draws}, n)
	if s.m.compares {
		s.draws++
	}
	return choice
}

func (s *side) Pick(n *bough.NodeInfo, children []int) (child int) {
	if n.Node.Kind != bough.KindDecorator {
		child = s.drawAmong(n, children)
	} else if s.isPermanent(n) {
		child = -1
	}
	if played := s.played(); played != nil {
		played.Picks = append(played.Picks, Pick{n, child})
	}
	return child
}

// drawAmong goes by the children's labels, so that their order does not matter.
func (s *side) drawAmong(n *bough.NodeInfo, children []int) int {
	label := func(child int) string {
		if child < 0 {
			return ""
		}
		return n.Children[child].Label()
	}
	slices.SortStableFunc(children, func(a, b int) int { return strings.Compare(label(a), label(b)) })
	return children[s.draw(len(children))]
}

func (s *side) save(buf []byte) []byte {
	return s.saveLeftovers(stepping.Append(buf, s.at-ended, s.calls, s.draws, int(s.status), stepping.Flag(s.displaced)))
}

func (s *side) load(in *stepping.Reader) {
	s.progress = progress{int(in.Next()) + ended, int(in.Next()), int(in.Next()), bough.Status(in.Next())}
	s.displaced = in.Next() != 0
	s.loadLeftovers(in)
}
