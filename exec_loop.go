package bough

// This file is the machine. A compiled tree is a flat list of instructions. Most are
// one leaf each, and name the instruction that comes next for each status that the
// leaf may return. A tick follows them from the entry to an opEnd. A Sequence or a
// Fallback is nothing but that wiring: docs/architecture.md has a worked example.

type opcode uint8

const (
	opCall   opcode = iota // run engine code; go on by its status
	opIf                   // ask a func(A) bool
	opCheck                // ask a Checker
	opDo                   // run a func(A) error
	opPoll                 // poll a func(A) Status
	opAct                  // poll an Actor
	opWithin               // test whether a word is in a range
	opSet                  // set a word
	opJump                 // go where engine code says
	opSteer                // go where a Controller says
	opPass                 // do nothing, for the sake of the events on the way on
	opPause                // hand control to a stepper
	opEnd                  // return a status
)

// label is an instruction's index. While a program is lowered, a negative one stands for events on the way to an instruction.
type label int32

// exits says where to go for each status that a node may return.
type exits [Skipped + 1]label

// A program is lowered in one of three modes. They share all node logic and the
// layout of state, so an instance can change mode between ticks.
type mode uint8

const (
	quiet   mode = iota
	traced       // leaving a trail, from which events are made
	stepped      // traced, and pausing before each of the user's leaves
	modes
)

// paused is what run returns at an opPause.
const paused = Skipped + 1

// executable is a program that is lowered in one mode and linked.
type executable struct {
	*Program
	mode      mode
	entry     label
	junctions map[*node]*junction
	links     []chainLink
	run       func(m *Instance, from label) Status
}

// instr is a linked instruction. Leaves have their real types here, so calling one
// costs no more than calling it by hand. What most leaves need comes first.
type instr[A any] struct {
	code   opcode
	status Status // the result that an opSteer brings, or that an opEnd returns
	gated  bool   // its action must be admitted before it begins
	place  int32  // the node's
	// values is what an opWithin tests its word for. For a leaf, it is the running marks that rule out its shortcuts.
	values marks
	test   func(A) bool
	ways[A]
	word int32
	// attemptAt is where its action has its attempt, if it has nothing to do but look for a rival.
	attemptAt uintptr

	checker Checker[A]
	node    *node
	do      func(A) error
	poll    func(A) Status
	actor   Actor[A]
	mark    int64 // the node's
	// longWay has the leaf's ways on as they were before any shortcut was made.
	longWay *ways[A]

	*engineStep
}

// ways holds, for each status, the next instruction and the events on the way there.
type ways[A any] struct {
	next   [Skipped + 1]*instr[A]
	events [Skipped + 1]chain
}

// engineStep is what only the engine's own instructions need.
type engineStep struct {
	call     func(*Instance) Status
	jump     func(*Instance) label
	junction *junction
	child    int32    // whose result an opSteer brings, or entering
	likely   [3]label // where an opSteer most often leads; next holds the same
}

// The loop is compiled once for each of these types, so that a quiet tick has no trail to test for.
type (
	withoutTrail [0]byte
	withTrail    [1]byte
)

// newLoop returns the engine's one loop. Were newLoop inlined, the calls inside the loop would not be.
// After a panic, the loop halts what ran and returns zero, and the error waits in m.faults.
//
// Each result is followed in a branch of its own. A branch, unlike an index, lets the
// processor run ahead of the leaf's answer.
//
//go:noinline
func newLoop[A any, Trail withoutTrail | withTrail](code *[]instr[A]) func(m *Instance, from label) Status {
	return func(m *Instance, from label) (result Status) {
		var trail Trail
		agent, in := agentOf[A](m), &(*code)[from]
		defer func() {
			if result == 0 {
				m.abandon(in.node, recover())
			}
		}()
		follow := func(from *ways[A], status Status, running int64) {
			if len(trail) > 0 {
				m.trail = append(m.trail, passing(from.events[status], running))
			}
			in = from.next[status]
		}
		finish := func(from *instr[A], status Status, running int64) {
			if from.values.lacks(running) {
				follow(&from.ways, status, running)
			} else {
				follow(from.longWay, status, running)
			}
		}
		if len(trail) > 0 && in.code == opPass { // as most traced ticks begin
			follow(&in.ways, Success, m.words[in.place])
		}
		for {
			running := m.words[in.place] // conditions leave it as it is
			for in.code == opIf {
				if !in.test(agent) {
					finish(in, Failure, running)
				} else {
					finish(in, Success, running)
				}
			}
			for in.code == opCheck {
				if !in.checker.Check(Tick{m, in.node}, agent) {
					finish(in, Failure, running)
				} else {
					finish(in, Success, running)
				}
			}
			if running != in.mark && in.gated {
				// An action that began in the last tick too halts nothing, so admit would only note the attempt.
				if attempt := m.attemptAt(in.attemptAt); in.attemptAt != 0 && running != in.mark+hasty && m.beat.Follows(*attempt) {
					*attempt = m.beat
				} else {
					instead := in.node.action.admit(m)
					running = m.words[in.place]
					if instead != 0 {
						follow(in.longWay, instead, running)
						continue
					}
				}
			}
			if in.code == opDo {
				if err := in.do(agent); err == nil {
					finish(in, Success, running)
				} else {
					finish(in, Tick{m, in.node}.Fail(err), running)
				}
				continue
			}
			if in.code == opPoll || in.code == opAct {
				var status Status
				if in.code == opPoll {
					status = in.poll(agent)
				} else {
					status = in.actor.Tick(Tick{m, in.node}, agent)
				}
				if status == Running && running == in.mark {
					follow(&in.ways, Running, running)
				} else if status == Success && in.values.lacks(running) {
					follow(&in.ways, Success, running)
					continue
				} else {
					m.move(in.node, status)
					follow(in.longWay, status, m.words[in.place])
					continue
				}
			}
			if in.code == opEnd {
				return in.status
			}
			switch in.code {
			case opWithin:
				if in.values.has(m.words[in.word]) {
					follow(&in.ways, Success, running)
				} else {
					follow(&in.ways, Failure, running)
				}
			case opSet:
				m.words[in.word] = in.values.first
				follow(&in.ways, Success, running)
			case opCall:
				status := in.call(m)
				follow(&in.ways, status, m.words[in.place])
			case opPass:
				follow(&in.ways, Success, running)
			case opJump:
				in = &(*code)[in.jump(m)]
			case opSteer:
				switch to := in.junction.steer(m, int(in.child), in.status); to {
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
				if m.cleaning == nil { // cleanup is ticked in the middle of a halt, where a tick cannot stop
					m.pausedAt, m.pausedFor = in.likely[0], in.node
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
