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
		`{"type":"declare"}`:    `must declare "version":1`,
		`{"type":"declare","version":2,"more":1}`:                           `must declare "version":1`,
		`{"type":"declare","version":1,"actions":["A"],"conditions":["A"]}`: "both an action and a condition",
		`{"type":"result","id":1,"status":"SUCCESS","port":{}}`:             `unknown field "port"; did you mean "ports"?`,
		`{"type":"result","id":"1","status":"SUCCESS"}`:                     `"id" cannot hold a JSON string`,
		`{"type":"result","id":1,"status":"RUNNING"}`:                       "must be SUCCESS, FAILURE or ERROR",
		`{"type":"set","entries":[1]}`:                                      `"entries" cannot hold a JSON array`,
		`{"type":"set","entries":{"a":[1e999]}}`:                            "out of range",
	} {
		if _, err := parse([]byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

// Every later release must open this text.
const savedSample = "bough-run 1 99f0fd6b\nRUNNING\n3 {\"type\":\"result\",\"id\":7,\"status\":\"SUCCESS\"}\n\nsnapshot\n"

func TestSavedRun(t *testing.T) {
	var run savedRun
	if err := run.unmarshal([]byte(savedSample)); err != nil || run.results[3].Status != succeeded || string(run.marshal()) != savedSample {
		t.Fatalf("got %q, %v", run.marshal(), err)
	}
	for i := range savedSample {
		damaged := []byte(savedSample)
		damaged[i] ^= 1
		if run.unmarshal(damaged) == nil || run.unmarshal(damaged[:i]) == nil {
			t.Errorf("damage at byte %d goes unseen", i)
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
