package plain

import "testing"

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"주요 경로":        "주요 경로",
		"a\x1b[31m\nb": `a\x1b[31m\nb`,
		"a\u202eb":     `a\u202eb`,
		"a\x9bb":       "a\uFFFDb",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}
