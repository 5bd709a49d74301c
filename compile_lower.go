package bough

import (
	"cmp"
	"slices"

	"github.com/bough/bough/internal/snapshot"
)

// op is an instruction before it is linked for one type of agent.
type op struct {
	code opcode
	node *node
	next exits

	word     int32
	values   marks // what an opWithin tests for; an opSet sets the first
	child    int32
	status   Status
	leaf     any   // the user's function or struct
	script   *code // what an opCheck asks
	call     func(*Instance) Status
	jump     func(*Instance) label
	junction *junction
}

// recipe is what binding leaves for lowering, of one node.
type recipe struct {
	// lower adds the node's instructions, given where each of its results leads, and returns the first.
	lower func(l *lowering, n *node, out exits) label
	// inline says that resuming the node only resumes its running child, so the
	// engine can jump straight there.
	inline bool
	guards *guards // nil if it has none
}

// recipes has a recipe for each of a program's nodes.
type recipes []recipe

func (r recipes) recipeOf(n *node) *recipe { return &r[n.Index] }

// lowering turns nodes into instructions. It works from the last instruction to
// the first, so a node knows where each of its results leads.
type lowering struct {
	recipes
	program *Program
	mode    mode
	ops     []op
	entry   label
	links   []chainLink
	leadsTo []label // for each link, the instruction after its chain
	ends    exits   // the instructions that return each status
	// points are the nodes, in the stretch being lowered, at which a tick can resume.
	points    []point
	junctions map[*node]*junction
}

type point struct {
	mark int64
	at   label
}

func lower(p *Program, recipes recipes, mode mode) *lowering {
	l := &lowering{program: p, recipes: recipes, mode: mode, ops: make([]op, 0, p.likelyOps()), junctions: map[*node]*junction{}}
	if mode != quiet {
		const eventsPerNode = 4
		l.links, l.leadsTo = make([]chainLink, 1, 1+eventsPerNode*len(p.nodes)), make([]label, 1, 1+eventsPerNode*len(p.nodes))
	}
	for status := Success; status <= Skipped; status++ {
		l.ends[status] = l.end(p.nodes[0], status)
	}
	l.entry = l.landing(p.nodes[0], l.startOrResume(p.nodes[0], l.ends))
	return l
}

// likelyOps is close to how many instructions there will be, which spares copying a large program as it grows.
func (p *Program) likelyOps() int {
	count := 8
	for _, n := range p.nodes {
		count++
		if n.hasScripts {
			count += 2
		}
		if n.mayRun {
			count += 4
		}
		if n.Parent != nil && n.Parent.control != nil {
			count += 3
		}
	}
	return count
}

// startOrResume lowers a node, and returns a label that starts it or, if it runs, resumes it.
func (l *lowering) startOrResume(n *node, out exits) label {
	start, resume := l.waysInto(n, out)
	return l.ifRunning(n, n.marks, resume, start)
}

// waysInto lowers a node, and returns a label for each way into it.
func (l *lowering) waysInto(n *node, out exits) (start, resume label) {
	first := len(l.points)
	start = l.start(n, out)
	if !n.mayRun {
		return start, start
	}
	return start, l.resume(n, first)
}

// pauseBefore gives a stepper control before each call of one of the user's leaves, or of a stand-in.
func (l *lowering) pauseBefore(n *node, call label) label {
	if def := n.Node.Def; l.mode == stepped && (def.Facts.StandIn || len(n.Children) == 0 && !def.Builtin) {
		return l.add(op{code: opPause, node: n, next: exits{Success: l.landing(n, call)}})
	}
	return call
}

// start lowers a node, and returns a label that starts it. The ways to resume it
// are left in l.points, for the nearest node above that does not run inline.
func (l *lowering) start(n *node, out exits) label {
	recipe, first := l.recipeOf(n), len(l.points)
	out = l.afterScripts(n, out)
	begin := l.noteWork(n, recipe.lower(l, n, l.finishEvents(n, out)))
	begin = l.pauseBefore(n, begin)
	resumesAtBeginning := n.mayRun && !recipe.inline
	if resumesAtBeginning && !recipe.guards.mayRefuse() {
		// Starting and resuming are one and the same, which spares a test.
		either := l.emit(n, startsOrResumes, 0, begin)
		l.points = append(l.points, point{n.mark(), either})
		return either
	}
	if resumesAtBeginning {
		l.points = append(l.points, point{n.mark(), begin})
	}
	if n.mayRun && (l.mode != quiet || recipe.guards.hasWhile()) {
		resume := l.emit(n, Resume, 0, l.resume(n, first))
		l.points = append(l.points, point{n.mark(), l.whileGuard(n, resume, out)})
	}
	return l.entryGuards(n, l.emit(n, Start, 0, begin), out)
}

// resume takes the points from first on, and returns a label that jumps to the running one.
func (l *lowering) resume(n *node, first int) label {
	points := l.points[first:]
	l.points = l.points[:first]
	if len(points) == 1 {
		return points[0].at
	}
	points = slices.Clone(points)
	for i := range points {
		points[i].at = l.landing(n, points[i].at)
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.mark, b.mark) })
	return l.add(op{code: opJump, node: n, jump: func(m *Instance) label {
		// The running point is the last one at or before the running node.
		running, rest := m.words[n.place], points
		for len(rest) > 1 {
			if half := len(rest) / 2; rest[half].mark <= running {
				rest = rest[half:]
			} else {
				rest = rest[:half]
			}
		}
		return rest[0].at
	}})
}

