package bttest

import (
	"fmt"
	"maps"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
)

// set writes the entry that a scenario's key means.
func (p *Player) set(key string, value any) error {
	subtrees, name := p.ownersOf(key)
	if subtrees == nil {
		return p.instance.Blackboard().Set(entryName(key), value)
	}
	for _, subtree := range subtrees {
		entry := p.instance.Internals().OwnEntry(subtree, name)
		if entry == nil {
			return fmt.Errorf("the subtree %s has no entry %q of its own", subtree.Path(), name)
		}
		if err := entry.Store(board.Of(value)); err != nil {
			return fmt.Errorf("entry %q: %w", key, err)
		}
	}
	return nil
}

// scopes is what it takes to read a key that has a slash.
type scopes struct {
	subtrees *names
	atRoot   map[string]bool // the entries there
}

func scopesOf(m *bough.Instance) *scopes {
	isCall := func(n *bough.Node) bool { return n.Kind == bough.KindSubTree && len(n.Children) > 0 }
	s := &scopes{namesOf(m.Program(), isCall), map[string]bool{}}
	for _, entry := range m.Blackboard().Watch().Changes() {
		s.atRoot[entry.Name] = true
	}
	return s
}

// ownersOf reads a key such as "Dock/battery" as subtrees and the name of their own entry.
// It is the root's if that has such an entry, or if no part of it names a subtree.
func (p *Player) ownersOf(key string) (subtrees []*bough.NodeInfo, name string) {
	for end := strings.LastIndexByte(key, '/'); end > 0; end = strings.LastIndexByte(key[:end], '/') {
		if p.scopes == nil {
			p.scopes = scopesOf(p.instance)
		}
		if found := p.scopes.subtrees.find(key[:end]); found != nil && !p.scopes.atRoot[key] {
			return found, key[end+1:]
		}
	}
	return nil, key
}

// atRoot leaves out the values that are for subtrees.
func (p *Player) atRoot(values map[string]any) map[string]any {
	values = maps.Clone(values)
	maps.DeleteFunc(values, func(key string, _ any) bool {
		subtrees, _ := p.ownersOf(key)
		return subtrees != nil
	})
	return values
}
