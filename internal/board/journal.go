package board

import "sync/atomic"

// Journal counts the changes to a list of entries, and remembers where the last few were.
// It spares those who watch the list from looking at entries that nobody wrote.
type Journal struct {
	count  int64      // first, so that it is aligned for atomic access
	recent [256]int32 // a ring of places in the list; unused if the entries are shared
	shared bool
}

// NewJournal makes a journal, of entries that are shared or of one goroutine's own.
func NewJournal(shared bool) *Journal { return &Journal{shared: shared} }

// listing is an entry's place in the list that a journal is about.
type listing struct {
	journal *Journal
	place   int32
}

// Follow makes the journal note an entry's changes from now on, and counts as one. Call it
// again if the entry moves to another place.
func (j *Journal) Follow(e *Entry, place int) {
	e.lock()
	defer e.unlock()
	e.listing = &listing{j, int32(place)}
	e.changed()
}

// changed tells the entry's journal, if it has one.
func (e *Entry) changed() {
	if e.listing != nil {
		e.listing.journal.note(e.listing.place)
	}
}

func (j *Journal) note(place int32) {
	if j.shared {
		atomic.AddInt64(&j.count, 1)
		return
	}
	j.recent[uint8(j.count)] = place
	j.count++
}

// Count returns how many changes there have been. They are numbered from 0.
func (j *Journal) Count() int64 { return atomic.LoadInt64(&j.count) }

// Remembers reports whether Place knows of a change and all since.
func (j *Journal) Remembers(change int64) bool {
	return !j.shared && j.count-change <= int64(len(j.recent))
}

// Place returns the place of the entry that a change was to.
func (j *Journal) Place(change int64) int { return int(j.recent[uint8(change)]) }
