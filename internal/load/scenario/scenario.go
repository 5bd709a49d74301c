// Package scenario joins a scenario with the command line. It is apart from package
// load because bttest, which reads scenarios, imports that.
package scenario

import (
	"cmp"
	"os"

	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
)

// Under returns the scenario, or its variant, that goes with the tree that the
// flags name, else with its own, and the settings of both. The flags win.
func Under(flags load.Settings, s *bttest.Scenario) (*bttest.Scenario, load.Settings) {
	flags.Tree = flags.Over(settings(s)).Tree
	s = variantFor(s, flags)
	return s, flags.Over(settings(s))
}

// Loaded returns a copy of a scenario with the stand-ins and enums that its tree was loaded with.
func Loaded(s *bttest.Scenario, settings load.Settings) *bttest.Scenario {
	joined := *s
	joined.Nodes, joined.Enums = settings.Nodes, settings.Enums
	return &joined
}

// variantFor returns the scenario or the variant of it that was written for a tree: the
// one with that file and main tree, else the first with that file, else the scenario.
func variantFor(s *bttest.Scenario, tree load.Settings) *bttest.Scenario {
	given, _ := os.Stat(tree.Tree) // a file that is missing is the same as none
	var first *bttest.Scenario
	for v := s; v != nil; v = v.Variant {
		own, _ := os.Stat(settings(v).Tree)
		if !os.SameFile(given, own) {
			continue
		}
		if v.Main != "" && v.Main == tree.Main {
			return v
		}
		first = cmp.Or(first, v)
	}
	return cmp.Or(first, s)
}

func settings(s *bttest.Scenario) load.Settings {
	return load.Settings{Tree: s.Tree, Main: s.Main, Lib: s.Lib, Nodes: s.Nodes, Nav2: s.Nav2, Enums: s.Enums}.WrittenIn(s.File)
}
