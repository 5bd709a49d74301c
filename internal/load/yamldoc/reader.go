package yamldoc

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/plain"
	"go.yaml.in/yaml/v3"
)

// Reader takes typed values from YAML nodes, and gathers what is wrong with them.
type Reader struct {
	File   string
	Faults bough.Errors
}

// maxFaults keeps a large file that is wrong throughout from filling memory with messages.
const maxFaults = 1000

// Fail notes a fault on a node's line.
func (r *Reader) Fail(n *yaml.Node, format string, args ...any) {
	if len(r.Faults) == maxFaults {
		return
	}
	r.Faults = append(r.Faults, &bough.Error{Pos: bough.Pos{File: r.File, Line: n.Line}, Err: fmt.Errorf(format, args...)})
}

// Target returns the node that an alias stands for, and any other as it is.
func Target(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// IsNull reports whether a node is null, or left empty.
func IsNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// Describe names a node in a message.
func Describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case IsNull(n):
		return "nothing"
	}
	return fmt.Sprintf("%.40q", n.Value)
}

// Pairs visits a mapping. Keys are taken as text, so that a leaf may be called "yes" or "1".
func (r *Reader) Pairs(n *yaml.Node, what string, visit func(key, value *yaml.Node)) {
	seen := map[string]bool{}
	// Mappings that "<<" merges in join the queue, and yield to the keys before them.
	for queue := []*yaml.Node{n}; len(queue) > 0; queue = queue[1:] {
		n = queue[0]
		if n.Kind != yaml.MappingNode {
			if !IsNull(n) {
				r.Fail(n, "%s must be a mapping of the form key: value, not %s", what, Describe(n))
			}
			continue
		}
		own := map[string]int{}
		for pair := range slices.Chunk(n.Content, 2) {
			key, value := Target(pair[0]), Target(pair[1])
			switch {
			case key.Kind != yaml.ScalarNode:
				r.Fail(key, "a key in %s must be a name, not %s", what, Describe(key))
			case n.Style&yaml.FlowStyle != 0 && lacksColon(pair[0], pair[1]):
				r.Fail(key, "%s in %s has no value%s", Describe(key), what, colonAdvice(key.Value))
			case key.ShortTag() == "!!merge":
				queue = append(queue, Items(value)...)
			case own[key.Value] != 0:
				r.Fail(key, "%q is given twice in %s: also on line %d", key.Value, what, own[key.Value])
			default:
				own[key.Value] = key.Line
				if !seen[key.Value] {
					seen[key.Value] = true
					visit(key, value)
				}
			}
		}
	}
}

// lacksColon reports whether a key between braces stands alone, as in {battery:10} and
// {speed: 1,5}. YAML takes such a key to be null, and only its place tells it from "key: ".
func lacksColon(key, value *yaml.Node) bool {
	if !IsNull(value) || value.Value != "" || value.Style != 0 {
		return false
	}
	gap := value.Column - key.Column - utf8.RuneCountInString(key.Value)
	looksLikeName := key.Style == 0 && !strings.ContainsAny(key.Value, ":= ") && !startsWithDigit(key.Value)
	return !looksLikeName || value.Line != key.Line || gap < len(": ")
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func colonAdvice(key string) string {
	switch {
	case strings.Contains(key, ":"):
		return "; put a space after the colon"
	case startsWithDigit(key):
		return "; a comma ends a value, so write 1.5 or 1000, or put text in quotes"
	}
	return `; write "key: value", or "key: null"`
}

// Fields reads a mapping with a fixed set of keys.
func (r *Reader) Fields(n *yaml.Node, what string, read map[string]func(*yaml.Node)) {
	r.Pairs(n, what, func(key, value *yaml.Node) {
		if field := read[key.Value]; field != nil {
			field(value)
			return
		}
		known := slices.Sorted(maps.Keys(read))
		hint := plain.Hint(key.Value, slices.Values(known))
		if hint == "" {
			hint = "; it takes " + strings.Join(known, ", ")
		}
		r.Fail(key, "unknown key %s in %s%s", Describe(key), what, hint)
	})
}

// Items returns a list's items. Anything else is a list of one.
func Items(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	list := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		list[i] = Target(item)
	}
	return list
}

// Text reads any scalar as it is spelt.
func (r *Reader) Text(n *yaml.Node, what string) string {
	if n.Kind != yaml.ScalarNode || IsNull(n) {
		r.Fail(n, "%s must be text, not %s", what, Describe(n))
		return ""
	}
	return n.Value
}

// YesOrNo reads true or false.
func (r *Reader) YesOrNo(n *yaml.Node, key string) (yes bool) {
	if err := n.Decode(&yes); err != nil || IsNull(n) {
		r.Fail(n, "%s must be true or false, not %s", key, Describe(n))
	}
	return yes
}

// Number reads a whole number.
func (r *Reader) Number(n *yaml.Node, what string, least int) int {
	digits := strings.ReplaceAll(strings.TrimSpace(n.Value), "_", "")
	if f, err := strconv.ParseFloat(digits, 64); err == nil && strings.ContainsAny(digits, ".eE") {
		digits = strconv.FormatFloat(f, 'f', -1, 64) // 3.0 and 1e6 are whole too
	}
	number, err := strconv.Atoi(digits)
	if errors.Is(err, strconv.ErrRange) {
		r.Fail(n, "%s is out of range: %s", what, Describe(n))
	} else if err != nil || number < least {
		r.Fail(n, "%s must be a whole number from %d up, not %s", what, least, Describe(n))
	}
	return number
}

// Values reads a mapping of names to data.
func (r *Reader) Values(n *yaml.Node, what string) map[string]any {
	values := map[string]any{}
	r.Pairs(n, what, func(key, value *yaml.Node) { values[key.Value] = r.Value(value) })
	return values
}

// Value reads data as JSON has it, but that whole numbers stay whole.
func (r *Reader) Value(n *yaml.Node) (value any) {
	switch {
	case n.Kind == yaml.MappingNode:
		return r.Values(n, "a value")
	case n.Kind == yaml.SequenceNode:
		list := []any{}
		for _, item := range Items(n) {
			list = append(list, r.Value(item))
		}
		return list
	case !slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float"}, n.ShortTag()):
		return n.Value
	}
	// The parser would take 010 for octal, as YAML did before version 1.2.
	if whole, err := strconv.Atoi(n.Value); err == nil && n.Style&yaml.TaggedStyle == 0 {
		return whole
	}
	if err := n.Decode(&value); err != nil {
		r.Fail(n, "%s is not a %s", Describe(n), strings.TrimPrefix(n.ShortTag(), "!!"))
	}
	if _, rounded := value.(float64); rounded && n.Style&yaml.TaggedStyle == 0 && strings.Trim(n.Value, "+-_0123456789") == "" {
		return r.largeNumber(n)
	}
	return value
}

// largeNumber reads a whole number that the parser would round.
func (r *Reader) largeNumber(n *yaml.Node) any {
	number := board.Literal(strings.ReplaceAll(n.Value, "_", "")).Resolve()
	if number.IsLiteral() {
		r.Fail(n, "%s has more than 64 bits: put it in quotes to keep it as text", Describe(n))
	}
	return number.Any()
}

// Texts reads a list of scalars, or one alone.
func (r *Reader) Texts(n *yaml.Node, what string) (texts []string) {
	for _, item := range Items(n) {
		texts = append(texts, r.Text(item, what))
	}
	return texts
}