func (l *lowering) add(o op) label {
	l.ops = append(l.ops, o)
	return label(len(l.ops) - 1)
}

func (l *lowering) end(n *node, status Status) label {
	return l.add(op{code: opEnd, node: n, status: status})
}

// call runs fn and goes on by its result.
func (l *lowering) call(n *node, out exits, fn func(*Instance) Status) label {
	return l.add(op{code: opCall, node: n, next: out, call: fn})
}

// do runs fn and goes on to next.
func (l *lowering) do(n *node, next label, fn func(*Instance)) label {
	return l.call(n, exits{Success: next}, func(m *Instance) Status {
		fn(m)
		return Success
	})
}

// ifRunning tests whether the running node at n's place has one of the given marks.
func (l *lowering) ifRunning(n *node, among marks, yes, no label) label {
	return l.inRange(n, n.place, among, yes, no)
}

func (l *lowering) inRange(n *node, word int32, values marks, yes, no label) label {
	if yes == no {
		return yes
	}
	return l.add(op{code: opWithin, node: n, word: word, values: values, next: exits{Success: yes, Failure: no}})
}

func (l *lowering) set(n *node, word int32, value int64, next label) label {
	return l.add(op{code: opSet, node: n, word: word, values: only(value), next: exits{Success: next}})
}

// emit puts an event on the way to next. It is no instruction: the link makes it part of the ways that lead here.
func (l *lowering) emit(n *node, kind EventKind, status Status, next label) label {
	if l.mode == quiet {
		return next
	}
	rest, target := l.split(next)
	l.links = append(l.links, chainLink{Event{int32(n.Index), kind, status}, rest})
	l.leadsTo = append(l.leadsTo, target)
	return -label(len(l.links) - 1)
}

// split returns the events that a label stands for, and the instruction after them.
func (l *lowering) split(to label) (chain, label) {
	if to >= 0 {
		return 0, to
	}
	return chain(-to), l.leadsTo[-to]
}

// landing makes a label into an instruction's own, for engine code to jump to at n's place.
func (l *lowering) landing(n *node, to label) label {
	if to >= 0 {
		return to
	}
	return l.add(op{code: opPass, node: n, next: exits{Success: to}})
}

func (l *lowering) finishEvents(n *node, out exits) exits {
	out[Success] = l.emit(n, Finish, Success, out[Success])
	out[Failure] = l.emit(n, Finish, Failure, out[Failure])
	if n.maySkip {
		out[Skipped] = l.emit(n, Finish, Skipped, out[Skipped])
	}
	return out
}

// row helps to lower a node that goes through its children in order. Such a node is
// skipped if all its children are, so if they all may be, it has a word that is 1 once one was not.
type row struct {
	*lowering
	node *node
	out  exits
	// lastToRun is the index of the last child that may return Running; 0 if none may.
	lastToRun int
}

// bindRow gives the node that word, if it needs it.
func (b *binder) bindRow(n *node) {
	n.maySkip = !slices.ContainsFunc(n.Children, func(child *node) bool { return !child.maySkip })
	if n.maySkip {
		b.newVariable(n, variable{name: snapshot.ActedField, count: 1}, oneRun)
	}
}

func (l *lowering) rowOf(n *node, out exits) row {
	r := row{lowering: l, node: n, out: out}
	for _, child := range n.Children {
		if child.mayRun {
			r.lastToRun = child.Index
		}
	}
	return r
}

// goOn leads from a child that was not skipped to the next.
func (r row) goOn(next label) label { return r.setActed(1, next) }

// finish ends the node with a status.
func (r row) finish(status Status) label { return r.setActed(0, r.out[status]) }

// afterLastChild ends the node with a status, or skips it if all its children were skipped.
func (r row) afterLastChild(status Status) label {
	if len(r.node.variables) == 0 {
		return r.out[status]
	}
	return r.inRange(r.node, r.node.variables[0].at, only(1), r.finish(status), r.out[Skipped])
}

// afresh forgets what the children did in the last tick, and leads to the first.
func (r row) afresh(first label) label { return r.setActed(0, first) }

func (r row) setActed(value int64, next label) label {
	if len(r.node.variables) == 0 {
		return next
	}
	return r.set(r.node, r.node.variables[0].at, value, next)
}

// haltRunningChild halts whichever child runs, and goes on to next.
func (r row) haltRunningChild(next label) label {
	n := r.node
	if r.lastToRun <= n.Children[0].Index {
		return next // there is never a later child to halt
	}
	return r.call(n, exits{Success: next}, func(m *Instance) Status {
		m.haltBeneath(n.place, n)
		return Success
	})
}

// ifLaterChildRuns tests whether a child that comes after this one is running.
func (r row) ifLaterChildRuns(child *node, yes, no label) label {
	if r.lastToRun <= child.Index {
		return no
	}
	return r.ifRunning(r.node, r.node.marksAfter(child), yes, no)
}
