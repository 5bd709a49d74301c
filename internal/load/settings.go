package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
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
	// Cache may be nil.
	Cache *Cache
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
		Cache:   cmp.Or(s.Cache, weaker.Cache),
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
	options := append(s.Cache.Options(), btxml.Lib(s.Lib...), s.boundModels())
	if s.Main != "" {
		options = append(options, btxml.Main(s.Main))
	}
	if s.Nav2 != 0 {
		options = append(options, btxml.Nav2(s.Nav2))
	}
	return options
}

// WithProject returns the settings over those of the project that their tree lies in, if
// it lies in one. The project's stand-ins wait for [Settings.For].
func (s Settings) WithProject() (Settings, error) {
	if s.Project != nil || s.Tree == "" {
		return s, nil
	}
	project, err := s.Cache.FindProject(filepath.Dir(s.Tree))
	if project == nil {
		return s, err
	}
	return s.In(project), nil
}

// In is [Settings.WithProject] for a project that has been read.
func (s Settings) In(project *Project) Settings {
	shared := project.Settings
	shared.Nodes, shared.Project = nil, project
	return s.Over(shared)
}

// For returns the settings with those of the project's stand-ins that a tree has a use for.
// A program's own code for a node wins over them.
func (s Settings) For(root *bough.Node) Settings {
	if s.Project == nil || len(s.Project.Nodes) == 0 {
		return s
	}
	used := map[string]string{}
	for _, n := range analysis.Nodes(root) {
		isOwn := n.Def != nil && n.Def != Registry().Lookup(n.ID)
		if with := s.Project.Nodes[n.ID]; with != "" && IsControl(n) && !isOwn {
			used[n.ID] = with
		}
	}
	s.Nodes = over(s.Nodes, used)
	return s
}

// Passing returns the IDs of a tree's unknown control nodes that its project lets tests pass through.
func (s Settings) Passing(root *bough.Node) (ids []string) {
	if s.Project == nil {
		return nil
	}
	return slices.DeleteFunc(UnknownControls(root), func(id string) bool {
		return s.Nodes[id] != "" || !slices.Contains(s.Project.PassThrough, id)
	})
}

// ReadLib returns a document that has nothing but the lib folders.
func (s Settings) ReadLib() (*btxml.Document, error) {
	return btxml.ReadText("", "<root/>", append(s.Cache.Options(), btxml.Lib(s.Lib...))...)
}
