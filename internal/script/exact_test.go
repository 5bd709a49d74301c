package script

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough/internal/board"
)

// gives checks scripts against a value, or against part of an error's text if want is an error.
func gives(t *testing.T, cases map[string]any) {
	t.Helper()
	for src, want := range cases {
		for _, w := range []*world{newWorld(t), newWorld(t).share()} {
			got, err := w.run(src)
			if cause, refused := want.(error); refused {
				if err == nil || !strings.Contains(err.Error(), cause.Error()) {
					t.Errorf("%s = %v, %v; want an error with %q", src, got, err, cause)
				}
			} else if err != nil || got.Any() != want {
				t.Errorf("%s = %T %v, %v; want %T %[5]v", src, got.Any(), got, err, want)
			}
		}
	}
}

func TestLargeWholeNumbers(t *testing.T) {
	const id = 1<<60 + 1
	loses := errors.New("would lose digits")
	gives(t, map[string]any{
		"id += 1": int64(id + 1), "id - other": 1.0, "-id": int64(-id), "id + -1": int64(id - 1), "id * (1 + 1)": int64(2 * id),
		"id + 1e3": int64(id + 1000), "(on ? id : 0.5) + 1": int64(id + 1), "a := 1.5; a = id": int64(id),
		"a := 9007199254740991; a += 2": int64(1<<53 + 1), "(active + 0) * 3002399751580331": int64(1<<53 + 1),
		"typed = 1700000000 * 1000000000 + 1": 1700000000000000001, "other = '1152921504606846977'": int64(id),
		"id * 8": uint64(8 * id), "0xFFFFFFFFFFFFFFFF | 0": uint64(math.MaxUint64), "-9223372036854775808": int64(math.MinInt64),
		"id == other + 1": 1.0, "id == '1152921504606846976'": 0.0, "id > 1152921504606846976.0": 1.0, "-id < -other": 1.0,
		"18446744073709551615 < 18446744073709551616.0": 1.0, "id / 1e9 > 1e9": 1.0, "1e30 * 2 + 1": 2e30, "1e15 * 1e15": 1e30,
		"id * 16": loses, "id / 2": loses, "id + 0.5": loses, "18446744073709551615 + 1": loses, "4294967297 * 4294967297": loses,
		"18446744073709551617": errors.New("more than 64 bits"),
	})
}

func TestAnEntryTypedAsAFloatRoundsWhatIsCalculated(t *testing.T) {
	w := newWorld(t)
	w.entry("score").Declare(reflect.TypeFor[float64]())
	if got, err := w.run("score = 9007199254740991; score *= 3"); err != nil || got.Any() != 3*9007199254740991.0 {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := w.run("score = id"); err == nil {
		t.Errorf("an ID was copied as %v", got)
	}
}

func TestArithmeticAgreesWithBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() *big.Int {
		n := new(big.Int).SetUint64(random.Uint64() >> random.IntN(64))
		if n.IsInt64() && random.IntN(2) == 0 {
			n.Neg(n)
		}
		return n
	}
	for op, exact := range map[string]func(z, x, y *big.Int) *big.Int{"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul} {
		w := newWorld(t)
		for _, script := range []*Script{w.compile(t, "a "+op+" b"), w.compile(t, "a "+op+"= b")} {
			for range 3000 {
				a, b := number(), number()
				w.entry("a").Reset(board.Literal(a.String()).Resolve())
				w.entry("b").Reset(board.Literal(b.String()).Resolve())
				want := exact(new(big.Int), a, b)
				got, err := script.Run(w.slots)
				fits := want.IsInt64() || want.IsUint64()
				if fits != (err == nil) || fits && got.String() != want.String() && got.String() != "-0" {
					t.Fatalf("%v %s %v = %v, %v; want %v", a, op, b, got, err, want)
				}
			}
		}
	}
}

func TestADurationKeepsItsUnit(t *testing.T) {
	noUnit := errors.New("needs its unit")
	gives(t, map[string]any{
		"wait * 2": 2 * time.Second, "0.5 * wait": time.Second / 2, "wait / 4": time.Second / 4, "-wait": -time.Second,
		"wait + wait": 2 * time.Second, "wait -= '200ms'": 800 * time.Millisecond, "wait *= 1.5": 1500 * time.Millisecond,
		"wait / '1ms'": 1000.0, "wait > 0": 1.0, "wait == '1000ms'": 1.0, "wait = 0": time.Duration(0), "a := 1; a = wait": time.Second,
		"wait + 500": noUnit, "wait += 500": noUnit, "wait = 500": noUnit, "wait > 500": noUnit, "wait < active": noUnit, "1 / wait": noUnit,
		"typed = wait": errors.New("length of time"), "abs(wait)": errors.New("length of time"),
		"wait * wait": errors.New("cannot multiply"), "wait / 0": errors.New("out of range"), "wait * 1e10": errors.New("out of range"),
	})
}
