package main

import (
	"bytes"
	"testing"
)

func TestTheExampleProjectPassesItsJob(t *testing.T) {
	t.Chdir("../../examples/project")
	for _, command := range []string{"check", "test", "verify"} {
		var out bytes.Buffer
		if code := execute(t.Context(), []string{command}, nil, &out, &out); code != 0 {
			t.Errorf("%s: exit %d\n%s", command, code, &out)
		}
	}
}
