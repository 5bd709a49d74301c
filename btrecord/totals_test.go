package btrecord_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btrecord"
)

// drive ticks once a second. Drive runs, succeeds or fails as each letter says, and "!" halts it.
func drive(t *testing.T, letters string, keep int) *btrecord.Recording {
	var letter rune
	results := map[rune]bough.Status{'r': bough.Running, 's': bough.Success, 'f': bough.Failure}
	tree, err := bough.Compile[any](bough.ReactiveFallback(
		bough.If("Alarm", func(any) bool { return letter == '!' }),
		bough.Poll("Drive", func(any) bough.Status { return results[letter] }, nil),
		bough.Do("Report", func(any) error { return nil }),
	))
	if err != nil {
		t.Fatal(err)
	}
	recorder, now := btrecord.NewRecorder(keep), time.Unix(0, 0)
	m := tree.New(nil, bough.WithListener(recorder.Record), bough.WithClock(func() time.Time { return now }))
	for _, letter = range letters {
		m.Tick()
		now = now.Add(time.Second)
	}
	return recorder.Recording()
}

func TestTotals(t *testing.T) {
	for _, c := range []struct {
		letters string
		keep    int
		want    []string
	}{
		{"", 1, nil},
		{"!!", 9, nil},
		{"rsrrrfr!s", 9, []string{"Drive: 4 runs, 1 failed, 1 halted, 5s, at most 3s from tick 3", "Report: 1 runs, 0 failed, 0 halted, 0s, at most 0s from tick 6"}},
		{"srrr", 9, []string{"Drive: 2 runs, 0 failed, 0 halted, 2s, at most 2s from tick 2"}},
		{"frrrrs", 3, []string{"Drive: 1 runs, 0 failed, 0 halted, 2s, at most 2s from tick 4"}},
	} {
		var got []string
		for _, a := range drive(t, c.letters, c.keep).Totals() {
			got = append(got, fmt.Sprintf("%s: %d runs, %d failed, %d halted, %v, at most %v from tick %d",
				a.Node.Label(), a.Runs, a.Failures, a.Halts, a.Time, a.Longest, a.LongestTick))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.letters, got, c.want)
		}
	}
}

func TestScanAgreesWithFrame(t *testing.T) {
	letters := slices.Repeat([]byte("rrsrf!!"), 1500)
	r := drive(t, string(letters), 10_000)
	within := btrecord.Range{From: 4000, To: 8300}
	next := within.From
	for got := range r.Scan(within) {
		if got.Index != next {
			t.Fatalf("frame %d comes in place of %d", got.Index, next)
		}
		next++
		if got.Index%47 != 0 {
			continue
		}
		want := r.Frame(got.Index)
		if got.Tick != want.Trace.Tick || !got.Time.Equal(want.Time) || got.Program != want.Trace.Program || !slices.Equal(got.Events, want.Trace.Events) {
			t.Fatalf("got %+v, want %+v", got, want.Trace)
		}
	}
	if next != within.To {
		t.Errorf("the scan ends at %d", next)
	}
}
