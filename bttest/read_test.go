package bttest_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/bough/bough/bttest"
	"golang.org/x/text/encoding/unicode"
)

func written(t testing.TB, s *bttest.Scenario) string {
	t.Helper()
	var text strings.Builder
	if err := s.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// everything uses each key, as Write spells it. Later releases must go on reading it.
func everything(t testing.TB) string {
	data, err := os.ReadFile("testdata/everything.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := everything(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "BOM": "\uFEFF" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": utf16, "markers": "---\n" + clean + "---\n",
	} {
		if got := written(t, scenario(t, text)); got != clean {
			t.Errorf("%s is read as\n%s", name, got)
		}
	}
}

func TestJSON(t *testing.T) {
	got := written(t, scenario(t, "{\n\t\"ticks\": 3.0,\n\t\"blackboard\": {\"a\": \"\\ud83c\\udf33 \\\\ud83c\\/\"}\n}"))
	if want := written(t, &bttest.Scenario{Ticks: 3, Blackboard: map[string]any{"a": `🌳 \ud83c/`}}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrongScenarios(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, want := range map[string]string{
		"tick: 3\nperiod: 100":                             "s.yaml:1: unknown key \"tick\" in the scenario; did you mean \"ticks\"?\ns.yaml:2: period must be a time",
		"variant: {expect: {status: S}}":                   "a variant's expect would never be checked",
		"blackboard: {battery:10}":                         "put a space after the colon",
		"expect: {ticks: {1: {blackboard: {a: 1, b:2 }}}}": `"b:2" in blackboard has no value`,
		"writes: {2: {speed: 1,5}}":                        "a comma ends a value",
		"leaves: {A: {outputs: {at: {x: 1,5, y: 2}}}}":     "a comma ends a value",
		"expect: {blackboard: {done}}":                     `"done" in expect.blackboard has no value`,
		"blackboard: {id: [18446744073709551617]}":         "more than 64 bits",
		"a: 1\nb: [" + strings.Repeat("1,", 4_000_000):     "s.yaml:2: the file has over 4000000 values",
		"b: &b {" + strings.Repeat("1,", 2_000_001):        "s.yaml:1: the file has over",
		strings.Repeat("-\n", 4_000_001):                   "the file has over",
		"ticks: 0":                                         "s.yaml:1: ticks must be a whole number from 1 up",
		"ticks: 1e30":                                      "s.yaml:1: ticks is out of range",
		"leaves:\n  A: S\n  A: F":                          `s.yaml:3: "A" is given twice in leaves: also on line 2`,
		"writes: {1: {}, 01: {}}":                          "tick 1 is given twice",
		"leaves: {A: SUCESS}":                              `did you mean "SUCCESS"?`,
		"leaves: {A: []}":                                  "the list of results is empty",
		"leaves: {A: {runs: [R, R, S]}}":                   "runs takes a list for each start",
		"leaves: {A: {runs: [[], S]}}":                     "the list of results is empty",
		"leaves: {A: {runs: [[S]], status: S}}":            "not both",
		"leaves: {A: [{outputs: {}}]}":                     "a result needs a status",
		"nodes: {A: Sleep}":                                "Sleep is a leaf",
		"expect: {never: halt A SUCCESS}":                  "a halt has no status",
		"ticks: 1\nleaves:\n  A: S\n\tB: S":                "s.yaml:4: the line is indented with a tab",
		"ticks: 1\nleaves:\n  A: S\n B: S":                 "s.yaml:4: not valid YAML",
		"ticks:\u00a01\nseed: 2":                           "s.yaml:1: a no-break space",
		"ticks: 1\n# caf\xe9\n":                            "s.yaml:2: the line is not valid UTF-8",
		"ticks: 1\n\nleaves: *x":                           "s.yaml:3: not valid YAML: unknown anchor",
		"ticks: 1\n---\nticks: 2":                          "s.yaml:3: a second YAML document",
		"blackboard: &a {a: *a}":                           "an alias holds itself",
		bomb:                                               "values once its aliases are expanded",
		strings.Repeat("#", 1+16<<20):                      "over the limit of 16 MiB",
	} {
		if _, err := bttest.Parse("s.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzScenario requires that whatever is read can be played, written and read again.
func FuzzScenario(f *testing.F) {
	f.Add(everything(f))
	f.Add("leaves: {<<: {A: &s [S, [F, R]]}, B: *s}\nexpect: {order: [halt A, '\"B\" FAILURE']}")
	f.Add(`{"leaves": {"Sequence/A[2]": {"runs": [["R", "S"]], "outputs": {"o": [1, {"a": null}]}}}, "expect": {"status": "S"}}`)
	root := tree(f, `<Sequence><A/><A o="{n}"/><RandomFallback><B/><Sleep msec="{n}"/></RandomFallback></Sequence>`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := bttest.Parse("s.yaml", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "s.yaml:") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if once := written(t, s); written(t, scenario(t, once)) != once {
			t.Fatalf("changes when it is read again:\n%s", once)
		}
		s.Ticks = min(s.Ticks, 20)
		if err := (bttest.Real[any]{}).Check(t.Context(), root, s); err != nil && strings.Contains(err.Error(), "panic: runtime") {
			t.Fatal(err)
		}
	})
}

func TestValuesAreReadExactly(t *testing.T) {
	commas := strings.Repeat(",", 4_000_001)
	got := scenario(t, "blackboard: {a: 9007199254740993, b: 18446744073709551615, c: , d: '1,5', e: [1,5], f: '"+commas+"'} #"+commas).Blackboard
	want := map[string]any{"a": 9007199254740993, "b": uint64(1<<64 - 1), "c": nil, "d": "1,5", "e": []any{1, 5}, "f": commas}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.50v", got)
	}
}

func TestANullKeyMustBeAnEntry(t *testing.T) {
	root := tree(t, `<Sequence>
		<Script code="error := 3" _skipIf="true"/>
		<Script code="name := 'job'"/><SetBlackboard output_key="{name}" value="1"/><UnsetBlackboard key="{name}"/>
	</Sequence>`)
	for text, want := range map[string]string{
		"expect: {blackboard: {error: null, '@error': null, job: null}}":              "",
		"blackboard: {x: 1}\nwrites: {1: {x: null}}\nexpect: {blackboard: {x: null}}": "",
		"optional: [other]\nexpect: {blackboard: {other: null}}":                      "",
		"expect: {blackboard: {eror: null}}":                                          `:1: "eror" is null, but the root blackboard never has such an entry; did you mean "error"?`,
		"expect:\n  ticks:\n    1: {blackboard: {eror: ~}}":                           `:3: "eror" is null`,
		"writes: {1: {eror: null}}\nexpect: {status: SUCCESS}":                        `:1: "eror" is null`,
	} {
		err := bttest.Real[any]{}.Check(t.Context(), root, scenario(t, text))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
