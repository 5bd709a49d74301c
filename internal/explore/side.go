package explore

import (
	"cmp"
	"errors"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
	"github.com/bough/bough/internal/load"
)

// side is one tree of a machine.
type side struct {
	m       *machine
	index   int
	program *bough.Program
	stepper stepper
	leaves  []leaf // by node
	uses    uses
	horizon horizon
	// writesAnywhere says that a node takes the name of the entry that it writes from another entry.
	writesAnywhere bool

	progress
	// origin is the condition at which this step began, until an action is called.
	origin *bough.NodeInfo
	// err is that of the last tick that ended in one. It is no part of the state.
	err error
}

// progress is how far a tree is in the present tick.
type progress struct {
	at     int // the leaf that it is about to call, or begun, or ended
	calls  int // of actions
	draws  int // since the last call
	status bough.Status
}

const begun, ended = -1, -2

func newSide(m *machine, index int, root *bough.Node, conditions map[string]bool) (*side, error) {
	s := &side{m: m, index: index, progress: progress{at: begun}}
	cast := newCasting(s, conditions)
	root, unknown := load.WithStandIns(m.prepare(root), m.Nodes, cast.standIn)
	if unknown != nil {
		unknown = errors.Join(unknown, errors.New("a search takes its stand-ins as --node ID=Sequence"))
	}
	tree, err := bough.Compile[any](root, m.Compile...)
	if err = errors.Join(unknown, err); err != nil {
		return nil, err
	}
	s.program = tree.Program
	s.stepper, err = tree.New(nil).Internals().Stepper(s.pick)
	if err != nil {
		return nil, err
	}
	s.leaves = make([]leaf, len(tree.Nodes()))
	for i, n := range tree.Nodes() {
		s.leaves[i] = cast.leaves[n.Node]
		s.leaves[i].node = n
	}
	return s, s.survey()
}

func (s *side) atAction() bool { return s.at >= 0 && s.leaves[s.at].isAction }

// decided reports whether the next step begins with no choice.
func (s *side) decided() bool {
	if s.at == begun || len(s.m.memo) == 0 {
		return s.at == begun
	}
	_, found := s.m.memo.find(s.question(&s.leaves[s.at]))
	return found
}

// step runs the tree to its next leaf, or to the end of the tick.
func (s *side) step() {
	s.origin = nil
	if s.at >= 0 {
		s.origin = s.leaves[s.at].node
	}
	called := s.origin
	next, trace := s.stepper.Step()
	if called != nil && called != next && s.leaves[s.at].forgotten {
		s.stepper.Forget(called)
	}
	s.m.judge.saw(trace.Events)
	if s.m.record != nil {
		played := &s.m.record.Sides[s.index]
		played.Events = append(played.Events, trace.Events...)
	}
	if next == nil {
		s.progress, s.err = progress{at: ended, status: trace.Status}, cmp.Or(trace.Err, s.err)
		if trace.Err != nil && errors.Is(trace.Err, stepping.ErrUnexplorable) {
			s.m.refusal = trace.Err
		}
		return
	}
	s.at = next.Index
	if !s.atAction() {
		s.cameTo(next)
	}
}

func (s *side) save(buf []byte) []byte {
	return stepping.Append(buf, s.at-ended, s.calls, s.draws, int(s.status))
}

func (s *side) load(in *stepping.Reader) {
	s.progress = progress{int(in.Next()) + ended, int(in.Next()), int(in.Next()), bough.Status(in.Next())}
}
