package load

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/analysis"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/release"
)

// Survey is what a folder's files say of the project that they could be.
type Survey struct {
	// Project has its File, Exclude, Lib, Nav2 and PassThrough, and a Proof with no
	// property for each main tree.
	Project
	// Files counts those that hold a tree.
	Files int
	// InDoubt says that some tree depends on a release of Nav2 that nothing names.
	InDoubt bool
	// HasPalette says that some file declares nodes.
	HasPalette bool
}

// SurveyFolder looks through a folder that has no project file. The settings give Lib and Nav2.
func SurveyFolder(dir string, settings Settings) (*Survey, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, fault.OfFile(dir, err)
	}
	if _, err := settings.ReadLib(); err != nil {
		return nil, err
	}
	s := &Survey{Project: Project{File: filepath.Join(dir, ProjectFile), Settings: settings, Exclude: PathsOf(ignoredFolders(dir)...)}}
	docs, _ := s.Documents(Settings{}) // checking reports the files that are broken
	s.Lib = append(s.Lib, s.libsFor(docs)...)
	docs, _ = s.Documents(Settings{})
	for _, doc := range docs {
		s.add(doc)
	}
	if s.Files == 0 {
		return nil, fault.OfFile(dir, errors.New("the folder holds no tree"))
	}
	slices.Sort(s.PassThrough)
	s.PassThrough = slices.Compact(s.PassThrough)
	return s, nil
}

// ignoredFolders lists those that ROS's build tools pass over, as colcon marks its build, install and log.
func ignoredFolders(dir string) (ignored []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || path == dir {
			return nil
		}
		if strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		for _, marker := range []string{"COLCON_IGNORE", "AMENT_IGNORE", "CATKIN_IGNORE"} {
			if _, err := os.Stat(filepath.Join(path, marker)); err == nil {
				ignored = append(ignored, path)
				return fs.SkipDir
			}
		}
		return nil
	})
	return ignored
}

// libsFor returns the fewest folders with the palettes, and with the trees that files call and do not include.
func (s *Survey) libsFor(docs []Document) (libs []string) {
	wanted := map[string]bool{}
	for _, doc := range docs {
		roots, _ := doc.ResolveAll(doc.Trees, Registry())
		for _, n := range analysis.Nodes(roots...) {
			if n.Kind == bough.KindSubTree && len(n.Children) == 0 {
				wanted[n.ID] = true
			}
		}
	}
	for _, doc := range docs {
		own := doc.OwnTrees()
		isPalette := len(own) == 0 && slices.ContainsFunc(doc.Models, func(m *btxml.Model) bool { return !m.Included })
		if isPalette || slices.ContainsFunc(own, func(t *btxml.Tree) bool { return wanted[t.ID] }) {
			libs = append(libs, s.libWith(doc.File))
		}
	}
	all := PathsOf(libs...)
	return slices.DeleteFunc(slices.Sorted(maps.Values(all)), func(lib string) bool { return all.Cover(filepath.Join(lib, "..")) })
}

// libWith returns a file's folder, or the file itself if the folder would bring in what is excluded.
func (s *Survey) libWith(file string) string {
	dir := filepath.Dir(file)
	for excluded := range s.Exclude {
		if isUnder(excluded, dir) {
			return file
		}
	}
	return dir
}

func (s *Survey) add(doc Document) {
	s.HasPalette = s.HasPalette || len(doc.Models) > 0
	own := doc.OwnTrees()
	if len(own) == 0 {
		return
	}
	s.Files++
	for _, tree := range own {
		root, err := doc.Resolve(tree, Registry())
		s.InDoubt = s.InDoubt || len(release.Doubts(root)) > 0
		if err == nil { // else its placeholders would be taken for nodes of the user's
			s.PassThrough = append(s.PassThrough, UnknownControls(root)...)
		}
	}
	mains, _ := doc.Mains()
	for _, tree := range mains {
		proof := Proof{Tree: doc.File}
		if len(mains) > 1 {
			proof.Flags = []Flag{{Name: "main", Value: tree.ID}}
		}
		if !tree.Included {
			s.Proofs = append(s.Proofs, proof)
		}
	}
}
