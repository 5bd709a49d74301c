package explore

import (
	"iter"
	"maps"

	"github.com/bough/bough/internal/load/release"
	"github.com/bough/bough/nav2"
)

// reading is one way to take what a tree leaves open.
type reading struct {
	release nav2.Release // zero if no node depends on it
	// handover is false for a scenario's leaves, which hold nothing and never wait. It
	// is true for real actions, of any kind.
	handover bool
	// jobs lets actions work outside the tick, and take time to stop. In most trees
	// that makes no new runs, since an action that waits looks like one that runs.
	jobs bool
	// sequential holds the IDs of the unknown control nodes whose children wait for each other's halted work.
	sequential map[string]bool

	// pinned holds the IDs of the actions that keep one kind for a whole run. The others
	// may have another each time that it matters, which allows more runs and makes fewer states.
	pinned map[string]bool
	// remembered holds the names or IDs of the actions whose attempts are kept, and rounds
	// adds all those under a node that goes back: see [side.markAttempts].
	remembered map[string]bool
	rounds     bool

	coarse coarseness
	// inherited are the domains that were derived before black boxes hid who writes the entries.
	inherited map[string][]any
}

// releases returns one release of Nav2 for each way in which the trees may run, the newest first.
func (in *inquiry) releases() []nav2.Release {
	for _, root := range in.Roots {
		if len(release.Doubts(root)) > 0 {
			return []nav2.Release{nav2.Lyrical, nav2.Jazzy}
		}
	}
	return []nav2.Release{0}
}

// readings puts a scenario's leaves first, since their runs are the easiest to follow.
func (m *machine) readings(releases []nav2.Release) (readings []reading) {
	for _, release := range releases {
		readings = append(readings, reading{release: release})
	}
	kindsMatter, waitsMatter := m.whatMatters()
	for _, release := range releases {
		if kindsMatter {
			readings = append(readings, reading{release: release, handover: true, jobs: waitsMatter, remembered: m.repeatedActions()})
		}
	}
	return readings
}

// shapings yields a reading with each choice of which unknown control nodes are sequential, the first being none.
// Only jobs can tell.
func (m *machine) shapings(r reading) iter.Seq[reading] {
	var ids []string
	if r.jobs {
		ids = m.unknownControls(2)
	}
	return func(yield func(reading) bool) {
		var shapes odometer
		for more := true; more; more = shapes.next() {
			r.sequential = map[string]bool{}
			for _, id := range ids {
				if shapes.choose(2) == 1 {
					r.sequential[id] = true
				}
			}
			if !yield(r) {
				return
			}
		}
	}
}

// closerReading returns one that allows fewer runs, or tells more apart, if a search has shown the need.
func (m *machine) closerReading(o *Outcome) (closer reading, needed bool) {
	closer = m.reading
	switch {
	case m.needsJobs || m.needsRounds:
		closer.jobs, closer.rounds = m.needsJobs, true
		return closer, true
	case o.Limit != Unconfirmed:
		return closer, false
	}
	closer.jobs = true
	closer.remembered = with(m.remembered, o.doubted)
	if len(closer.remembered) > len(m.remembered) {
		return closer, true
	}
	closer.pinned = with(m.pinned, o.doubted)
	if len(closer.pinned) == len(m.pinned) {
		closer.pinned = with(m.pinned, m.kinds.ids)
	}
	return closer, len(closer.pinned) > len(m.pinned)
}

func with(set map[string]bool, more []string) map[string]bool {
	both := map[string]bool{}
	maps.Copy(both, set)
	for _, name := range more {
		both[name] = true
	}
	return both
}
