package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestCheckCommand(t *testing.T) {
	t.Chdir("../../examples/check")
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"silenced.xml --strict", 0, "", "files: 1, errors: 0, warnings: 0"},
		{"silenced.xml --format json", 0, "[]\n", ""},
		{"retry.xml --inputs=", 0, "retry.xml:3: warning: ", "warnings: 1"},
		{"retry.xml --inputs= --strict", 1, "[unwritten-key]\n", ""},
		{"retry.xml --inputs goal,attempts --strict", 0, "", ""},
		{".", 1, "patrol.xml:12: error: ", "files: 3, errors: 1, warnings: 3"},
		{"gone.xml patrol.xml", 2, "patrol.xml:12: error: ", "gone.xml: no such file"},
		{"", 2, "", "no path is given"},
	} {
		var stdout, stderr bytes.Buffer
		code := execute(t.Context(), strings.Fields("check "+c.args), nil, &stdout, &stderr)
		if code != c.code || !strings.Contains(stdout.String(), c.stdout) || c.stdout == "" && stdout.Len() > 0 || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("check %s: exit %d\n%s%s", c.args, code, &stdout, &stderr)
		}
	}
}

func TestCheckJSON(t *testing.T) {
	t.Chdir("../../examples/check")
	var stdout bytes.Buffer
	execute(t.Context(), []string{"check", "patrol.xml", "--format", "json"}, nil, &stdout, &stdout)
	var records []map[string]any
	if err := json.Unmarshal(stdout.Bytes(), &records); err != nil || len(records) != 4 {
		t.Fatalf("%v\n%s", err, &stdout)
	}
	got := records[3]
	if len(got) != 5 || got["file"] != "patrol.xml" || got["line"] != 12.0 || got["severity"] != "error" || got["rule"] != "load" ||
		got["message"] != `unknown node "Fallbak"; did you mean "Fallback"?` {
		t.Errorf("got %v", got)
	}
}
