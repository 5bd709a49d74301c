package bttest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

// These functions put expect into a scenario's text, or return nil if they do not suit it.

// editJSON keeps a JSON file JSON.
func editJSON(data []byte, expect *yaml.Node) []byte {
	if !json.Valid(data) {
		return nil
	}
	document := edited(data, expect)
	if document == nil {
		return nil
	}
	var out bytes.Buffer
	if err := json.Indent(&out, appendJSON(nil, document.Content[0]), "", "  "); err != nil {
		return nil
	}
	return append(out.Bytes(), '\n')
}

func appendJSON(b []byte, n *yaml.Node) []byte {
	if n.Kind == yaml.ScalarNode {
		if n.ShortTag() != "!!str" {
			return append(b, n.Value...)
		}
		quoted, _ := json.Marshal(n.Value) // a string always has a form
		return append(b, quoted...)
	}
	brackets, separators := "[]", ",,"
	if n.Kind == yaml.MappingNode {
		brackets, separators = "{}", ",:"
	}
	b = append(b, brackets[0])
	for i, child := range n.Content {
		if i > 0 {
			b = append(b, separators[i%2])
		}
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			child = text(child.Value)
		}
		b = appendJSON(b, child)
	}
	return append(b, brackets[1])
}

// editLines rewrites only the lines of expect, so that all others stay as they were typed.
func editLines(data []byte, expect *yaml.Node) []byte {
	top, err := yamldoc.Parse("", data)
	if err != nil || top.Style == yaml.FlowStyle || top.Column != 1 {
		return nil
	}
	lines := slices.Collect(bytes.Lines(data))
	from, to := linesOfExpect(top, lines)
	section := editDocument(bytes.Join(lines[from:to], nil), expect)
	if section == nil {
		return nil
	}
	before := bytes.Join(lines[:from], nil)
	if len(before) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		section = append([]byte("\n"), section...)
	}
	if bytes.Contains(data, []byte("\r\n")) {
		section = bytes.ReplaceAll(section, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(before, section, bytes.Join(lines[to:], nil))
}

// linesOfExpect leaves out the comments and blank lines that follow.
func linesOfExpect(top *yaml.Node, lines [][]byte) (from, to int) {
	i := indexOf(top, "expect")
	to = len(lines)
	if i < 0 {
		return to, to
	}
	if i+2 < len(top.Content) {
		to = min(to, top.Content[i+2].Line-1)
	}
	from = min(to, top.Content[i].Line-1)
	for to > from+1 {
		if line := bytes.TrimSpace(lines[to-1]); len(line) > 0 && line[0] != '#' {
			break
		}
		to--
	}
	return from, to
}

// editDocument writes the whole text anew, with its comments but not its spacing.
func editDocument(data []byte, expect *yaml.Node) []byte {
	document := edited(data, expect)
	if document == nil {
		return nil
	}
	var out bytes.Buffer
	if err := new(writer).encode(&out, document); err != nil {
		return nil
	}
	// Comments whose lines are gone move to the end.
	kept := map[string]int{}
	for _, comment := range commentsIn(out.Bytes()) {
		kept[comment]++
	}
	for _, comment := range commentsIn(data) {
		kept[comment]--
		if kept[comment] < 0 {
			out.WriteString("  " + comment + "\n")
		}
	}
	return out.Bytes()
}

func edited(data []byte, expect *yaml.Node) *yaml.Node {
	document := new(yaml.Node)
	if yaml.Unmarshal(data, document) != nil {
		return nil
	}
	if len(document.Content) == 0 {
		document = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{mapping(0)}}
	}
	top := document.Content[0]
	if i := indexOf(top, "expect"); i >= 0 {
		top.Content[i+1] = graft(top.Content[i], top.Content[i+1], expect)
	} else {
		top.Content = append(top.Content, text("expect"), expect)
	}
	return document
}

// graft returns what says the same as fresh, with as much of old as it can keep.
func graft(key, old, fresh *yaml.Node) *yaml.Node {
	switch {
	case sameYAML(old, fresh):
		return old
	case old.Kind == yaml.MappingNode && fresh.Kind == yaml.MappingNode && len(old.Content) > 0:
		old.Content = graftPairs(old, fresh)
		return old
	case old.Kind == yaml.SequenceNode && fresh.Kind == yaml.SequenceNode:
		fresh.Style = old.Style
	}
	if len(fresh.Content) == 0 || fresh.Style == yaml.FlowStyle {
		fresh.LineComment, old.LineComment = old.LineComment, ""
	}
	key.HeadComment = strings.TrimSpace(key.HeadComment + "\n" + strings.Join(comments(old), "\n"))
	return fresh
}

// graftPairs keeps old's order, and puts new keys last.
func graftPairs(old, fresh *yaml.Node) (pairs []*yaml.Node) {
	left := map[string]*yaml.Node{}
	for pair := range slices.Chunk(fresh.Content, 2) {
		left[pair[0].Value] = pair[1]
	}
	for pair := range slices.Chunk(old.Content, 2) {
		if value := left[pair[0].Value]; value != nil {
			pairs = append(pairs, pair[0], graft(pair[0], pair[1], value))
			delete(left, pair[0].Value)
		}
	}
	for pair := range slices.Chunk(fresh.Content, 2) {
		if left[pair[0].Value] != nil {
			pairs = append(pairs, pair...)
		}
	}
	return pairs
}

func sameYAML(a, b *yaml.Node) bool {
	a = yamldoc.Target(a)
	return a.Kind == b.Kind && a.Value == b.Value && a.ShortTag() == b.ShortTag() && slices.EqualFunc(a.Content, b.Content, sameYAML)
}

func commentsIn(data []byte) []string {
	var document yaml.Node
	_ = yaml.Unmarshal(data, &document) // a text that is broken has none
	return comments(&document)
}

// comments returns each line of comment on a node and beneath it.
func comments(n *yaml.Node) (lines []string) {
	for line := range strings.Lines(n.HeadComment + "\n" + n.LineComment + "\n" + n.FootComment) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	for _, child := range n.Content {
		lines = append(lines, comments(child)...)
	}
	return lines
}
