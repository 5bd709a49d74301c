package bough

// linker turns labels into pointers, gives leaves their types, and merges neighbours.
// Each instruction's targets come before it, so they are linked already.
type linker[A any] struct {
	*lowering
	code []instr[A]
}

func link[A any](l *lowering) *executable {
	k := linker[A]{l, make([]instr[A], len(l.ops))}
	for i := range l.ops {
		k.link(&k.code[i], &l.ops[i])
	}
	code := k.code
	e := &executable{Program: l.program, mode: l.mode, entry: l.entry, junctions: l.junctions, links: l.links}
	if l.mode == quiet {
		e.run = newLoop[A, withoutTrail](&code)
	} else {
		e.run = newLoop[A, withTrail](&code)
	}
	return e
}

func (k *linker[A]) link(in *instr[A], o *op) {
	n := o.node
	*in = instr[A]{code: o.code, node: n, place: n.place, mark: n.mark(), word: o.word, values: o.values, status: o.status, hasState: n.hasState}
	for status := Success; status <= Skipped; status++ {
		events, target := k.split(o.next[status])
		*in.on(status) = way[A]{next: &k.code[target], events: events}
	}
	switch o.code {
	case opCall:
		if !k.callDirectly(in, o.leaf) {
			in.engineStep = &engineStep{call: o.call}
		}
	case opCheck:
		in.checker = &scriptCheck[A]{*o.script}
		k.makeShortcuts(in)
	case opJump:
		in.engineStep = &engineStep{jump: o.jump}
	case opSteer:
		in.engineStep = &engineStep{junction: o.junction, child: o.child, likely: o.junction.likely(int(o.child), o.status)}
		for i, target := range in.likely {
			in.ways[i].next = &k.code[target]
		}
	case opPause:
		in.engineStep = &engineStep{likely: [3]label{o.next[Success]}}
	}
}

// callDirectly reports false if the leaf has to be called through the engine, as
// when it was written for an interface, and not for A itself.
func (k *linker[A]) callDirectly(in *instr[A], leaf any) bool {
	n, isCondition := in.node, in.node.Node.Def.Kind == KindCondition
	if test, ok := leaf.(func(A) bool); ok {
		in.code, in.test = opIf, test
	} else if checker, ok := leaf.(Checker[A]); ok && isCondition && !n.hasState {
		in.code, in.checker = opCheck, checker
	} else if do, ok := leaf.(func(A) error); ok && !n.mayRun {
		in.code, in.do = opDo, do
	} else if poll, ok := leaf.(func(A) Status); ok {
		in.code, in.poll = opPoll, poll
	} else if actor, ok := leaf.(Actor[A]); ok && !isCondition {
		in.code, in.actor = opAct, actor
	} else {
		return false
	}
	if a := n.action; a != nil {
		in.gated, in.values = a.gated, anyMark
		if a.rivals != nil && a.canStart == nil && !n.program.holdsBack {
			in.attemptAt = uintptr(int(n.program.firstAttemptWord)*attemptsPerWord + a.attempt)
			in.values = a.contested
		}
	}
	k.makeShortcuts(in)
	return true
}

// makeShortcuts lets a leaf that finishes skip the tests that follow it, such as a
// reactive node's look for a child to halt. If nothing runs, or something beyond all
// their ranges, none would hold; otherwise it goes the long way.
func (k *linker[A]) makeShortcuts(in *instr[A]) {
	const mostTests, longestCopy = 8, 32
	in.longWays = &in.ways
	for _, status := range []Status{Success, Failure} {
		w := in.on(status)
		for range mostTests {
			test := w.next
			if test.code != opWithin || test.word != in.place {
				break
			}
			events, ok := k.join(w.events, test.on(Failure).events, longestCopy)
			if !ok {
				break
			}
			if in.longWays == &in.ways {
				in.longWays = new(in.ways)
			}
			*w = way[A]{test.on(Failure).next, events, max(w.lastSkipped, uint32(test.values.end()-1))}
		}
		if in.code == opPoll || in.code == opAct { // it may be running itself
			w.lastSkipped = max(w.lastSkipped, uint32(in.node.marks.end()-1))
		}
	}
}

// join returns a chain of the events of both. It copies the first, or reports false if that is longer than limit.
func (k *linker[A]) join(first, second chain, limit int) (joined chain, ok bool) {
	if first == 0 || second == 0 {
		return first + second, true
	}
	if limit == 0 {
		return 0, false
	}
	rest, ok := k.join(k.links[first].rest, second, limit-1)
	if !ok {
		return 0, false
	}
	k.links = append(k.links, chainLink{k.links[first].event, rest})
	return chain(len(k.links) - 1), true
}

// likely guesses where steer leads: to the next child, or out with this one's status.
func (j *junction) likely(child int, status Status) [3]label {
	if child == entering {
		status = Running
	}
	if child+1 == len(j.branches) {
		return [3]label{j.exits[status], j.exits[Running], j.exits[Success]}
	}
	return [3]label{j.branches[child+1].resume, j.branches[child+1].start, j.exits[status]}
}
