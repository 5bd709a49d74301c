package load

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/load/rosbind"
)

// ProjectFile is the name of a project's file.
const ProjectFile = "bough.yaml"

// Project is what a project's file says. Its paths are ready to be opened.
type Project struct {
	File string
	// Settings has no Tree and no Main.
	Settings
	// PassThrough lists the IDs of the unknown control nodes that tests may pass through.
	PassThrough []string

	// Trees and Tests are the files and folders to check and to test, less those under
	// Exclude. Each is nil if the file does not name it.
	Trees, Tests, Exclude []string

	Complete, Portable, Strict bool
	// Inputs are all the entries that the program sets; nil if they are not known.
	Inputs []string
	// Coverage is the percentage of the nodes that the tests must run.
	Coverage float64
	// MayLackTests is set by a coverage of 0.
	MayLackTests bool

	// World holds for every proof.
	World  []Flag
	Proofs []Proof

	// ROS2 is nil if the file does not have that key.
	ROS2 *rosbind.Bindings
}

// Proof is one item under "verify".
type Proof struct {
	Pos  bough.Pos
	Tree string
	// Flags are its other keys.
	Flags []Flag
}

// Flag is a key that stands for a flag of the verify command, with one value as that flag takes it.
type Flag struct {
	Pos         bough.Pos
	Name, Value string
}

// Dir returns the project's folder.
func (p *Project) Dir() string { return filepath.Dir(p.File) }

// TreePaths returns the files and folders that hold the project's trees.
func (p *Project) TreePaths() []string {
	if p.Trees == nil {
		return []string{p.Dir()}
	}
	return p.Trees
}

// FindProject reads the project file in a folder or the nearest above it. It returns nil if there is none.
func FindProject(dir string) (*Project, error) {
	file := ProjectFileAbove(dir)
	if file == "" {
		return nil, nil
	}
	return ReadProject(file)
}

// ProjectFileAbove returns the path of the project file in a folder or the nearest above it, or "".
func ProjectFileAbove(dir string) string {
	var below os.FileInfo
	for {
		here, err := os.Stat(dir)
		if err != nil || os.SameFile(here, below) {
			return ""
		}
		file := filepath.Join(dir, ProjectFile)
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			return file
		}
		dir, below = filepath.Join(dir, ".."), here
	}
}

// WithProject returns the settings over those of the project that their tree lies in, if
// it lies in one. The project's stand-ins wait for [Settings.For].
func (s Settings) WithProject() (Settings, error) {
	if s.Project != nil || s.Tree == "" {
		return s, nil
	}
	project, err := FindProject(filepath.Dir(s.Tree))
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

// Excludes reports whether a path is, or lies under, one that the project leaves out.
func (p *Project) Excludes(path string) bool {
	return slices.ContainsFunc(p.Exclude, func(excluded string) bool { return isUnder(path, excluded) })
}

// isUnder reports whether a path is a folder, or lies beneath it.
func isUnder(path, dir string) bool {
	path, _ = filepath.Abs(path) // it fails only with no working directory, where nothing was found
	dir, _ = filepath.Abs(dir)
	rest, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rest)
}
