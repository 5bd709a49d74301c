package doctest

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

var update = flag.Bool("update", false, "rewrite the output of the docs' commands")

var (
	console = regexp.MustCompile("(?s)```console\n(.*?)```")
	command = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	program = regexp.MustCompile("(?s)```go\n(package main\n.*?)```\n(?:\n```text\n(.*?)```)?")
	fenced  = regexp.MustCompile("(?s)```.*?```|`.*?`")
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notSlug = regexp.MustCompile(`[^\w -]`)
)

// forPages runs test in the repository's root, on each Markdown page.
func forPages(t *testing.T, test func(t *testing.T, page, text string)) {
	t.Chdir("../..")
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md"} {
		pages, err := filepath.Glob(pattern)
		if err != nil || len(pages) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, page := range pages {
			t.Run(page, func(t *testing.T) { test(t, page, read(t, page)) })
		}
	}
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// output allows a command to end with a finding or undecided, and not with an error.
func output(t *testing.T, cmd *exec.Cmd) string {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && (len(out) == 0 || !slices.Contains([]int{1, 3}, exit.ExitCode())) {
		t.Fatalf("%v: %v\n%s", cmd, err, exit.Stderr)
	} else if err != nil && !ok {
		t.Fatalf("%v: %v", cmd, err)
	}
	return string(out)
}

func TestCommands(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the docs' commands need sh")
	}
	bin := t.TempDir()
	output(t, exec.Command("go", "-C", "../..", "build", "-o", bin, "./cmd/bough"))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	forPages(t, func(t *testing.T, page, text string) {
		fresh := console.ReplaceAllStringFunc(text, func(block string) string {
			got := "```console\n"
			for _, match := range command.FindAllStringSubmatch(block, -1) {
				got += match[0] + output(t, exec.Command("sh", "-c", match[1]))
			}
			got += "```"
			if got != block && !*update {
				t.Errorf("the page has\n%s\nand the commands print\n%s", block, got)
			}
			return got
		})
		if *update && fresh != text {
			if err := os.WriteFile(page, []byte(fresh), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestPrograms(t *testing.T) {
	forPages(t, func(t *testing.T, _, text string) {
		for _, match := range program.FindAllStringSubmatch(text, -1) {
			source := filepath.Join(t.TempDir(), "main.go")
			if err := os.WriteFile(source, []byte(match[1]), 0o644); err != nil {
				t.Fatal(err)
			}
			if got := output(t, exec.Command("go", "run", source)); got != match[2] {
				t.Errorf("the program prints\n%s\nand the page has\n%s", got, match[2])
			}
		}
	})
}

func TestLinks(t *testing.T) {
	forPages(t, func(t *testing.T, page, text string) {
		for _, match := range link.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s has no heading #%s", target, anchor)
			}
		}
	})
}

func anchors(text string) (slugs []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		slugs = append(slugs, strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return slugs
}

func TestTheReferenceNamesEveryNodeAndPort(t *testing.T) {
	reference, defs := read(t, "../../docs/nodes.md"), bough.Builtins()
	for _, n := range nav2.Nodes() {
		defs = append(defs, n.Def)
	}
	for _, def := range defs {
		names := []string{def.ID}
		for _, port := range def.Ports {
			names = append(names, port.Name)
		}
		for _, name := range names {
			if !strings.Contains(reference, "`"+name+"`") && !strings.Contains(reference, "`"+name+"=") {
				t.Errorf("%s: %s is missing", def.ID, name)
			}
		}
	}
}
