package bough

import "slices"

type opcode uint8

const (
	opCall   opcode = iota // run engine code; go on by its status
	opIf                   // ask a func(A) bool
	opDo                   // run a func(A) error
	opPoll                 // poll a func(A) Status
	opWithin               // test whether a word is in a range
	opSet                  // set a word
	opJump                 // go where engine code says
	opSteer                // go where a Controller says
	opEmit                 // add events to the trace
	opPause                // hand control to a stepper
	opEnd                  // return a status
)

// longWay is an opIf's exit when it fails and cannot take its shortcut.
const longWay = Running

// paused is what run returns at an opPause.
const paused = Skipped + 1

// executable is a program that is lowered in one mode and linked.
type executable struct {
	*Program
	mode      mode
	entry     label
	junctions map[*node]*junction
	run       func(m *Instance, from label) Status
}

// instr is a linked instruction. Leaves' functions have their real types here,
// so calling one costs no more than calling it by hand.
type instr[A any] struct {
	code      opcode
	index     int32 // the node's
	word      int32
	likely    [3]label // where an opSteer most often leads; next holds the same
	from, len int64
	test      func(A) bool
	do        func(A) error
	next      [Skipped + 1]*instr[A]
	poll      func(A) Status
	node      *node
	call      func(*Instance) Status
	jump      func(*Instance) label
	junction  *junction
	events    *eventBatch
}

func (in *instr[A]) within(m *Instance) bool {
	return uint64(m.words[in.word]-in.from) < uint64(in.len)
}

// newLoop returns the engine's one loop. The commonest steps are tested for before
// the switch, which saves each an indirect jump. Were newLoop inlined, the calls
// inside the loop would not be.
//
//go:noinline
func newLoop[A any](code *[]instr[A]) func(m *Instance, from label) Status {
	return func(m *Instance, from label) Status {
		agent, in := agentOf[A](m), &(*code)[from]
		for {
			for in.code == opIf {
				m.at = in.index
				if !in.test(agent) {
					if !in.within(m) {
						in = in.next[Failure]
						continue
					}
					in = in.next[longWay]
					break
				}
				in = in.next[Success]
			}
			if in.code == opDo {
				m.at = in.index
				if err := in.do(agent); err == nil {
					in = in.next[Success]
				} else {
					in = in.next[Tick{m, in.node}.Fail(err)]
				}
				continue
			}
			if in.code == opEmit {
				events := &m.trace.Events
				if cap(*events)-len(*events) < batchSize {
					*events = slices.Grow(*events, batchSize)
				}
				in.events.appendTo(events)
				in = in.next[Success]
				continue
			}
			if in.code == opPoll {
				m.at = in.index
				status := in.poll(agent)
				if status != Running || !in.within(m) {
					m.move(in.node, status)
				}
				in = in.next[status]
			}
			if in.code == opEnd {
				return Status(in.from)
			}
			m.at = in.index
			switch in.code {
			case opWithin:
				if in.within(m) {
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
				in = &(*code)[in.jump(m)]
			case opSteer:
				// A branch, unlike an index, lets the processor run ahead of the answer.
				switch to := in.junction.steer(m, int(in.from), Status(in.len)); to {
				case in.likely[0]:
					in = in.next[0]
				case in.likely[1]:
					in = in.next[1]
				case in.likely[2]:
					in = in.next[2]
				default:
					in = &(*code)[to]
				}
			case opPause:
				if m.stepper.pause(label(in.from)) {
					return paused
				}
				in = in.next[Success]
			}
		}
	}
}

// agentOf returns the instance's agent, or A's zero value if it has none.
func agentOf[A any](m *Instance) A {
	agent, _ := m.agent.(A)
	return agent
}
