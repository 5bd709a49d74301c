package load

import (
	"sync"

	"github.com/bough/bough/btxml"
)

// Cache spares a tool that loads many trees from reading their project's file and their lib
// folders anew for each. It does not notice when those change. A nil Cache keeps nothing.
type Cache struct {
	libs btxml.Option

	mu       sync.Mutex
	projects map[string]*Project // by file
}

// NewCache returns an empty one, which any goroutine may use.
func NewCache() *Cache {
	libs, _ := btxml.ReadLib() // with no folder, nothing can fail
	return &Cache{libs: libs, projects: map[string]*Project{}}
}

// Options returns those that make files share their lib folders.
func (c *Cache) Options() []btxml.Option {
	if c == nil {
		return nil
	}
	return []btxml.Option{c.libs}
}

// FindProject is as the function [FindProject].
func (c *Cache) FindProject(dir string) (*Project, error) {
	if c == nil {
		return FindProject(dir)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	file := ProjectFileAbove(dir)
	if file == "" || c.projects[file] != nil {
		return c.projects[file], nil
	}
	project, err := ReadProject(file)
	c.projects[file] = project
	return project, err
}
