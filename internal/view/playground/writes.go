package playground

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough/bttest"
	"github.com/bough/bough/internal/board"
)

// write is a value for an entry of the root, or for subtrees' own.
type write struct {
	value  any
	owners []nodeID // the subtrees
	name   string   // of the entry in them
}

// text returns the value as the page's blackboard will show it.
func (w write) text() string {
	switch value := w.value.(type) {
	case nil:
		return "null"
	case string:
		return `"` + value + `"`
	}
	return board.Of(w.value).String()
}

// parseWrites reads entries as a scenario spells them, such as "battery: 20, mode: dock".
func parseWrites(text string) (map[string]any, error) {
	s, err := bttest.Parse("", []byte("blackboard: {"+awkwardKey.ReplaceAllString(text, `$1"$2": `)+"}"))
	// Without its space, "a:1" is one key with no value.
	if err != nil || len(s.Blackboard) > strings.Count(text, ": ") {
		return nil, errors.New(`write entries as YAML, such as battery: 20, goal: "{x}"`)
	}
	return s.Blackboard, nil
}

// awkwardKey finds keys such as Main/Dock[2]/n and @speed, which YAML takes only in quotes between braces.
var awkwardKey = regexp.MustCompile(`(^\s*|,\s+)([^\s,:"'\[{][^,:"']*\[\d+\][^,:"']*|@[^\s,:"']+): `)

// asTyped returns a key as it must be typed: in quotes, if it would else be misread.
func asTyped(key string) string {
	if plainKey.MatchString(key) {
		return key
	}
	return strconv.Quote(key)
}

// plainKey fits a name or a path that needs no quotes, or gets them from awkwardKey.
var plainKey = regexp.MustCompile(`^[\pL_][\pL\d_/. -]*(\[\d+\][\pL\d_/. -]+)*$`)

// parseValue reads one value as YAML, or else takes it as text.
func parseValue(text string) any {
	if values, err := parseWrites("value: " + text); err == nil && len(values) == 1 {
		return values["value"]
	}
	return text
}

// writeOf finds the subtrees that a key means. A bare name means their own entries
// if the root has none by that name.
func (p *playground) writeOf(key string, value any) (write, error) {
	w, atRoot := write{value: value}, false
	for _, t := range p.trees {
		if slices.ContainsFunc(t.entries, func(e entry) bool { return e.subtree == nil && e.name == key }) {
			atRoot = true
			continue
		}
		for _, e := range t.entries {
			owner, named := strings.CutSuffix(key, "/"+e.name)
			if e.subtree != nil && (key == e.name || named && (slices.Contains(namesOf(e.subtree.Node), owner) || e.subtree.Path() == owner)) {
				w.owners, w.name = append(w.owners, e.owner), e.name
			}
		}
	}
	if isPath(key) && !atRoot && w.owners == nil {
		return w, fmt.Errorf("%q is not a subtree's own entry: the field lists those that there are", key)
	}
	return w, nil
}

// writesFor returns a tree's scenario's writes, with the edited ones on top.
func (e edits) writesFor(t *tree) map[int]map[string]any {
	all := map[int]map[string]any{}
	maps.Copy(all, t.given.Writes)
	for _, s := range e.steps {
		if len(s.writes) == 0 {
			continue
		}
		values := map[string]any{}
		maps.Copy(values, all[s.tick])
		// The longer key is the more exact, so it comes later.
		for _, typed := range slices.SortedFunc(maps.Keys(s.writes), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }) {
			for _, key := range s.writes[typed].keysIn(t, typed) {
				values[key] = s.writes[typed].value
			}
		}
		all[s.tick] = values
	}
	return all
}

// keysIn returns the keys by which a tree's scenario makes the write, as the tree is now.
func (w write) keysIn(t *tree, typed string) (keys []string) {
	if !slices.ContainsFunc(w.owners, func(owner nodeID) bool { return owner.side == t.side }) {
		return []string{typed}
	}
	for _, e := range t.entries {
		if e.name == w.name && e.subtree != nil && slices.Contains(w.owners, e.owner) {
			keys = append(keys, e.key)
		}
	}
	return keys
}
