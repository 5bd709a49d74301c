package bough

// This file is the machine. A compiled tree is a flat list of instructions. Most are
// one leaf each, and name the instruction that comes next for each status that the
// leaf may return. A tick follows them from the entry to an opEnd. A Sequence or a
// Fallback is nothing but that wiring: docs/architecture.md has a worked example.

type opcode uint8

const (
	// Actions.
	opDo   opcode = iota // run a func(A) error
	opPoll               // poll a func(A) Status
	opAct                // poll an Actor

	// The engine's own steps.
	opCall   // run engine code; go on by its status
	opWithin // test whether a word is in a range
	opSet    // set a word
	opJump   // go where engine code says
	opSteer  // go where a Controller says
	opPass   // do nothing, for the sake of the events on the way on

	// Conditions.
	opIf    // ask a func(A) bool
	opCheck // ask a Checker, or a script

	opPause // hand control to a stepper
	opEnd   // return a status

	lastAction, lastEngineStep = opAct, opPass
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
// costs no more than calling it by hand. A tick waits for memory more than for
// anything else, so what a condition needs fills the first cache line, and what most others need the second.
type instr[A any] struct {
	test    func(A) bool
	checker Checker[A]
	node    *node
	ways    ways[A]

	code     opcode
	status   Status // the result that an opSteer brings, or that an opEnd returns
	gated    bool   // its action must be admitted before it begins
	hasState bool   // the node's
	place    int32  // the node's
	mark     int64  // the node's
	*engineStep
	poll func(A) Status

	actor Actor[A]
	do    func(A) error
	// attemptAt is where its action has its attempt, if it has nothing to do but look for a rival.
	attemptAt uintptr
	// longWays has the leaf's ways on as they were before any shortcut was made.
	longWays *ways[A]
	word     int32 // that an opWithin tests, or an opSet sets
	// values is what an opWithin tests its word for. An action is admitted only if the running mark is among them.
	values marks
}

func (in *instr[A]) on(status Status) *way[A] { return &in.ways[status-Success] }

func (in *instr[A]) theLongWayOn(status Status) *way[A] { return &in.longWays[status-Success] }

// haltsNothing is true of an action about to begin if no rival runs, or if it began in the last tick too.
func (in *instr[A]) haltsNothing(m *Instance, running int64) bool {
	return in.values.lacks(running) || in.attemptAt != 0 && running != in.mark+hasty && m.beat.Follows(*m.attemptAt(in.attemptAt))
}

// ways has a way on for each status.
type ways[A any] [Skipped]way[A]

// way leads to the next instruction. A leaf's may be a shortcut, past tests for something to halt.
type way[A any] struct {
	next   *instr[A]
	events chain
	// lastSkipped is the highest mark that the tests which a shortcut leaves out would look for.
	lastSkipped uint32
}

// isOpen reports whether the way skips nothing that runs. Zero, for when nothing does, wraps around.
func (w *way[A]) isOpen(running int64) bool { return uint32(running-1) >= w.lastSkipped }

// engineStep is what only the engine's own instructions need.
type engineStep struct {
	call     func(*Instance) Status
	jump     func(*Instance) label
	junction *junction
	child    int32    // whose result an opSteer brings, or entering
	likely   [3]label // where an opSteer most often leads; its ways hold the same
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
func newLoop[A any, Tracing withoutTrail | withTrail](code *[]instr[A]) func(m *Instance, from label) Status {
	return func(m *Instance, from label) Status {
		var tracing Tracing
		var c cursor[A]
		in := &(*code)[from]
		c.m, c.agent, c.code, c.running = m, agentOf[A](m), code, m.words[in.place]
		if len(tracing) > 0 {
			c.trail = &m.trail
		}
		defer func() {
			if !c.ended {
				c.m.abandon(c.in.node, recover())
			}
		}()

		// These four are inlined, which methods of their size would not be. Each returns the next instruction.
		follow := func(w *way[A]) *instr[A] {
			if len(tracing) > 0 {
				c.trail.add(footprint{w.events, uint32(c.running)})
			}
			return w.next
		}
		// finish goes on from a leaf that has ended and leaves nothing to clear.
		finish := func(in *instr[A], status Status) *instr[A] {
			if in.on(status).isOpen(c.running) {
				return follow(in.on(status))
			}
			return follow(in.theLongWayOn(status))
		}
		act := func(in *instr[A]) *instr[A] {
			if m := c.m; in.gated && c.running != in.mark {
				if in.haltsNothing(m, c.running) {
					*m.attemptAt(in.attemptAt) = m.beat // which is all that admit would do
				} else {
					instead := in.node.action.admit(m)
					in = c.in
					c.running = c.m.words[in.place]
					if instead != 0 {
						return follow(in.theLongWayOn(instead))
					}
				}
			}
			if in.code == opDo {
				err := in.do(c.agent)
				if err == nil {
					return finish(c.in, Success)
				}
				return finish(c.in, Tick{c.m, c.in.node}.Fail(err))
			}
			var status Status
			if in.code == opAct {
				status = in.actor.Tick(Tick{c.m, in.node}, c.agent)
			} else {
				status = in.poll(c.agent)
			}
			in = c.in
			// In the two usual cases the place stays as it is.
			if status == Success && !in.hasState && in.on(Success).isOpen(c.running) {
				return follow(in.on(Success))
			}
			if status == Running && c.running == in.mark {
				return follow(in.on(Running))
			}
			c.m.move(in.node, status)
			c.running = c.m.words[c.in.place]
			return follow(c.in.theLongWayOn(status))
		}
		step := func(in *instr[A]) *instr[A] {
			switch in.code {
			case opWithin:
				if in.values.has(c.m.words[in.word]) {
					return follow(in.on(Success))
				}
				return follow(in.on(Failure))
			case opSet:
				c.m.words[in.word] = in.values.first
				return follow(in.on(Success))
			case opCall:
				status := in.call(c.m)
				c.running = c.m.words[c.in.place]
				return follow(c.in.on(status))
			case opJump:
				return &(*c.code)[in.jump(c.m)]
			case opSteer:
				switch to := in.junction.steer(c.m, int(in.child), in.status); to {
				case in.likely[0]:
					return in.ways[0].next
				case in.likely[1]:
					return in.ways[1].next
				case in.likely[2]:
					return in.ways[2].next
				default:
					return &(*c.code)[to]
				}
			default: // an opPass
				return follow(in.on(Success))
			}
		}

		if len(tracing) > 0 && in.code == opPass { // as most traced ticks begin
			in = follow(in.on(Success))
		}
	next:
		for {
			for in.test != nil { // an opIf
				c.in = in
				if in.test(c.agent) {
					in = finish(c.in, Success)
					continue next // so the compiler favours Failure, the usual answer of a guard
				}
				in = finish(c.in, Failure)
			}
			for in.checker != nil { // an opCheck
				c.in = in
				if in.checker.Check(Tick{c.m, in.node}, c.agent) {
					in = finish(c.in, Success)
				} else {
					in = finish(c.in, Failure)
				}
			}
			c.in = in
			switch {
			case in.code <= lastAction:
				in = act(in)
			case in.code <= lastEngineStep:
				in = step(in)
				c.running = c.m.words[in.place]
			case len(tracing) > 0 && in.code == opPause:
				if c.m.cleaning == nil { // cleanup is ticked in the middle of a halt, where a tick cannot stop
					c.m.pausedAt, c.m.pausedFor, c.ended = in.likely[0], in.node, true
					return paused
				}
				in = in.on(Success).next
			}
			if in.code == opEnd {
				c.ended = true
				return in.status
			}
		}
	}
}

// cursor is what the loop needs again after each call. As a struct it stays in memory, where
// separate variables would all be loaded again after every leaf, whether needed or not.
type cursor[A any] struct {
	m       *Instance
	agent   A
	in      *instr[A] // the instruction that is being carried out
	running int64     // the mark at its place
	trail   *trail
	code    *[]instr[A]
	ended   bool // without a panic
}

// agentOf returns the instance's agent, or A's zero value if it has none.
func agentOf[A any](m *Instance) A {
	agent, _ := m.agent.(A)
	return agent
}
