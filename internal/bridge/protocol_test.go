package bridge

import (
	"reflect"
	"strings"
	"testing"
)

func TestParseRefuses(t *testing.T) {
	for line, want := range map[string]string{
		`42`:                    "no message",
		`null`:                  "no message",
		`{"x":1}`:               "no message",
		`{"type":"wake"} extra`: "no message",
		`{"type":"reslt"}`:      `unknown type "reslt"; did you mean "result"?`,
		`{"type":"declare"}`:    `must declare "version":2`,
		`{"type":"declare","version":3,"more":1}`:                            `must declare "version":2`,
		`{"type":"declare","version":1,"actions":["A"],"conditions":["A"]}`:  "both an action and a condition",
		`{"type":"declare","version":1,"instants":["A"],"conditions":["A"]}`: "both an action and a condition",
		`{"type":"declare","version":1,"instants":["A"],"actions":["A"]}`:    `in both "actions" and "instants"`,
		`{"type":"declare","version":2,"pausable":["A"]}`:                    `in "pausable" and not in "actions"`,
		`{"type":"result","id":1,"status":"SUCCESS","port":{}}`:              `unknown field "port"; did you mean "ports"?`,
		`{"type":"result","id":"1","status":"SUCCESS"}`:                      `"id" cannot hold a JSON string`,
		`{"type":"result","id":1,"status":"RUNNING"}`:                        "must be SUCCESS, FAILURE or ERROR",
		`{"type":"result","id":1,"status":"SUCCESS","permanent":true}`:       "only a FAILURE",
		`{"type":"set","entries":[1]}`:                                       `"entries" cannot hold a JSON array`,
		`{"type":"set","entries":{"a":[1e999]}}`:                             "out of range",
	} {
		if _, err := parse([]byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

// Every later release must open these texts.
const (
	savedSample1 = "bough-run 1 99f0fd6b\nRUNNING\n3 {\"type\":\"result\",\"id\":7,\"status\":\"SUCCESS\"}\n\nsnapshot\n"
	savedSample2 = `bough-run 2 eafaad04
RUNNING
written ["a","b c"]
3 {"type":"result","id":7,"status":"SUCCESS"}
set {"a":null}
step 5 {"type":"result","id":8,"status":"FAILURE"}
set {"d":[1]}
step 5 {"type":"result","id":9,"status":"SUCCESS"}

snapshot
`
)

func TestSavedRun(t *testing.T) {
	for _, sample := range []string{savedSample1, savedSample2} {
		var run savedRun
		for i := range sample {
			damaged := []byte(sample)
			damaged[i] ^= 1
			if run.unmarshal(damaged) == nil || run.unmarshal(damaged[:i]) == nil {
				t.Errorf("damage at byte %d goes unseen", i)
			}
		}
		if err := run.unmarshal([]byte(sample)); err != nil || run.results[3].Status != succeeded {
			t.Fatalf("got %+v, %v", run, err)
		}
		text, err := run.marshal()
		if want := "bough-run 2" + sample[len("bough-run 2"):]; err != nil || string(text) != want {
			t.Errorf("got %q, %v", text, err)
		}
	}
}

func TestParseKeepsWholeNumbersExact(t *testing.T) {
	m, err := parse([]byte(`{"type":"result","id":1,"status":"success","ports":{"a":[9007199254740993,{"b":1.0}]}}`))
	want := values{"a": []any{int64(9007199254740993), map[string]any{"b": 1.0}}}
	if err != nil || m.Status != succeeded || !reflect.DeepEqual(m.Ports, want) {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestBareResultIsReadAsAnyOtherLine(t *testing.T) {
	for _, id := range []string{"7", "-7", "07", "+7", "7.0", "", `7,"id":8`, "99999999999999999999"} {
		for _, end := range []string{`SUCCESS"}`, `FAILURE"}`, `ERROR"}`, `success"}`, `SUCCESS"`, `SUCCESS","reason":"x"}`} {
			line := []byte(`{"type":"result","id":` + id + `,"status":"` + end)
			got, err := parse(line)
			want, wantErr := parseJSON(line)
			if !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
				t.Errorf("%s: got %+v, %v; want %+v, %v", line, got, err, want, wantErr)
			}
		}
	}
}
