package handover

// Fork is a node whose children run side by side.
type Fork struct{ outer *Lane }

// Lane is one child of a [Fork]. The nil Lane is that of a node under no fork.
type Lane struct{ fork *Fork }

// Lanes returns the innermost lane that each node is in, and the fork that each is, if any.
func Lanes(tree Tree) (lanes []*Lane, forks []*Fork) {
	lanes, forks = make([]*Lane, len(tree)), make([]*Fork, len(tree))
	for n := range tree {
		if tree[n].Concurrent {
			forks[n] = &Fork{outer: lanes[n]}
		}
		for child := range tree.children(n) {
			lanes[child] = lanes[n]
			if forks[n] != nil {
				lanes[child] = &Lane{forks[n]}
			}
		}
	}
	return lanes, forks
}

// Ledger counts displaced work: actions that were halted and have not returned, and
// cleanup. An action waits for all of it, but for what is in another lane of a fork
// that has been running ever since. Each question costs a step for each fork above
// the lane, however much work there is. The zero Ledger is empty.
type Ledger struct {
	total  count
	forks  map[*Fork]tally
	lanes  map[*Lane]tally
	serial int64
}

// Claim is one piece of displaced work.
type Claim struct {
	lane   *Lane
	serial int64
	count
}

// count tells work that is under way from cleanup that has yet to begin.
type count struct{ active, owed int }

func (c count) plus(d count) count  { return count{c.active + d.active, c.owed + d.owed} }
func (c count) minus(d count) count { return count{c.active - d.active, c.owed - d.owed} }

// tally counts the claims made in one run of a fork. The first of them has the serial since.
type tally struct {
	since int64
	count
}

// Add enters an action that was halted in a lane.
func (l *Ledger) Add(lane *Lane) Claim { return l.enter(lane, count{active: 1}) }

// Owe enters cleanup that has yet to begin.
func (l *Ledger) Owe(lane *Lane) Claim { return l.enter(lane, count{owed: 1}) }

func (l *Ledger) enter(lane *Lane, one count) Claim {
	l.serial++
	if lane != nil && l.forks == nil {
		l.forks, l.lanes = map[*Fork]tally{}, map[*Lane]tally{}
	}
	for in := lane; in != nil; in = in.fork.outer {
		if _, counted := l.forks[in.fork]; !counted {
			l.forks[in.fork] = tally{since: l.serial}
		}
	}
	claim := Claim{lane, l.serial, one}
	l.adjust(claim, one)
	return claim
}

// Begin notes that cleanup which was owed is now under way.
func (l *Ledger) Begin(claim *Claim) {
	l.adjust(*claim, count{active: 1}.minus(claim.count))
	claim.count = count{active: 1}
}

// Remove takes out work that has ended.
func (l *Ledger) Remove(claim Claim) {
	l.adjust(claim, count{}.minus(claim.count))
	if l.Empty() {
		clear(l.forks)
		clear(l.lanes)
	}
}

func (l *Ledger) adjust(claim Claim, by count) {
	l.total = l.total.plus(by)
	for in := claim.lane; in != nil; in = in.fork.outer {
		if fork, lane, running := l.tallies(in, claim.serial); running {
			l.forks[in.fork] = tally{fork.since, fork.plus(by)}
			l.lanes[in] = tally{fork.since, lane.plus(by)}
		}
	}
}

// tallies returns the counts of a lane and its fork, if the fork has been running since the given serial.
func (l *Ledger) tallies(in *Lane, serial int64) (fork tally, lane count, running bool) {
	fork, counted := l.forks[in.fork]
	if own := l.lanes[in]; own.since == fork.since {
		lane = own.count
	}
	return fork, lane, counted && fork.since <= serial
}

// LaneOf returns the innermost lane that still keeps a claim apart from other work. A
// new claim in that lane would hold up the same actions.
func (l *Ledger) LaneOf(claim Claim) *Lane {
	for in := claim.lane; in != nil; in = in.fork.outer {
		if _, _, running := l.tallies(in, claim.serial); running {
			return in
		}
	}
	return nil
}

// End notes that a fork has finished or was halted. Its lanes keep no work apart any more.
func (l *Ledger) End(fork *Fork) { delete(l.forks, fork) }

// Empty reports whether no work is displaced.
func (l *Ledger) Empty() bool { return l.total == count{} }

// Blocks reports whether an action in a lane has to wait.
func (l *Ledger) Blocks(lane *Lane) bool { return l.inTheWay(lane, l.serial) != count{} }

// Delays reports whether cleanup that is owed has to wait.
func (l *Ledger) Delays(claim Claim) bool { return l.inTheWay(claim.lane, claim.serial).active > 0 }

func (l *Ledger) inTheWay(from *Lane, serial int64) count {
	left := l.total
	for in := from; in != nil; in = in.fork.outer {
		if fork, lane, running := l.tallies(in, serial); running {
			inOtherLanes := fork.minus(lane)
			left = left.minus(inOtherLanes)
		}
	}
	return left
}
