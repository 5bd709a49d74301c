package tracetext

import "testing"

func TestJSONHoldsNothingThatATerminalObeys(t *testing.T) {
	got := Value([]any{"문\x1b\x7f\u009b\u202e"})
	if want := `["문\u001b\u007f\u009b\u202e"]`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
