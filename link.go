package bough

// eventsPerInstr bounds how many events one instruction takes over from those after it.
const eventsPerInstr = 8

// link turns labels into pointers, and gives leaves' functions their types.
func link[A any](l *lowering) *executable {
	code := make([]instr[A], len(l.ops))
	for i, o := range l.ops {
		in := &code[i]
		*in = instr[A]{
			code: o.code, node: o.node, index: int32(o.node.Index),
			word: o.word, from: o.from, len: o.len, call: o.call, jump: o.jump,
		}
		for status, target := range o.next {
			in.next[status] = &code[target]
		}
		// A leaf that was written for an interface keeps its slower opCall.
		switch fn := o.fn.(type) {
		case func(A) bool:
			in.code, in.test = opIf, fn
		case func(A) error:
			in.code, in.do = opDo, fn
		case func(A) Status:
			in.code, in.poll = opPoll, fn
		}
		switch o.code {
		case opPause:
			in.from = int64(o.next[Success])
		case opEmit:
			in.events = []Event{o.event}
			// Targets come earlier in code, so this one is linked already.
			if next := in.next[Success]; next.code == opEmit && len(next.events) < eventsPerInstr {
				in.events, in.next = append(in.events, next.events...), next.next
			}
		}
	}
	return &executable{
		Program: l.program, mode: l.mode, entry: l.entry, steps: l.steps,
		run: func(m *Instance, from label) Status { return run(m, code, &code[from]) },
	}
}
