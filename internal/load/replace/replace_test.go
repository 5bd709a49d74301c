//go:build unix

package replace

import (
	"fmt"
	"os"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestLinksStayLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("disk/deep", 0o777), os.Symlink("disk/deep", "short"),
		os.Symlink("short/../second", "first"), os.Symlink("deep/file", "disk/second"))
	for _, content := range []string{"dangling", "present"} {
		must(t, File("first", []byte(content), 0o666))
		holds(t, "disk/deep/file", content)
		holds(t, "first", content)
	}
	must(t, os.Symlink("loop", "loop"))
	if File("loop", nil, 0o666) == nil {
		t.Error("a link to itself was replaced")
	}
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, File("new", nil, 0o600), File("old", nil, 0o600), os.Chmod("old", 0o666), File("old", nil, 0o600))
	for path, want := range map[string]os.FileMode{"new": 0o600, "old": 0o666} {
		if info, err := os.Stat(path); err != nil || info.Mode() != want {
			t.Errorf("%s: got %v, %v, want %v", path, info, err, want)
		}
	}
}

func TestAFailureLeavesTheOldContent(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file"+DraftSuffix, []byte("left by a kill"), 0o666), File("file", []byte("old"), 0o666))
	must(t, os.MkdirAll("file"+DraftSuffix+"/in the way", 0o777))
	if File("file", []byte("new"), 0o666) == nil {
		t.Error("no error")
	}
	holds(t, "file", "old")
}

func TestADeviceIsWrittenTo(t *testing.T) {
	from, to, err := os.Pipe()
	must(t, err)
	defer from.Close()
	defer to.Close()
	must(t, File(fmt.Sprint("/dev/fd/", to.Fd()), []byte("x"), 0o666))
	got := make([]byte, 1)
	if _, err := from.Read(got); err != nil || string(got) != "x" {
		t.Errorf("got %q, %v", got, err)
	}
}
