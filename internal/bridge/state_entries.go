package bridge

import (
	"maps"
	"reflect"

	"github.com/bough/bough"
)

// A resumed run believes its sensors: what the program declares wins over what it
// declared or set before, and loses to what the tree wrote. So the state file tracks
// who last wrote each entry of the root blackboard.

// declare gives the declared values to the entries that the tree did not write last.
func (f *stateFile) declare(m *bough.Instance, declared values) error {
	f.byTree = maps.Clone(f.written)
	if f.version == 1 { // which does not say who wrote what, so all that it holds stands
		for name := range m.Blackboard().All() {
			f.byTree[name] = true
		}
		f.version = savedVersion // so that a reload does not claim them again
	}
	f.writes = m.Internals().Writes() // restoring is nobody's write
	if err := f.store(m, f.sets); err != nil {
		return err
	}
	news := values{}
	for name, value := range declared {
		// The same value again would be an update to nodes such as WaitValueUpdate.
		if old, _ := m.Blackboard().Get(name); !f.byTree[name] && !reflect.DeepEqual(old, value) {
			news[name] = value
		}
	}
	return f.store(m, news)
}

// store writes entries for the program.
func (f *stateFile) store(m *bough.Instance, entries values) error {
	if f == nil || len(entries) == 0 {
		return store(m, entries)
	}
	f.noteTreeWrites(m)
	err := store(m, entries)
	f.writes = m.Internals().Writes()
	for name := range entries {
		delete(f.byTree, name)
	}
	return err
}

// noteSets keeps what the program has set between ticks, for the steps of the next one to be saved with.
func (f *stateFile) noteSets(entries values) {
	if f != nil {
		maps.Copy(f.sets, entries)
	}
}

// saveSets is for what the program sets after the last tick.
func (f *stateFile) saveSets(entries values) error {
	if f == nil || len(entries) == 0 {
		return nil
	}
	maps.Copy(f.sets, entries)
	return f.write()
}

// noteTreeWrites takes whatever was written or unset since the last look for the tree's doing.
func (f *stateFile) noteTreeWrites(m *bough.Instance) {
	before := f.writes
	f.writes = m.Internals().Writes()
	for name, count := range f.writes {
		if count != before[name] {
			f.byTree[name] = true
		}
	}
	for name := range before {
		if _, isSet := f.writes[name]; isSet {
			continue
		}
		if f.declared[name] != nil {
			f.byTree[name] = true
		} else {
			delete(f.byTree, name) // or the names of entries that come and go would pile up
		}
	}
}

func store(m *bough.Instance, entries values) error {
	for name, value := range entries {
		if err := m.Blackboard().Set(name, value); err != nil {
			return faultf("set %v", err)
		}
	}
	return nil
}
