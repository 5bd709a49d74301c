package plain

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	known := slices.Values([]string{"Sequence", "Fallback", "msec", "경로추종"})
	for name, want := range map[string]string{
		"Seqeunce": "Sequence", "fallback": "Fallback", "mesc": "msec", "경로추중": "경로추종", "Parallel": "", "x": "",
	} {
		if got := Nearest(name, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
