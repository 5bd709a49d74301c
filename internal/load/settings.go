package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/nav2"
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
	Nav2  nav2.Release
	// Enums are the names for numbers that the user's program registers.
	Enums map[string]int
	// Project is the one whose settings have been joined, or nil.
	Project *Project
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
	return Settings{
		Tree:    cmp.Or(s.Tree, weaker.Tree),
		Main:    cmp.Or(s.Main, weaker.Main),
		Lib:     slices.Concat(s.Lib, weaker.Lib),
		Nodes:   over(s.Nodes, weaker.Nodes),
		Nav2:    cmp.Or(s.Nav2, weaker.Nav2),
		Enums:   over(s.Enums, weaker.Enums),
		Project: cmp.Or(s.Project, weaker.Project),
	}
}

func over[V any](stronger, weaker map[string]V) map[string]V {
	if len(weaker) == 0 {
		return stronger
	}
	joined := maps.Clone(weaker)
	maps.Copy(joined, stronger)
	return joined
}

// Enums returns names for numbers as the compiler takes them.
func Enums(values map[string]int) (options []bough.CompileOption) {
	for name, value := range values {
		options = append(options, bough.Enum(name, value))
	}
	return options
}

// Options returns Main, Lib, Nav2 and the project's own models as btxml takes them.
func (s Settings) Options() []btxml.Option {
	options := []btxml.Option{btxml.Lib(s.Lib...), s.boundModels()}
	if s.Main != "" {
		options = append(options, btxml.Main(s.Main))
	}
	if s.Nav2 != 0 {
		options = append(options, btxml.Nav2(s.Nav2))
	}
	return options
}
