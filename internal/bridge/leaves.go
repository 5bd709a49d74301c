package bridge

import (
	"maps"
	"slices"

	"github.com/bough/bough"
)

// leaves returns a node for each leaf that the program declares.
func leaves(declared *message) (nodes []*bough.Node) {
	for _, id := range declared.Actions {
		nodes = append(nodes, bough.Remote(id))
	}
	for _, id := range declared.Instants {
		nodes = append(nodes, bough.Action[*Session](id, &instant{}))
	}
	for _, id := range declared.Conditions {
		nodes = append(nodes, bough.Condition[*Session](id, &condition{}))
	}
	return nodes
}

// checkKinds refuses an action where the tree wants a condition: it would act, and so preempt, on every tick.
func checkKinds(tree *bough.Program, declared *message) error {
	actions := slices.Concat(declared.Actions, declared.Instants)
	var wrong bough.Errors
	for _, n := range tree.Nodes() {
		if n.Node.Kind == bough.KindCondition && slices.Contains(actions, n.Node.ID) {
			wrong = append(wrong, &bough.Error{Pos: n.Node.Pos, Err: faultf("declares the condition %q as an action", n.Node.ID)})
		}
	}
	if wrong == nil {
		return nil
	}
	return wrong
}

func requestFor(verb string, leaf *bough.NodeInfo, ports map[string]any) request {
	return request{Type: verb, Leaf: leaf.Node.ID, Name: leaf.Label(), Ports: ports}
}

type condition struct{ Ports bough.AnyPorts }

func (c *condition) Check(t bough.Tick, s *Session) bool {
	result, err := s.call(requestFor("check", t.Node(), maps.Collect(c.Ports.All(t))))
	if err != nil {
		s.abort(t, err)
	}
	return conclude(t, c.Ports, result) == bough.Success
}

// instant is an action that the tick waits for. It has no Start or Halt hook, which
// tells the engine that it does not run long.
type instant struct{ Ports bough.AnyPorts }

func (a *instant) Tick(t bough.Tick, s *Session) bough.Status {
	isOwed := s.takeAdmission(t.Node())
	done, saved := s.state.replayStep(t.Node())
	if saved {
		return a.conclude(t, s, done)
	}
	stopping, halted := s.phase()
	once := !halted && !isRefresh(s.instance, t.Node()) // what follows the halt is cleanup, which has its place saved
	if once && stopping && !isOwed {
		return bough.Running // not done, so a resumed run does it
	}
	done, err := s.do(t.Node(), maps.Collect(a.Ports.All(t)))
	if err == nil && once {
		err = s.state.saveStep(done)
	} else if err == nil && halted {
		err = s.state.saveSets(done.sets)
	}
	if err != nil {
		s.abort(t, err)
	}
	return a.conclude(t, s, done)
}

func (a *instant) conclude(t bough.Tick, s *Session, done step) bough.Status {
	if err := s.state.store(s.instance, done.sets); err != nil {
		s.abort(t, err)
	}
	return conclude(t, a.Ports, done.result)
}

// isRefresh reports whether the tree repeats a leaf on its way to a branch that runs
// already, as it does GetPose in ReactiveSequence[GetPose, Drive]. Such a leaf is no
// step to be done once, and if it returned RUNNING that branch would lose its place.
func isRefresh(m *bough.Instance, leaf *bough.NodeInfo) bool {
	for parent := leaf.Parent; parent != nil; parent = parent.Parent {
		facts := parent.Node.Def.Facts
		runsLater := func(child *bough.NodeInfo) bool { return child.Index > leaf.Index && m.IsRunning(child) }
		if (facts.Reactive || facts.Staged) && slices.ContainsFunc(parent.Children, runsLater) {
			return true
		}
	}
	return false
}

// conclude gives the tree the outputs and the reason of a result that the tick waited for.
func conclude(t bough.Tick, ports bough.AnyPorts, result *message) bough.Status {
	for _, port := range slices.Sorted(maps.Keys(result.Ports)) {
		ports.Set(t, port, result.Ports[port])
	}
	switch {
	case result.Status == succeeded:
		return bough.Success
	case result.Reason != "" || result.Permanent:
		return t.Fail(result.reason())
	}
	return bough.Failure
}
