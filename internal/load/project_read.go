package load

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"github.com/bough/bough/internal/load/rosbind"
	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

// ReadProject reads a project's file. The error lists all that is wrong with it.
func ReadProject(file string) (*Project, error) {
	data, err := yamldoc.ReadFile(file)
	if err != nil {
		return nil, err
	}
	top, err := yamldoc.Parse(file, data)
	if err != nil {
		return nil, err
	}
	r := projectReader{yamldoc.Reader{File: file}, strings.Split(string(yamldoc.Plain(data)), "\n")}
	project := r.project(top)
	if len(r.Faults) > 0 {
		return nil, fault.ByLine(r.Faults)
	}
	return project, nil
}

type projectReader struct {
	yamldoc.Reader
	lines []string
}

type fields = map[string]func(*yaml.Node)

func (r *projectReader) project(top *yaml.Node) *Project {
	p := &Project{File: r.File}
	keys := fields{
		"lib":          func(n *yaml.Node) { p.Lib = r.paths(n, "lib", r.path) },
		"nav2":         func(n *yaml.Node) { p.Nav2 = ReadRelease(&r.Reader, n) },
		"enums":        func(n *yaml.Node) { p.Enums = ReadEnums(&r.Reader, n) },
		"nodes":        func(n *yaml.Node) { p.Nodes = r.standIns(n) },
		"pass_through": func(n *yaml.Node) { p.PassThrough = r.Texts(n, "a node's ID") },
		"trees":        func(n *yaml.Node) { p.Trees = r.paths(n, "trees", r.ownPath) },
		"tests":        func(n *yaml.Node) { p.Tests = r.paths(n, "tests", r.path) },
		"exclude":      func(n *yaml.Node) { p.Exclude = PathsOf(r.paths(n, "exclude", r.excludedPath)...) },
		"complete":     func(n *yaml.Node) { p.Complete = r.YesOrNo(n, "complete") },
		"portable":     func(n *yaml.Node) { p.Portable = r.YesOrNo(n, "portable") },
		"strict":       func(n *yaml.Node) { p.Strict = r.YesOrNo(n, "strict") },
		"inputs":       func(n *yaml.Node) { p.Inputs = append([]string{}, r.Texts(n, "an entry's name")...) },
		"coverage": func(n *yaml.Node) {
			p.Coverage = r.percentage(n)
			p.MayLackTests = p.Coverage == 0
		},
		"ros2":   func(n *yaml.Node) { p.ROS2 = rosbind.Read(&r.Reader, n) },
		"verify": func(n *yaml.Node) { p.Proofs = r.proofs(n) },
	}
	r.addFlags(keys, worldKeys, &p.World)
	r.Fields(top, "the project file", keys)
	if p.Inputs != nil {
		p.Inputs = append(p.Inputs, p.topicEntries()...)
	}
	return p
}

func (r *projectReader) paths(n *yaml.Node, key string, read func(*yaml.Node, string) string) (paths []string) {
	for _, item := range yamldoc.Items(n) {
		paths = append(paths, read(item, key))
	}
	return paths
}

func (r *projectReader) path(n *yaml.Node, key string) string {
	before := len(r.Faults)
	name := r.Text(n, key)
	path := beside(r.File, name)
	_, err := os.Stat(path)
	switch {
	case len(r.Faults) > before:
	case name == "":
		r.Fail(n, `%s is empty; write "." for the project's folder`, key)
	case err != nil:
		r.Fail(n, "%s: %s: %w", key, name, errors.Unwrap(err))
	}
	return path
}

// ownPath refuses trees from which the project file would not be found, so that its settings would not hold.
func (r *projectReader) ownPath(n *yaml.Node, key string) string {
	path := r.path(n, key)
	if !isUnder(path, filepath.Dir(r.File)) {
		r.Fail(n, "%s: %s lies outside the project; move %s to a folder above it", key, n.Value, ProjectFile)
	}
	return path
}

// excludedPath need not exist, since a fresh checkout has no build folder.
func (r *projectReader) excludedPath(n *yaml.Node, key string) string {
	before := len(r.Faults)
	name := r.Text(n, key)
	path := beside(r.File, name)
	switch {
	case len(r.Faults) > before:
	case strings.Contains(name, "*"):
		r.Fail(n, "%s takes folders and files, not a pattern such as %q", key, name)
	case isUnder(r.File, path):
		r.Fail(n, "%s: %q would leave out the whole project", key, name)
	}
	return path
}

func (r *projectReader) standIns(n *yaml.Node) map[string]string {
	nodes := map[string]string{}
	r.Pairs(n, "nodes", func(key, value *yaml.Node) { nodes[key.Value] = ReadStandIn(&r.Reader, value) })
	return nodes
}

func (r *projectReader) percentage(n *yaml.Node) float64 {
	percent, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(n.Value, "%")), 64)
	switch {
	case err != nil || !(0 <= percent && percent <= 100):
		r.Fail(n, "coverage must be a percentage from 0 to 100, not %s", yamldoc.Describe(n))
	case 0 < percent && percent < 1 && !strings.HasSuffix(n.Value, "%"):
		r.Fail(n, "coverage is a percentage: write %.4g, or %s%% if so little is meant", 100*percent, n.Value)
	}
	return percent
}

func (r *projectReader) pos(n *yaml.Node) bough.Pos { return bough.Pos{File: r.File, Line: n.Line} }
