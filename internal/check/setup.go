package check

import (
	"cmp"
	"path/filepath"

	"github.com/bough/bough/btxml"
	"github.com/bough/bough/internal/load"
)

// setup is how the files of one project are checked.
type setup struct {
	Config
	options []btxml.Option // with the lib folders read once
}

// setups makes each project's setup once.
type setups struct {
	configure func(*load.Project) Config
	byProject map[string]*setup
	err       error // the first fault of a project file or a lib folder
}

func (s *setups) of(file string) *setup {
	projectFile := load.ProjectFileAbove(filepath.Dir(file))
	if s.byProject[projectFile] == nil {
		made, err := s.make(projectFile)
		s.err = cmp.Or(s.err, err)
		s.byProject[projectFile] = cmp.Or(made, new(setup))
	}
	return s.byProject[projectFile]
}

func (s *setups) make(projectFile string) (made *setup, err error) {
	var project *load.Project
	if projectFile != "" {
		if project, err = load.ReadProject(projectFile); err != nil {
			return nil, err
		}
	}
	config := s.configure(project)
	config.Cache = load.NewCache()
	if project != nil {
		config.Settings = config.In(project)
	}
	libAlone, err := config.ReadLib()
	if err != nil {
		return nil, err
	}
	config.libLookalikes = lookalikesOfModels(libAlone)
	options := config.Options()
	if config.forVersion4() {
		options = append(options, btxml.Verbatim())
	}
	return &setup{config, options}, nil
}

// excludes reports whether a project leaves out a file, which it does not if the user named a folder that it leaves out.
func (s *setup) excludes(file, named string) bool {
	return s.Project != nil && s.Project.Exclude.Cover(file) && !s.Project.Exclude.Cover(named)
}
