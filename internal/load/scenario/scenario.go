// Package scenario joins a scenario with the command line. It is apart from package
// load because bttest, which reads scenarios, imports that.
package scenario

import (
	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/load"
)

// Under returns the scenario, or its variant, that goes with the tree that the
// flags name, else with its own, and the settings of both. The flags win.
func Under(flags load.Settings, s *bttest.Scenario) (*bttest.Scenario, load.Settings) {
	flags.Tree = flags.Over(settings(s)).Tree
	s = s.For(flags.Tree, flags.Main)
	return s, flags.Over(settings(s))
}

func settings(s *bttest.Scenario) load.Settings {
	return load.Settings{Tree: s.Tree, Main: s.Main, Lib: s.Lib, Nodes: s.Nodes}.WrittenIn(s.File)
}
