// Package xmldoc reads XML as people really write it into a tree of elements
// that keeps lines and comments, and writes such a tree as well-formed XML.
package xmldoc

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// Document is a whole file.
type Document struct {
	Root     *Element
	After    []string // comments after the root; whatever else stood there becomes one
	Warnings []*Error
	// Lax lists what was read here, and stops the parser of BehaviorTree.CPP.
	Lax []*Error
}

// Element is a tag and all that it holds. Comments are kept with their delimiters.
type Element struct {
	Name     string
	Attrs    []Attr
	Children []*Element
	Text     string // its character data, without the space around it
	Line     int

	Before  []string // comments and processing instructions above it; "" is a blank line
	Beside  string   // a comment that follows it on its last line
	Closing []string // like Before, above its end tag
}

// Attr is an attribute, with entities decoded.
type Attr struct{ Name, Value string }

// Lookup returns the value of the named attribute.
func (e *Element) Lookup(name string) (value string, ok bool) {
	if i := e.index(name); i >= 0 {
		return e.Attrs[i].Value, true
	}
	return "", false
}

// Get returns the value of the named attribute, or "".
func (e *Element) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Has reports whether the element has the named attribute.
func (e *Element) Has(name string) bool { return e.index(name) >= 0 }

// Set changes or adds an attribute.
func (e *Element) Set(name, value string) {
	if i := e.index(name); i >= 0 {
		e.Attrs[i].Value = value
	} else {
		e.Attrs = append(e.Attrs, Attr{name, value})
	}
}

// Delete removes an attribute.
func (e *Element) Delete(name string) {
	if i := e.index(name); i >= 0 {
		e.Attrs = slices.Delete(e.Attrs, i, i+1)
	}
}

// Rename renames an attribute, unless the new name is taken.
func (e *Element) Rename(old, name string) {
	if i := e.index(old); i >= 0 && !e.Has(name) {
		e.Attrs[i].Name = name
	}
}

func (e *Element) index(name string) int {
	return slices.IndexFunc(e.Attrs, func(a Attr) bool { return a.Name == name })
}

// CheckAttrs returns an error if XML cannot hold the element's attributes.
func (e *Element) CheckAttrs() error {
	seen := map[string]bool{}
	for _, attr := range e.Attrs {
		switch {
		case !IsName(attr.Name):
			return fmt.Errorf("%q cannot be the name of an attribute", attr.Name)
		case seen[attr.Name]:
			return fmt.Errorf("<%s> has the attribute %s twice", e.Name, attr.Name)
		case strings.Contains(attr.Value, "\x00"):
			return fmt.Errorf("the attribute %s holds a NUL byte", attr.Name)
		}
		seen[attr.Name] = true
	}
	return nil
}

// Named yields the children with the given name.
func (e *Element) Named(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for _, child := range e.Children {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// Walk calls visit for every element beneath e, children before their parent.
func (e *Element) Walk(visit func(*Element)) {
	for _, child := range e.Children {
		child.Walk(visit)
		visit(child)
	}
}

// SameContent reports whether two elements hold the same elements, comments and text aside.
func (e *Element) SameContent(other *Element) bool {
	return slices.EqualFunc(e.Children, other.Children, func(a, b *Element) bool {
		return a.Name == b.Name && slices.Equal(a.Attrs, b.Attrs) && a.SameContent(b)
	})
}

// Clone returns a copy that may be changed without changing e.
func (e *Element) Clone() *Element {
	clone := *e
	clone.Attrs = slices.Clone(e.Attrs)
	clone.Before, clone.Closing = slices.Clip(e.Before), slices.Clip(e.Closing)
	clone.Children = make([]*Element, len(e.Children))
	for i, child := range e.Children {
		clone.Children[i] = child.Clone()
	}
	return &clone
}

// Absorb appends another element's children to e's, and keeps its comments.
func (e *Element) Absorb(other *Element) {
	e.Closing = append(e.Closing, other.Before...)
	if len(other.Children) > 0 {
		first := other.Children[0]
		first.Before, e.Closing = append(e.Closing, first.Before...), nil
		e.Children = append(e.Children, other.Children...)
	}
	e.Closing = append(e.Closing, other.Closing...)
	if other.Beside != "" {
		e.Closing = append(e.Closing, other.Beside)
	}
}

// CommentOut turns the children for which drop is true into comments.
func (e *Element) CommentOut(drop func(*Element) bool) {
	e.Children = slices.DeleteFunc(e.Children, func(child *Element) bool {
		if !drop(child) {
			return false
		}
		e.Closing = append(e.Closing, Comment(child.String()))
		return true
	})
}

// Comment returns text as a comment.
func Comment(text string) string { return "<!-- " + text + " -->" }

// IsName reports whether an element or an attribute may have this name.
// Like BehaviorTree.CPP's parser, it takes anything beyond ASCII for a letter.
func IsName(name string) bool {
	for i := range len(name) {
		switch c := name[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c == '_', c == ':', c >= utf8.RuneSelf:
		case i > 0 && ('0' <= c && c <= '9' || c == '-' || c == '.'):
		default:
			return false
		}
	}
	return name != ""
}
