package btxml_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

func TestTextReachesFilesOnlyThroughLibFolders(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.WriteFile("dock.xml", []byte(v4(tree("Dock", "<AlwaysFailure/>"))), 0o644); err != nil {
		t.Fatal(err)
	}
	caller := tree("Main", `<SubTree ID="Dock"/>`)
	for _, path := range []string{"dock.xml", filepath.Join(dir, "dock.xml")} {
		_, err := btxml.LoadText[any]("message", v4(`<include path="`+path+`"/>`+caller), nil)
		if err == nil || !strings.Contains(err.Error(), "can include no file") {
			t.Errorf("including %s: %v", path, err)
		}
	}
	loaded, err := btxml.LoadText[any]("message", v4(caller), nil, btxml.Lib(dir))
	if err != nil {
		t.Fatal(err)
	}
	if status, err := loaded.New(nil).Tick(); status != bough.Failure {
		t.Errorf("got %v, %v", status, err)
	}
}

func TestErrorsInTextHaveItsName(t *testing.T) {
	for want, text := range map[string]string{
		`message:2: unknown node "Fly"`:  "<root><BehaviorTree>\n<Fly/></BehaviorTree></root>",
		"message:1: not a tree file":     "",
		"message:2: <a> is never closed": "<root>\n<a>",
		"message: the file is over":      strings.Repeat(" ", btxml.MaxFileSize+1),
	} {
		if _, err := btxml.LoadText[any]("message", text, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
