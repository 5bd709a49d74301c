package explore

import (
	"fmt"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
)

// These methods answer a stepper's questions about real actions: see [stepping.World].

func (s *side) KeepsAttempts(n *bough.NodeInfo) bool { return s.leaves[n.Index].keepsAttempts }

func (s *side) WorksOutside(n *bough.NodeInfo) bool {
	l := &s.leaves[n.Index]
	return l.mayReturn(bough.Running) && s.isOfKind(outsideKinds, l)
}

// CanStart refuses only where that differs from beginning and failing at once.
func (s *side) CanStart(n *bough.NodeInfo) bool {
	l := &s.leaves[n.Index]
	if !s.m.jobs && !l.keepsAttempts || !s.isOfKind(askingKinds, l) {
		s.note(Call{Node: n, Status: bough.Success, cause: askHook})
		return true
	}
	answers := anyResult[:1]
	if l.mayReturn(bough.Failure) {
		answers = anyResult[:2]
	}
	answer := s.call(l, answers, askHook)
	_ = answer.deliver() // a value that does not fit is an error when the action is called
	return answer.status == bough.Success
}

func (s *side) IsChosen(n, reactive *bough.NodeInfo) bool {
	l := &s.leaves[n.Index]
	// Lacking grounds and having given way come to the same, so one choice serves for both.
	// The empty claim keeps it apart from the choice of a tree that follows the attempts.
	if g := s.soleGround(l, reactive); g != nil && !g.sure && !l.keepsAttempts && len(s.m.pinned) == 0 {
		s.claims = append(append(s.claims[:0], g.claims...), claim{leaf: l})
		return s.anyOf(s.claims...)
	}
	if !s.hasGrounds(l, reactive) {
		return false
	}
	if l.keepsAttempts && !s.mayOnlyWait(l) {
		return true
	}
	gaveWay := question{calls: s.calls, class: l.class, cause: aboutAttempts, lasts: true}
	return s.m.decide(gaveWay, 2) == 0
}

func (s *side) Holds(n *bough.NodeInfo) bool { return s.isOfKind(longKinds, &s.leaves[n.Index]) }

func (s *side) GoesAhead(*bough.NodeInfo) { s.goesAhead = true }

func (s *side) HasResult(n *bough.NodeInfo) bool {
	return s.m.decide(question{calls: s.calls, class: s.leaves[n.Index].class, cause: workingJob, lasts: true}, 2) == 1 && s.WorksOutside(n)
}

func (s *side) Launched(n *bough.NodeInfo) {
	s.m.judge.acted(s, &s.leaves[n.Index], bough.Start, 0)
	s.changeWorld()
}

func (s *side) Cancelled(n *bough.NodeInfo) {
	s.m.judge.acted(s, &s.leaves[n.Index], bough.Halt, 0)
	s.changeWorld()
}

func (s *side) Look(n *bough.NodeInfo, job stepping.Job) int {
	l := &s.leaves[n.Index]
	if job == stepping.Working || job == stepping.Awaited {
		return s.lookAtWork(l, job)
	}
	// Of two jobs that hold up the same actions, the later can stand for both.
	returned := job == stepping.Superseded && !s.m.compares ||
		s.m.decide(question{calls: s.calls, class: l.class, cause: haltedJob, part: int(job), lasts: true}, 2) == 0
	s.m.duties.stopping(l, returned)
	if !returned {
		s.note(Call{Node: n, Status: bough.Running})
		return 0
	}
	s.note(Call{Node: n, Status: bough.Failure})
	return s.m.kinds.numberOf(result{status: bough.Failure})
}

func (s *side) lookAtWork(l *leaf, job stepping.Job) int {
	cause := workingJob
	if job == stepping.Awaited {
		cause = awaitedJob
	}
	r := s.call(l, l.results, cause)
	if r.status != bough.Running {
		return s.m.kinds.numberOf(r)
	}
	s.m.duties.runsOn(l)
	_ = r.deliver() // a value that does not fit is an error when the job ends with it
	return 0
}

func (k *kinds) numberOf(r result) int {
	same := func(other result) bool {
		return r.status == other.status && slices.EqualFunc(r.writes, other.writes, func(a, b write) bool {
			return a.output == b.output && a.by == b.by && fmt.Sprintf("%#v", a.value) == fmt.Sprintf("%#v", b.value)
		})
	}
	if !slices.ContainsFunc(k.jobs, same) {
		k.jobs = append(k.jobs, r)
	}
	return slices.IndexFunc(k.jobs, same) + 1
}

func (s *side) Deliver(_ *bough.NodeInfo, number int) (succeeded bool, err error) {
	r := s.m.kinds.jobs[number-1]
	return r.status == bough.Success, r.deliver()
}
