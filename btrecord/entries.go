package btrecord

import (
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// source is where the values of one of an encoder's entries come from.
type source struct {
	index int // the watcher's number for it
	valueEncoder
}

// entryPlaces finds an encoder's entries. The watcher's number is the quick way, and changes
// when an entry is made anew: after it was freed, or its tree was swapped for itself.
type entryPlaces struct {
	byIndex map[int]int
	byID    map[entryID]int
}

func idOf(change *bough.Change) entryID {
	switch {
	case change.Global:
		return entryID{change.Name, globalOwner}
	case change.SubTree != nil:
		return entryID{change.Name, firstNodeOwner + change.SubTree.Index}
	}
	return entryID{change.Name, rootOwner}
}

// changes returns what has changed since the last frame, but for subtrees that were swapped out.
func (e *encoder) changes() []bough.Change {
	changes := e.watcher.Changes()
	if !e.swapped {
		return changes
	}
	e.swapped = false
	nodes := e.program.Nodes()
	return slices.DeleteFunc(changes, func(c bough.Change) bool {
		return c.SubTree != nil && (c.SubTree.Index >= len(nodes) || nodes[c.SubTree.Index] != c.SubTree)
	})
}

func (e *encoder) appendChanges(data []byte, changes []bough.Change) []byte {
	data = appendNumber(data, len(changes))
	for i := range changes {
		change, count := &changes[i], len(e.entries)
		place, known := e.places.byIndex[change.Index]
		if !known {
			place = e.meet(change)
		}
		entry := &e.entries[place]
		data = appendNumber(data, place)
		if place == count {
			data = appendEntryID(data, entry.entryID)
		}
		entry.value = e.sources[place].append(entry.value[:0], board.Unbox(change))
		data = append(data, entry.value...)
	}
	return data
}

// meet returns the place of an entry whose number is new.
func (e *encoder) meet(change *bough.Change) int {
	id := idOf(change)
	place, known := e.places.byID[id]
	if !known {
		return e.addEntry(entry{entryID: id}, source{index: change.Index})
	}
	delete(e.places.byIndex, e.sources[place].index)
	e.sources[place].index = change.Index
	e.places.byIndex[change.Index] = place
	return place
}

func (e *encoder) addEntry(added entry, from source) (place int) {
	place = len(e.entries)
	e.entries, e.sources = append(e.entries, added), append(e.sources, from)
	e.places.byIndex[from.index], e.places.byID[added.entryID] = place, place
	return place
}

// forgetUnset drops the unset entries before a keyframe, if they are the greater part.
// Names that come and go would else make every keyframe longer than the last.
func (e *encoder) forgetUnset() {
	const allowance = 64
	var unset int
	for _, entry := range e.entries {
		if entry.isUnset() {
			unset++
		}
	}
	if unset > allowance && unset > len(e.entries)/2 {
		e.forget(entry.isUnset)
	}
}

func (e entry) isUnset() bool { return e.value[0] == tagUnset }

// forget drops some entries. The others move, so a keyframe must follow.
func (e *encoder) forget(drop func(entry) bool) {
	entries, sources := e.entries, e.sources
	e.entries, e.sources = nil, nil
	e.places = entryPlaces{map[int]int{}, map[entryID]int{}}
	for i, old := range entries {
		if !drop(old) {
			e.addEntry(old, sources[i])
		}
	}
}
