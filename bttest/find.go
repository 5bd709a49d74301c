package bttest

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bough/bough/internal/load"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

// ErrNoScenario is from [Find], for a folder that holds none.
var ErrNoScenario = errors.New("the folder holds no scenario")

// Find lists the given files, and the scenarios in the given folders and beneath
// them, each once. A folder with no scenario is an error.
//
// In a folder it takes each YAML or JSON file that has the key tree, leaves or
// expect, or is broken and seems to have one. It passes over hidden folders, and what
// the folder's project excludes.
func Find(paths ...string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := findAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			if !seen[filepath.Clean(file)] {
				seen[filepath.Clean(file)] = true
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func findAt(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil {
		return nil, fault.OfFile(path, err)
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	excluded := excludedUnder(path)
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(path, name)
		switch {
		case err != nil:
			return fault.OfFile(file, err)
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || excluded.Cover(file)):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case isScenario(file):
			files = append(files, file)
		}
		return nil
	})
	if len(files) == 0 {
		return nil, cmp.Or(err, error(fault.OfFile(path, ErrNoScenario)))
	}
	return files, err
}

// excludedUnder returns what a folder's project leaves out, unless that is the very folder that was asked for.
func excludedUnder(dir string) load.Paths {
	project, _ := load.FindProject(dir) // loading a tree reports a broken one
	if project == nil || project.Exclude.Cover(dir) {
		return nil
	}
	return project.Exclude
}

// scenarioKey tells a broken scenario from a repository's other files, such as templates.
var scenarioKey = regexp.MustCompile(`(?m)(^|[{,])\s*["']?(tree|leaves|expect)["']?\s*:`)

func isScenario(file string) bool {
	kind := strings.ToLower(filepath.Ext(file))
	if filepath.Base(file) == load.ProjectFile || kind != ".yaml" && kind != ".yml" && kind != ".json" {
		return false
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return false
	}
	data, err := yamldoc.ReadFile(file)
	if err != nil {
		return kind != ".json"
	}
	top, err := yamldoc.Parse(file, data)
	if err != nil {
		return scenarioKey.Match(yamldoc.Plain(data))
	}
	return slices.ContainsFunc([]string{"tree", "leaves", "expect"}, func(key string) bool { return indexOf(top, key) >= 0 })
}

// indexOf returns where a key is in a mapping's Content, with its value after it, or -1.
func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}
