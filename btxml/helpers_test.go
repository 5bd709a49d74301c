package btxml_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

// files maps names to contents. Tests read main.xml.
type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// save writes the files to a new folder, and returns that.
func (f files) save(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, f.fs()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (f files) read(t *testing.T, options ...btxml.Option) *btxml.Document {
	t.Helper()
	doc, err := btxml.Read(f.fs(), "main.xml", options...)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func readFile(t *testing.T, path ...string) *btxml.Document {
	t.Helper()
	doc, err := btxml.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func readText(t *testing.T, text string, options ...btxml.Option) *btxml.Document {
	t.Helper()
	return files{"main.xml": text}.read(t, options...)
}

func v4(parts ...string) string {
	return `<root BTCPP_format="4">` + strings.Join(parts, "\n") + "</root>"
}

func v3(parts ...string) string { return "<root>" + strings.Join(parts, "\n") + "</root>" }

func tree(id, body string) string {
	return `<BehaviorTree ID="` + id + `">` + body + "</BehaviorTree>"
}

func call(id string) string    { return `<SubTree ID="` + id + `"/>` }
func include(to string) string { return `<include path="` + to + `"/>` }
func models(of string) string  { return "<TreeNodesModel>" + of + "</TreeNodesModel>" }

func resolveMain(doc *btxml.Document, registry *btxml.Registry) (*bough.Node, error) {
	main, err := doc.Main()
	if err != nil {
		return nil, err
	}
	return doc.Resolve(main, registry)
}

// outline spells a tree on one line. A condition has a "?".
func outline(n *bough.Node) string {
	text := n.ID
	if n.Kind == bough.KindCondition {
		text += "?"
	}
	if n.Name != "" {
		text += ":" + n.Name
	}
	var attrs, children []string
	for _, attr := range n.Attrs {
		attrs = append(attrs, attr.Name+"="+attr.Value)
	}
	for _, child := range n.Children {
		children = append(children, outline(child))
	}
	if attrs != nil {
		text += fmt.Sprintf("(%s)", strings.Join(attrs, " "))
	}
	if children != nil {
		text += fmt.Sprint(children)
	}
	return text
}

func wantTree(t *testing.T, doc *btxml.Document, want string) {
	t.Helper()
	root, err := resolveMain(doc, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := outline(root); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// wantLines checks that an error has a line for each pattern, in which "…" stands for any text.
func wantLines(t *testing.T, err error, patterns ...string) {
	t.Helper()
	var lines []string
	if err != nil && err.Error() != "" {
		lines = strings.Split(err.Error(), "\n")
	}
	ok := len(lines) == len(patterns)
	for i := 0; ok && i < len(lines); i++ {
		rest := lines[i]
		for part := range strings.SplitSeq(patterns[i], "…") {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			ok = ok && found
		}
	}
	if !ok {
		t.Errorf("got\n%.2000v\nwant\n%s", err, strings.Join(patterns, "\n"))
	}
}
