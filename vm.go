package bough

type opcode uint8

const (
	opCall   opcode = iota // run engine code; go on by its status
	opIf                   // ask a func(A) bool
	opDo                   // run a func(A) error
	opPoll                 // poll a func(A) Status
	opWithin               // test whether a word is in a range
	opSet                  // set a word
	opJump                 // go where engine code says
	opEmit                 // add events to the trace
	opPause                // hand control to a Stepper
	opEnd                  // return a status
)

// paused is what run returns at an opPause.
const paused = Skipped + 1

// executable is a program that is lowered in one mode and linked.
type executable struct {
	*Program
	mode  mode
	entry label
	steps map[*node][]label
	run   func(m *Instance, from label) Status
}

// instr is a linked instruction. Leaves' functions have their real types here,
// so calling one costs no more than calling it by hand.
type instr[A any] struct {
	code      opcode
	index     int32 // the node's
	word      int32
	from, len int64
	test      func(A) bool
	do        func(A) error
	next      [Skipped + 1]*instr[A]
	poll      func(A) Status
	node      *node
	call      func(*Instance) Status
	jump      func(*Instance, int64) label
	events    []Event
}

// run is the engine's one loop.
func run[A any](m *Instance, code []instr[A], in *instr[A]) Status {
	agent := agentOf[A](m)
	for {
		m.at = in.index
		switch in.code {
		case opIf:
			if in.test(agent) {
				in = in.next[Success]
			} else {
				in = in.next[Failure]
			}
		case opDo:
			if err := in.do(agent); err == nil {
				in = in.next[Success]
			} else {
				in = in.next[Tick{m, in.node}.Fail(err)]
			}
		case opPoll:
			in = in.next[m.returned(in.node, in.poll(agent))]
		case opWithin:
			if uint64(m.words[in.word]-in.from) < uint64(in.len) {
				in = in.next[Success]
			} else {
				in = in.next[Failure]
			}
		case opSet:
			m.words[in.word] = in.from
			in = in.next[Success]
		case opCall:
			in = in.next[in.call(m)]
		case opJump:
			in = &code[in.jump(m, in.from)]
		case opEmit:
			m.trace.Events = append(m.trace.Events, in.events...)
			in = in.next[Success]
		case opPause:
			if m.stepper.pause(label(in.from)) {
				return paused
			}
			in = in.next[Success]
		case opEnd:
			return Status(in.from)
		}
	}
}

// agentOf returns the instance's agent, or A's zero value if it has none.
func agentOf[A any](m *Instance) A {
	agent, _ := m.agent.(A)
	return agent
}
