package bough

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Crowd ticks many instances across all cores. Their leaves run at the same time,
// so whatever agents share must be safe for that. The zero Crowd is empty. Use
// it from one goroutine at a time.
type Crowd struct {
	members  []*Instance
	statuses []Status // zero for a member that is stopped
	round    *round
}

// round is one tick of a crowd, which its workers take in batches.
type round struct {
	members  []*Instance
	statuses []Status
	batch    int
	next     atomic.Int64
	working  sync.WaitGroup
	work     func() // made once, so that starting a worker allocates nothing

	mu     sync.Mutex
	faults []CrowdError
}

// CrowdError is the error that stopped one member of a crowd.
type CrowdError struct {
	Member int
	Err    error
}

// Add adds an instance, and returns its index.
func (c *Crowd) Add(m *Instance) int {
	c.members, c.statuses = append(c.members, m), append(c.statuses, Running)
	return len(c.members) - 1
}

// Remove takes a member out without halting it. The last member takes its index.
func (c *Crowd) Remove(i int) *Instance {
	m, last := c.members[i], len(c.members)-1
	c.members[i], c.statuses[i] = c.members[last], c.statuses[last]
	c.members[last] = nil
	c.members, c.statuses = c.members[:last], c.statuses[:last]
	return m
}

// Len returns the number of members.
func (c *Crowd) Len() int { return len(c.members) }

// Member returns the instance at an index.
func (c *Crowd) Member(i int) *Instance { return c.members[i] }

// Status returns a member's last status: Running before its first tick, and zero once an error has stopped it.
func (c *Crowd) Status(i int) Status { return c.statuses[i] }

// Revive lets a member that an error stopped be ticked again.
func (c *Crowd) Revive(i int) { c.statuses[i] = Running }

// Tick ticks every member once, and returns the errors of those that it stopped, from
// the highest index down, so that a loop over them may Remove each. A stopped member's tree is halted, and the others go on. Its cleanup
// still runs, and errors from that come back too.
func (c *Crowd) Tick() []CrowdError {
	if c.round == nil {
		r := new(round)
		r.work = func() {
			defer r.working.Done()
			r.tickBatches()
		}
		c.round = r
	}
	// Batches are large enough to outweigh waking a core, and small enough to even out the load.
	const smallestBatch, batchesPerCore = 64, 16
	r, cores := c.round, runtime.GOMAXPROCS(0)
	r.members, r.statuses, r.faults = c.members, c.statuses, nil
	r.batch = max(len(c.members)/(cores*batchesPerCore), smallestBatch)
	r.next.Store(0)
	for range min(cores, len(c.members)/r.batch) - 1 {
		r.working.Add(1)
		go r.work()
	}
	r.tickBatches()
	r.working.Wait()
	slices.SortFunc(r.faults, func(a, b CrowdError) int { return b.Member - a.Member })
	return r.faults
}

func (r *round) tickBatches() {
	for {
		end := int(r.next.Add(int64(r.batch)))
		if end-r.batch >= len(r.members) {
			return
		}
		for i := end - r.batch; i < min(end, len(r.members)); {
			i = r.tickFrom(i, min(end, len(r.members)))
		}
	}
}

// tickFrom returns the first member that it has not ticked. Tick recovers from
// leaves; this also recovers from a member's listeners.
func (r *round) tickFrom(i, end int) (next int) {
	defer func() {
		if cause := recover(); cause != nil {
			r.stop(i, newPanicError(cause))
			r.members[i].silence()
			_ = r.members[i].Halt() // the panic is the error to report
			next = i + 1
		}
	}()
	for ; i < end; i++ {
		if i%readAhead == 0 && len(r.members) >= largeCrowd && r.members[i].extras != nil {
			warm(r.members[i:min(i+readAhead, end)])
		}
		var err error
		if r.statuses[i] != 0 {
			r.statuses[i], err = r.members[i].Tick()
		} else {
			_, err = r.members[i].Settle()
		}
		if err != nil {
			r.stop(i, err)
		}
	}
	return end
}

// A crowd of this many no longer fits the processor's caches.
const largeCrowd, readAhead = 4096, 16

// warm reads some members' state ahead of their ticks. These reads wait for memory side by
// side, where a tick's wait one after another. The sum only keeps the compiler from dropping them.
//
//go:noinline
func warm(members []*Instance) (sum int64) {
	const wordsInALine, mostWords, mostEntries = 8, 64, 8
	for _, m := range members {
		if m.extras == nil {
			continue
		}
		for i := 0; i < min(len(m.words), mostWords); i += wordsInALine {
			sum += m.words[i]
		}
		sum += m.clock.wakeAt + int64(m.clock.elapsed)
		for _, entry := range m.slots[:min(len(m.slots), mostEntries)] {
			sum += int64(entry.Form)
		}
	}
	return sum
}

func (r *round) stop(member int, err error) {
	r.statuses[member] = 0
	r.mu.Lock()
	defer r.mu.Unlock()
	r.faults = append(r.faults, CrowdError{member, err})
}

// silence drops listeners that cannot be trusted.
func (m *Instance) silence() {
	if m.extras != nil && m.audience != nil {
		m.listeners = nil
	}
}
