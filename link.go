package bough

// link turns labels into pointers, gives leaves' functions their types, and merges
// neighbours. Each instruction's targets come before it, so they are linked already.
func link[A any](l *lowering) *executable {
	code := make([]instr[A], len(l.ops))
	for i := range l.ops {
		o, in := &l.ops[i], &code[i]
		in.code, in.node, in.index = o.code, o.node, int32(o.node.Index)
		in.word, in.from, in.len, in.call, in.jump, in.junction = o.word, o.from, o.len, o.call, o.jump, o.junction
		for status, target := range o.next {
			in.next[status] = &code[target]
		}
		switch o.code {
		case opCall:
			in.callDirectly(o.fn)
		case opSteer:
			in.likely = o.junction.likely(int(o.from), Status(o.len))
			for i, target := range in.likely {
				in.next[i] = &code[target]
			}
		case opPause:
			in.from = int64(o.next[Success])
		case opEmit:
			in.gatherEvents(o.event)
		}
	}
	return &executable{Program: l.program, mode: l.mode, entry: l.entry, junctions: l.junctions, run: newLoop(&code)}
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

// callDirectly leaves the opCall alone if fn was written for an interface, and not for A itself.
func (in *instr[A]) callDirectly(fn any) {
	switch fn := fn.(type) {
	case func(A) bool:
		in.code, in.test = opIf, fn
		in.shortcutFailure()
	case func(A) error:
		in.code, in.do = opDo, fn
	case func(A) Status:
		in.code, in.poll = opPoll, fn
		in.word, in.from, in.len = in.node.place, in.node.mark(), 1
	}
}

// shortcutFailure lets a failed condition skip the tests and events that follow it,
// such as a reactive node's look for a child to halt. One test over all their
// ranges tells that none would hold; otherwise it goes the long way.
func (in *instr[A]) shortcutFailure() {
	const longest = 8
	var batch eventBatch
	next := in.next[Failure]
	in.next[longWay] = next
	for range longest {
		if next.code == opWithin && (in.len == 0 || next.word == in.word) {
			in.cover(next)
			next = next.next[Failure]
		} else if next.code == opEmit && batch.add(next.events) {
			next = next.next[Success]
		} else {
			break
		}
	}
	if in.next[Failure] = next; batch.count > 0 {
		in.next[Failure] = &instr[A]{code: opEmit, index: in.index, events: new(batch)}
		in.next[Failure].next[Success] = next
	}
}

// cover widens the instruction's range to take in another's.
func (in *instr[A]) cover(other *instr[A]) {
	if in.len == 0 {
		in.word, in.from = other.word, other.from
	}
	end := max(in.from+in.len, other.from+other.len)
	in.from = min(in.from, other.from)
	in.len = end - in.from
}

func (in *instr[A]) gatherEvents(first Event) {
	in.events = &eventBatch{events: [batchSize]Event{first}, count: 1}
	if next := in.next[Success]; next.code == opEmit && in.events.add(next.events) {
		in.next = next.next
	}
}

const batchSize = 6

// eventBatch is events that always follow one another. Its size is fixed, so that copying it takes no call.
type eventBatch struct {
	events [batchSize]Event
	count  int
}

// add appends more, if it fits.
func (b *eventBatch) add(more *eventBatch) bool {
	if b.count+more.count > batchSize {
		return false
	}
	b.count += copy(b.events[b.count:], more.events[:more.count])
	return true
}

// appendTo needs events to have room for a whole batch.
func (b *eventBatch) appendTo(events *[]Event) {
	length := len(*events)
	*(*[batchSize]Event)((*events)[length : length+batchSize]) = b.events
	*events = (*events)[:length+b.count]
}
