//go:build unix

package btxml_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/bough/bough/btxml"
)

func TestIncludeOfAPipeDoesNotHang(t *testing.T) {
	dir := files{"main.xml": v4(include("pipe.xml"), tree("Main", "<A/>"))}.save(t)
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe.xml"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := btxml.LoadFile[int](filepath.Join(dir, "main.xml"), nil, btxml.Lib(dir))
	wantLines(t, err, "main.xml:1: …a pipe", "unknown node")
	_, err = btxml.Load[int](os.DirFS(dir), "main.xml", nil, btxml.Lib("."))
	wantLines(t, err, "main.xml:1: …a pipe", "unknown node")
}

func TestIncludesThroughLinks(t *testing.T) {
	dir := files{
		"real/bt/main.xml": v4(include("loop/main.xml"), include("../up.xml"), tree("Main", call("Up"))),
		"real/up.xml":      v4(tree("Up", "<U/>")),
	}.save(t)
	if err := errors.Join(os.Symlink("real/bt", dir+"/link"), os.Symlink(".", dir+"/real/bt/loop")); err != nil {
		t.Fatal(err)
	}
	doc := readFile(t, dir, "link", "main.xml")
	wantTree(t, doc, "Up[U]")
	wantLines(t, doc.Warnings)
}
