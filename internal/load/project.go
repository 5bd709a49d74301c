package load

import (
	"os"
	"path/filepath"

	"github.com/bough/bough"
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
	Trees, Tests []string
	Exclude      Paths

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
