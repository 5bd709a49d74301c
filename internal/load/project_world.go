package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/script"
)

func (f Flag) form() flagForm {
	for _, k := range slices.Concat(worldKeys, proofKeys) {
		if k.flag == f.Name {
			return k.form
		}
	}
	return expression // each use stands alone
}

// subject returns the entry or the node that a flag is about, or "".
func (f Flag) subject() string {
	if form := f.form(); form == single || form == expression {
		return ""
	}
	name, _, _ := strings.Cut(f.Value, "=")
	return strings.TrimSpace(name)
}

// Unless returns the flags, less those about which a stronger one speaks.
func Unless(flags, stronger []Flag) []Flag {
	type topic struct{ flag, subject string }
	settled := map[topic]bool{}
	for _, f := range stronger {
		settled[topic{f.Name, f.subject()}] = f.form() != expression
	}
	return slices.DeleteFunc(slices.Clone(flags), func(f Flag) bool { return settled[topic{f.Name, f.subject()}] })
}

// QuotedIn returns how much of the flag's value a message repeats: all, its subject, or 0.
func (f Flag) QuotedIn(message string) int {
	for _, text := range []string{strconv.Quote(f.Value), " " + f.Value + ":", strconv.Quote(f.subject())} {
		if len(text) > len(`""`) && strings.Contains(message, text) {
			return len(text)
		}
	}
	return 0
}

// NamesIn returns the names and IDs of the trees' nodes, and the names of their entries.
func NamesIn(roots []*bough.Node) map[string]bool {
	named := map[string]bool{}
	addEntry := func(key string) { named[strings.TrimPrefix(key, "@")] = true }
	for _, n := range analysis.Nodes(roots...) {
		named[n.ID], named[n.Label()] = true, true
		for _, use := range analysis.Entries(n) {
			if use.Access != analysis.Mentions {
				addEntry(use.Key)
			}
		}
		for _, attr := range n.Attrs { // a call's too
			if key, ok := board.ParseKey(attr.Name, attr.Value); ok {
				addEntry(key)
			}
		}
	}
	return named
}

// WorldFor returns the project's World, less the flags about entries and nodes that
// neither the trees nor the expressions among the other flags name.
func (p *Project) WorldFor(roots []*bough.Node, others []Flag) []Flag {
	named := NamesIn(roots)
	named[""] = true
	for _, flag := range others {
		if flag.form() == expression {
			uses, _ := script.Inspect(flag.Value)
			for _, key := range slices.Concat(uses.Reads, uses.Tested) {
				named[strings.TrimPrefix(key, "@")] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.World), func(f Flag) bool { return !named[strings.TrimPrefix(f.subject(), "@")] })
}

// CheckWorld reports the keys of the World that are about nothing in the project.
func (p *Project) CheckWorld(settings Settings) error {
	if len(p.World) == 0 {
		return nil
	}
	roots, _ := p.Roots(settings) // checking reports the files that are broken
	var properties []Flag
	for _, proof := range p.Proofs {
		properties = append(properties, proof.Flags...)
		if file, err := (Loader{Settings: Settings{Tree: proof.Tree}.Over(settings)}).Load(); err == nil {
			roots = append(roots, file.Root)
		}
	}
	used := map[Flag]bool{}
	for _, flag := range p.WorldFor(roots, properties) {
		used[flag] = true
	}
	var faults bough.Errors
	for _, flag := range p.World {
		if !used[flag] {
			faults = append(faults, &bough.Error{Pos: flag.Pos, Err: fmt.Errorf("no tree of the project names %q", flag.subject())})
		}
	}
	return fault.ByLine(faults)
}

// IsProperty reports whether the flag gives something to prove.
func (f Flag) IsProperty() bool { return f.Name == "always" || f.Name == "never" }
