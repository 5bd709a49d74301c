package bttest_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bough/bough/bttest"
)

func save(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func update(t *testing.T, path, body string) (string, error) {
	t.Helper()
	s, err := bttest.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	err = bttest.Real[any]{}.Update(t.Context(), tree(t, body), s)
	data, _ := os.ReadFile(path)
	return string(data), err
}

func TestUpdateEditsOnlyExpect(t *testing.T) {
	const all = "expect:\n  status: SUCCESS\n  ticks:\n    1: {status: SUCCESS, events: [start A SUCCESS]}\n"
	for before, want := range map[string]string{
		"":                     all,
		"# only\n":             "# only\n" + all,
		"seed:   1 # odd":      "seed:   1 # odd\n" + all,
		"seed: 1\r\n":          "seed: 1\r\n" + strings.ReplaceAll(all, "\n", "\r\n"),
		"expect:\n\nseed: 1\n": all + "\nseed: 1\n",
		"# a\nexpect: # b\n  # c\n  status: F # d\n  never: [halt A] # e\n  # f\n\n# g\nseed:   1\n": "# a\nexpect: # b\n  # c\n  status: SUCCESS # d\n  never: [halt A] # e\n  # f\n\n# g\nseed:   1\n",
		"blackboard: {m: 1,  n: 2}\nexpect: {blackboard: {n: 5}}\n":                                  "blackboard: {m: 1,  n: 2}\nexpect: {blackboard: {n: 2}}\n",
	} {
		if got, err := update(t, save(t, t.TempDir(), "s.yaml", before), "<A/>"); got != want || err != nil {
			t.Errorf("%q became\n%s(%v), want\n%s", before, got, err, want)
		}
	}
}

func TestUpdateKeepsEveryCommentAndThenPasses(t *testing.T) {
	const body = `<Sequence><A name="halt"/><A name="x: [y], # SUCCESS"/><Script code="n := 0.1 + 0.2; s := '1'"/></Sequence>`
	for _, before := range []string{
		"expect:\n  ticks:\n    # c1\n    1: # c2\n      events: # c3\n        - B # c4\n        # c5\n        - C\n    # c6\n    2: R # c7\n  status: F\n",
		"expect:\n  ticks:\n    1: R # c1\n    2: {status: F} # c2\n",
		"# c1\n{seed: 1, # c2\n expect: {status: F}} # c3\n",
		"default: &s S # c1\nexpect:\n  status: *s # c2\n  ticks: {1: F}\n",
		"  seed: 1 # c1\n  ticks: 2\n",
		"seed: 1 # c1\n...\n",
		"expect: # c1\nseed: 1\n",
		`{"seed": 1, "leaves": {"A": "S"}, "writes": {"1": {"k": "\u00e9"}}}`,
	} {
		path := save(t, t.TempDir(), "s.yaml", before)
		after, err := update(t, path, body)
		if err != nil {
			t.Errorf("%q: %v", before, err)
			continue
		}
		for _, comment := range regexp.MustCompile(`# c\d`).FindAllString(before, -1) {
			if strings.Count(after, comment) != 1 {
				t.Errorf("%s is not there once in\n%s", comment, after)
			}
		}
		if json.Valid([]byte(before)) != json.Valid([]byte(after)) {
			t.Errorf("JSON became\n%s", after)
		}
		bttest.Real[any]{}.RunTree(t, tree(t, body), scenario(t, after))
	}
}

func TestUpdateWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	path, link := save(t, dir, "s.yaml", "seed: 1\n"), filepath.Join(dir, "link.yaml")
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(path)
	if _, err := update(t, link, "<A/>"); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(path)
	if entries, _ := os.ReadDir(dir); len(entries) != 2 || after.Size() <= before.Size() || after.Mode() != before.Mode() {
		t.Errorf("the folder has %v; the file has %d bytes and mode %v", entries, after.Size(), after.Mode())
	}
}

func TestUpdateThatFailsLeavesTheFile(t *testing.T) {
	for before, body := range map[string]string{
		"seed: 1\n":                             `<Script code="a := b"/>`,
		"ticks: 1000000000\n":                   "<A/>",
		"expect: {status: &s F}\ndefault: *s\n": "<Inverter><A/></Inverter>",
	} {
		if after, err := update(t, save(t, t.TempDir(), "s.yaml", before), body); after != before || err == nil {
			t.Errorf("%q became %q, with the error %v", before, after, err)
		}
	}
}
