package bttest

import (
	"path/filepath"
	"testing"

	"github.com/bough/bough"
)

// Run runs the scenarios in the given files and folders as subtests, as "bough test" would.
func Run(t *testing.T, paths ...string) {
	t.Helper()
	files, err := Find(paths...)
	if err != nil {
		t.Fatal(err)
	}
	real := Real[any]{}.Cached()
	for _, file := range files {
		t.Run(filepath.ToSlash(file), func(t *testing.T) { real.Run(t, file) })
	}
}

// Run tests the scenario in a file. The leaves of the registry stay real, unless it scripts them.
func (r Real[A]) Run(t testing.TB, file string) {
	t.Helper()
	s, err := ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	root, err := r.Load(s)
	if err != nil {
		t.Fatal(err)
	}
	r.RunTree(t, root, s)
}

// RunTree tests a scenario on a tree from anywhere, such as one built in Go.
func (r Real[A]) RunTree(t testing.TB, root *bough.Node, s *Scenario) {
	t.Helper()
	if err := r.Check(t.Context(), root, s); err != nil {
		t.Error(err)
	}
}
