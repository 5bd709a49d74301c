package script

import (
	"errors"
	"math"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bough/bough/internal/board"
)

type point struct{ X, Y float64 }

var errNoPath = errors.New("no path")

// world is a blackboard with some entries, enums and functions.
type world struct {
	Env
	slots []*board.Entry
	index map[string]int
}

func newWorld(t testing.TB) *world {
	w := &world{index: map[string]int{}}
	w.Env = Env{Slot: w.slot, Enums: map[string]int{"RED": 1, "BLUE": 2}, Funcs: map[string]Func{}}
	for name, x := range map[string]any{
		"active": 3, "battery": 80.0, "mode": "dock", "on": true, "@far": 9, "wait": time.Second,
		"id": int64(1<<60 + 1), "other": int64(1 << 60), "goal": point{3, 4}, "typed": 1,
		"ms": board.Literal("007"), "off": board.Literal("false"),
	} {
		w.entry(name).Reset(board.Of(x))
	}
	w.entry("typed").Declare(reflect.TypeFor[int]())
	w.entry("port").Declare(nil)
	for name, fn := range map[string]any{
		"abs": math.Abs, "hypot": math.Hypot, "fma": math.FMA, "upper": strings.ToUpper,
		"ready": func() bool { return true },
		"holds": func(name string) (bool, error) { return name == "Safe", nil },
		"plan":  func(point) (int, error) { return 0, errNoPath },
		"norm":  func(p point) float64 { return math.Hypot(p.X, p.Y) },
		"count": func(_ string, rest ...int) int { return len(rest) },
		"none":  func() any { return nil },
	} {
		var err error
		if w.Funcs[name], err = NewFunc(fn); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func (w *world) slot(name string) int {
	if _, ok := w.index[name]; !ok {
		w.index[name] = len(w.slots)
		w.slots = append(w.slots, new(board.Entry))
	}
	return w.index[name]
}

func (w *world) entry(name string) *board.Entry {
	i := w.slot(name)
	return w.slots[i]
}

func (w *world) share() *world {
	for _, e := range w.slots {
		e.Share()
	}
	return w
}

func (w *world) compile(t testing.TB, src string) *Script {
	t.Helper()
	s, err := Compile(src, w.Env)
	if err != nil {
		t.Fatalf("%.80s: %v", src, err)
	}
	return s
}

func (w *world) run(src string) (board.Value, error) {
	s, err := Compile(src, w.Env)
	if err != nil {
		return board.Value{}, err
	}
	return s.Run(w.slots)
}

var results = map[string]any{
	"0x1F": int64(31), "0x1e+1": 31.0, "1.5e-1": 0.15, "true": 1.0, `"it's"`: "it's", "BLUE": 2.0,
	"2 + 3 * 4 - 1": 13.0, "10 - 3 - 2": 5.0, "7 / 2": 3.5, "-active * -2": 6.0, "1 / 0": math.Inf(1),
	"6 | 3 & 5": 7.0, "1 | 2 ^ 3": 0.0, "~5.9": -6.0, "-1 & 6": 6.0, "id & 1": 1.0, "id | 2": int64(1<<60 + 3),
	"active + battery": 83.0, "mode + mode": "dockdock", "mode .. '/' .. active": "dock/3",
	"'n' .. (1 + 1)": "n2.000000", "'' .. on": "1", "65..'a'": "65a", "'' .. (1 / 0) .. (-1 / 0)": "inf-inf",

	"1 < 2 < 3": 1.0, "3 > 2 > 2": 0.0, "2 < 1 < missing": 0.0, "0.1 + 0.2 == 0.3": 1.0, "1 != 1.000001": 1.0,
	"active <= 3": 1.0, "active >= battery": 0.0, "'a' < mode": 1.0, "'3' == active": 1.0, "2 == 'BLUE'": 1.0,
	"on == 'true'": 1.0, "wait > '900ms'": 1.0, "id == other": 0.0, "id > other": 1.0, "id == 1152921504606846976": 0.0,
	"0/0 < 1 || 0/0 > 1 || 0/0 <= 1 || 0/0 == 0/0": 0.0, "1 & 3 == 1": 1.0,

	"2 && 0.5": 1.0, "0 || 0 || 3": 1.0, "1 || 1 && 0": 1.0, "!on": 0.0, "!!active": 1.0,
	"isSet(x) && x > 1": 0.0, "isSet(mode) || x": 1.0, "isSet(port)": 0.0,
	"0 && (x := 5); x": int64(5), "1 || missing || (x := 0)": 1.0,
	"0 ? 'a' : on ? 'b' : 'c'": "b", "mode ? 1.5 : 2.5": 1.5, "'' ? 1 : 2": int64(2),

	"a := 1; a += 0.5": 1.5, "a := 1; a += 2": int64(3), "a := 1.5; a = 2": 2.0, "a := b := 2; a * b": 4.0,
	"a := 8 a /= 2\na -= 1;; a *= 2;": int64(6), "mode += '2'": "dock2", "active = '5'": 5, "active = 'BLUE'": 2,
	"on = false": false, "port = 'x'": "x", "typed *= 4": 4, "typed = 'BLUE'": 2, "a := id": int64(1<<60 + 1),
	"a := goal": point{3, 4}, "@far += 1": 10, "배터리 := 5; गति := 2; 배터리 * गति": 10.0, "a := 1; a\n(a + 1)": 2.0,

	"ms": int64(7), "ms + 1": 8.0, "ms == 'abc'": 0.0, "ms .. 's'": "007s", "ms = 'text'": "text",
	"!off": 1.0, "off == false": 1.0, "off ? 1 : 2": int64(2),

	"abs(-2) + hypot(active, 4)": 7.0, "fma(2, 3, 4)": 10.0, "upper (mode)": "DOCK", "upper(ms)": "007",
	"ready() && holds('Safe')": 1.0, "norm(goal)": 5.0, "count('a')": 0, "count('a', 1, 2)": 2,
}

func TestResults(t *testing.T) {
	for src, want := range results {
		for _, w := range []*world{newWorld(t), newWorld(t).share()} {
			if got, err := w.run(src); err != nil || got.Any() != want {
				t.Errorf("%s = %T %v, %v; want %T %[5]v", src, got.Any(), got, err, want)
			}
		}
	}
}

var failures = map[string]string{
	" ":              "column 2: the script is empty",
	"1 +":            "column 4: expected a value, found the end of the script",
	"(1; 2)":         `column 3: expected ")", found ";"`,
	"1 ? 2":          `column 6: expected ":"`,
	"속도 := 'abc":     "column 7: the string has no closing quote",
	"a := 1;\n  b $": `script line 2, column 5: unexpected "$"`,
	"{a} > 1":        "without braces",
	"\x1b[2J":        `unexpected "\x1b"`,
	"3rd":            `"3rd" is not a valid number`,
	"65.":            "not a valid number",
	"1.e3":           "not a valid number",
	"3e+":            "not a valid number",
	"0x":             "not a valid number",
	"1e999":          "not a valid number",
	"@":              "a name after @",
	"1 = 2":          "column 3: the left side of = must be a name",
	"isSet('a')":     "one name, without quotes",
	"hipot(1, 2)":    `unknown function "hipot"; did you mean "hypot"?`,
	"isset(a)":       `did you mean "isSet"?`,
	"abs(1, 2)":      "abs takes 1 argument, not 2",
	"count()":        "at least 1 argument, not 0",

	"1 + nope":           `column 5: "nope" has no value`,
	"nope > 1":           `column 1: "nope" has no value`,
	"nope = 1":           "create it with :=",
	"nope += 1":          "needs a value to start from",
	"1 - mode":           `column 3: - needs a number, not "dock"`,
	"mode + active":      `+ needs a number, not "dock"`,
	"active + mode":      `+ needs a number, not "dock"`,
	"goal .. 'a'":        "cannot join a script.point",
	"1 ^ 0.5":            "^ needs a whole number",
	"mode && 1":          `"dock" is neither true nor false`,
	"mode > 1":           `column 6: cannot compare "dock" with 1`,
	"goal == goal":       "cannot compare",
	"mode = 1":           `column 6: cannot assign to "mode": it holds a string`,
	"active = 'x'":       "it holds a number",
	"goal = 1":           "cannot use 1 as script.point",
	"typed += 0.5":       "cannot use 1.5 as int",
	"abs(mode)":          `argument 1 of abs: cannot use "dock" as float64`,
	"count('a', 1, 1.5)": "argument 3 of count",
	"none()":             "none returned nil",
}

func TestErrors(t *testing.T) {
	for src, want := range failures {
		if got, err := newWorld(t).run(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v; want an error with %s", src, got, err, want)
		}
	}
	if _, err := newWorld(t).run("1 + plan(goal)"); !errors.Is(err, errNoPath) {
		t.Errorf("a function's error came back as %v", err)
	}
	w := newWorld(t)
	if _, err := w.compile(t, "1; mode").Test(w.slots); err == nil || !strings.HasPrefix(err.Error(), "column 4") {
		t.Errorf("a string as a condition gave %v", err)
	}
}

func TestNewFuncRefuses(t *testing.T) {
	var nilFunc func() int
	for _, fn := range []any{nil, 3, nilFunc, func() {}, errors.New, func() (a, b int) { return }} {
		if _, err := NewFunc(fn); err == nil {
			t.Errorf("NewFunc took a %T", fn)
		}
	}
}

func TestNesting(t *testing.T) {
	for _, wrap := range [][2]string{{"(", ")"}, {"-", ""}, {"abs(", ")"}, {"0 ? 0 : ", ""}, {"a := ", ""}, {"1 || 1 + 1 * (", ")"}} {
		for depth, refused := range map[int]bool{maxNesting: false, maxNesting + 1: true, 1_000_000: true} {
			_, err := newWorld(t).run(strings.Repeat(wrap[0], depth) + "1" + strings.Repeat(wrap[1], depth))
			if refused != (err != nil) || refused && !strings.Contains(err.Error(), "more than 1000 deep") {
				t.Errorf("%d times %q: %v", depth, wrap[0], err)
			}
		}
	}
}

func TestLongScripts(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(4 << 20))
	const n = 100_000
	for tail, want := range map[string]float64{"+1": n + 1, "; a += 1": n + 1, "&&1": 1, "==1": 1, "|2": 3} {
		got, err := newWorld(t).run("a := 1" + strings.Repeat(tail, n))
		if f, _ := got.Number(); f != want {
			t.Errorf("%q repeated = %v, %v", tail, got, err)
		}
	}
	_, err := newWorld(t).run(strings.Repeat("mode += mode;", 100))
	if err == nil || !strings.Contains(err.Error(), "64 KiB") {
		t.Errorf("a string that doubles gave %v", err)
	}
}

func TestSharedAdditionIsAtomic(t *testing.T) {
	w := newWorld(t).share()
	s := w.compile(t, "active += 1")
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 5000 {
				s.Run(w.slots)
			}
		})
	}
	group.Wait()
	if got := w.entry("active").Load().Any(); got != 20003 {
		t.Errorf("active = %v, want 20003", got)
	}
}

