package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bough/bough/btxml"
)

// Settings are what one party, such as the command line or a scenario, says about
// the tree to load. Every field may be left out.
type Settings struct {
	// Tree is a file, Main the ID of a tree in it, and Lib the folders with the
	// subtrees and node models that it does not include.
	Tree, Main string
	Lib        []string
	// Nodes are the stand-ins for control nodes, as for [WithStandIns].
	Nodes map[string]string
}

// WrittenIn returns settings that were read from a file, with the paths that they mean.
func (s Settings) WrittenIn(file string) Settings {
	if s.Tree != "" {
		s.Tree = beside(file, s.Tree)
	}
	s.Lib = slices.Clone(s.Lib)
	for i, dir := range s.Lib {
		s.Lib[i] = beside(file, dir)
	}
	return s
}

// beside returns the path that a name means in a file, which may come from any system.
func beside(file, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(file), strings.ReplaceAll(name, `\`, "/"))
}

// Over joins two parties' settings. Where both speak s wins, and its folders are searched first.
func (s Settings) Over(weaker Settings) Settings {
	nodes := map[string]string{}
	maps.Copy(nodes, weaker.Nodes)
	maps.Copy(nodes, s.Nodes)
	return Settings{
		Tree:  cmp.Or(s.Tree, weaker.Tree),
		Main:  cmp.Or(s.Main, weaker.Main),
		Lib:   slices.Concat(s.Lib, weaker.Lib),
		Nodes: nodes,
	}
}

// Options returns Main and Lib as btxml takes them.
func (s Settings) Options() []btxml.Option {
	options := []btxml.Option{btxml.Lib(s.Lib...)}
	if s.Main != "" {
		options = append(options, btxml.Main(s.Main))
	}
	return options
}
