package msg

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
)

// maxLength bounds an array's size, which is allocated in full.
const maxLength = 1 << 24

var (
	typeSyntax = regexp.MustCompile(`^([\w/]+)(?:<=(\d+))?(\[(<=)?(\d*)\])?$`)
	fieldName  = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
)

// parser reads one definition's file.
type parser struct {
	file string
	// nested finds a type as the file spells it.
	nested func(name string) (*Type, error)
}

// parse returns a type for each name. Lines of "---" stand between them.
func (p parser) parse(text string, names ...string) ([]*Type, error) {
	types := []*Type{{Constants: map[string]any{}}}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line, _, _ = strings.Cut(line, "#") // as ROS 2 reads it, even within quotes
		line = strings.TrimSpace(strings.ReplaceAll(line, "\t", " "))
		if line == "---" {
			types = append(types, &Type{Constants: map[string]any{}})
		} else if err := p.addLine(types[len(types)-1], line); err != nil {
			return nil, &bough.Error{Pos: bough.Pos{File: p.file, Line: i + 1}, Err: err}
		}
	}
	if len(types) != len(names) {
		return nil, fmt.Errorf(`%s: it has %d lines of "---", and should have %d`, p.file, len(types)-1, len(names)-1)
	}
	for i, name := range names {
		types[i].Name = name
	}
	return types, nil
}

func (p parser) addLine(t *Type, line string) error {
	if line == "" {
		return nil
	}
	typ, rest, _ := strings.Cut(line, " ")
	f, err := p.fieldOfType(typ)
	if err != nil {
		return err
	}
	if name, text, isConstant := strings.Cut(rest, "="); isConstant {
		t.Constants[strings.TrimSpace(name)], err = parseValue(f, text)
		return err
	}
	name, text, hasDefault := strings.Cut(strings.TrimSpace(rest), " ")
	if !fieldName.MatchString(name) || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Name == name }) {
		return fmt.Errorf("%q is no name for a field, or is used twice", name)
	}
	if hasDefault {
		if f.Default, err = parseValue(f, text); err != nil {
			return err
		}
	}
	f.Name, f.constants = name, t.Constants
	t.Fields = append(t.Fields, f)
	return nil
}

func (p parser) fieldOfType(text string) (f Field, err error) {
	parts := typeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return f, fmt.Errorf("%q is no type", text)
	}
	base, textBound, isList, isBounded, length := parts[1], parts[2], parts[3] != "", parts[4] != "", parts[5]
	f.MaxText, _ = strconv.Atoi(textBound) // 0 if there is none
	f.Length, _ = strconv.Atoi(length)
	switch {
	case f.Length > maxLength && !isBounded:
		return f, fmt.Errorf("an array may have at most %d values", maxLength)
	case f.Length == 0 && (length != "" || isBounded):
		return f, fmt.Errorf("%q needs a size over 0", text)
	case isList && length != "" && !isBounded:
		f.Shape = Array
	case isList:
		f.Shape = Sequence
	}
	switch kind := slices.Index(kindNames[:], base); {
	case base == "wstring":
		err = errors.New("wstring is not supported, since middlewares do not agree on its bytes")
	case base == "byte" || base == "char":
		f.Kind = Uint8
	case kind > 0:
		f.Kind = Kind(kind)
	default:
		f.Message, err = p.nested(base)
	}
	return f, err
}

// parseValue reads a default or a constant.
func parseValue(f Field, text string) (any, error) {
	text = strings.TrimSpace(text)
	if f.Kind == Nested {
		return nil, errors.New("a message takes no value here")
	}
	if f.Shape == Single {
		return Converter{}.Convert(f, unquote(text))
	}
	if !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]") {
		return nil, fmt.Errorf("%q is no list in brackets", text)
	}
	var items []any
	for _, item := range listItem.FindAllString(text[1:len(text)-1], -1) {
		items = append(items, unquote(strings.TrimSpace(item)))
	}
	return Converter{}.Convert(f, items)
}

// listItem is text in either quotes, or else all up to a comma.
var listItem = regexp.MustCompile(`"(\\"|[^"])*"|'(\\'|[^'])*'|[^, ][^,]*`)

func unquote(text string) string {
	for _, quote := range []string{`"`, `'`} {
		if len(text) >= 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return strings.ReplaceAll(text[1:len(text)-1], `\`+quote, quote)
		}
	}
	return text
}