var everyday = map[string]string{
	"condition":  "active == 3 && battery > 20",
	"arithmetic": "battery * 0.5 + active > 10",
	"string":     "mode == 'dock'",
	"count":      "typed += 1",
	"assign":     "battery = battery + 0.001",
	"toggle":     "on = !on; 1",
	"copy":       "mode = 'dock'; other = active",
	"call":       "hypot(active, battery) > 1 && holds('Safe')",
}

func TestNoAllocation(t *testing.T) {
	for _, src := range everyday {
		for _, w := range []*world{newWorld(t), newWorld(t).share()} {
			s := w.compile(t, src)
			allocs := testing.AllocsPerRun(10, func() {
				if ok, err := s.Test(w.slots); !ok {
					t.Errorf("%s is false: %v", src, err)
				}
				s.Run(w.slots)
			})
			if allocs != 0 {
				t.Errorf("%s allocates %v times", src, allocs)
			}
		}
	}
}

func BenchmarkScript(b *testing.B) {
	for name, src := range everyday {
		b.Run(name, func(b *testing.B) {
			w := newWorld(b)
			s := w.compile(b, src)
			b.ReportAllocs()
			for b.Loop() {
				s.Test(w.slots)
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	w := newWorld(b)
	b.ReportAllocs()
	for b.Loop() {
		w.compile(b, everyday["condition"])
	}
}

// FuzzCompile also checks the quick paths: shared entries never take them.
func FuzzCompile(f *testing.F) {
	for src := range results {
		f.Add(src)
	}
	for src := range failures {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		plain, shared, tested := newWorld(t), newWorld(t).share(), newWorld(t)
		_, inspectErr := Inspect(src)
		s, err := Compile(src, tested.Env)
		if err != nil {
			return
		}
		if inspectErr != nil {
			t.Fatalf("it compiles, but Inspect says: %v", inspectErr)
		}
		a, errA := plain.run(src)
		b, errB := shared.run(src)
		if a.String() != b.String() || reflect.TypeOf(a.Any()) != reflect.TypeOf(b.Any()) || (errA == nil) != (errB == nil) {
			t.Fatalf("plain entries give %v, %v; shared ones %v, %v", a, errA, b, errB)
		}
		truth, err := s.Test(tested.slots)
		if n, ok := a.Number(); ok && (err != nil || truth != (n != 0)) {
			t.Fatalf("Run gives %v, but Test %v, %v", a, truth, err)
		}
	})
}
