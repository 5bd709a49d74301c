package explore

import (
	"cmp"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
)

const needsDomain = "entry %q needs a domain, such as --domain %[1]s=0,1: "

// lacksDomain refuses an entry whose values matter, if nothing tells them.
func (m *machine) lacksDomain(u *use) bough.Errors {
	_, ranged := m.Domains[u.name]
	_, given := m.Blackboard[u.name]
	switch {
	case ranged:
	case u.output != nil:
		return bough.Errors{errorAt(cmp.Or(u.reader, u.output), needsDomain+"%s writes it", u.name, u.output.Label())}
	case u.undeclared != nil:
		return bough.Errors{errorAt(cmp.Or(u.reader, u.undeclared), needsDomain+"%s may write it, since no model declares its ports; if nothing but scripts writes it, give --domain %[1]s=", u.name, u.undeclared.Label())}
	case u.read && u.subtree == nil && !u.created && !given:
		return bough.Errors{errorAt(u.reader, needsDomain+"the tree does not create it, so the host must; if the host writes it just once, give --set %[1]s=VALUE", u.name)}
	}
	return nil
}

// checkOverwrites withholds a proof that two trees are alike if the engine writes an entry
// that leaves write and read too: one tree may overwrite a value that the other passes on.
func (m *machine) checkOverwrites() error {
	written := map[string]bool{}
	for _, s := range m.sides {
		for _, use := range s.uses.list {
			written[use.name] = written[use.name] || use.written
		}
	}
	var faults bough.Errors
	for _, s := range m.sides {
		for _, use := range s.uses.list {
			if lack := m.lacksDomain(use); written[use.name] && use.passed && lack != nil {
				faults, written[use.name] = append(faults, lack...), false
			}
		}
	}
	return fault.ByLine(faults)
}
