package btlog_test

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/btlog"
	"github.com/bough/bough/internal/workload"
)

func logTo(out io.Writer, level slog.Leveler) bough.Option {
	handler := slog.NewTextHandler(out, &slog.HandlerOptions{Level: level, ReplaceAttr: withoutTime})
	return bough.WithListener(btlog.Listener(slog.New(handler)))
}

func compile(t *testing.T, root *bough.Node) *bough.Tree[any] {
	t.Helper()
	tree, err := bough.Compile[any](root)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestLevelMayChangeBetweenTicks(t *testing.T) {
	var out strings.Builder
	var level slog.LevelVar
	events := 0
	m := patrol().New(new(robot), logTo(&out, &level), bough.WithListener(func(t *bough.Trace) { events = len(t.Events) }))
	linesAt := func(l slog.Level) int {
		level.Set(l)
		m.Halt()
		btlog.Flush(t.Context())
		out.Reset()
		m.Tick()
		btlog.Flush(t.Context())
		return strings.Count(out.String(), "\n")
	}
	for l, want := range map[slog.Level]int{slog.LevelError: 0, slog.LevelWarn: 1, slog.LevelInfo: 3} {
		if got := linesAt(l); got != want {
			t.Errorf("at %v: %d lines, want %d:\n%s", l, got, want, &out)
		}
	}
	if got := linesAt(slog.LevelDebug); got != events+1 || !strings.HasSuffix(out.String(), "msg=tick tick=4 status=RUNNING\n") {
		t.Errorf("at Debug, want %d events and the tick:\n%s", events, &out)
	}
}

func TestErrorsAndOddNamesStayOnOneLine(t *testing.T) {
	var out strings.Builder
	broken := bough.Do("a\n\x1b[31m", func(any) error { panic("oops") })
	compile(t, broken).New(nil, logTo(&out, slog.LevelInfo)).Tick()
	btlog.Flush(t.Context())
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if len(lines) != 3 || !strings.HasPrefix(lines[2], "level=ERROR") || !strings.Contains(lines[2], "panic: oops") || strings.Contains(out.String(), "\x1b") {
		t.Errorf("want start, abort and the error:\n%s", &out)
	}
}

type contextKey struct{}

type spy struct {
	slog.Handler
	handle func(context.Context, slog.Record)
}

func (s spy) Handle(ctx context.Context, r slog.Record) error {
	s.handle(ctx, r)
	return nil
}

func TestRecordsHaveTheRunsContextAndClock(t *testing.T) {
	now, records := time.Unix(1000, 0), 0
	handler := spy{slog.NewTextHandler(io.Discard, nil), func(ctx context.Context, r slog.Record) {
		records++
		if ctx.Value(contextKey{}) != "request" || !r.Time.Equal(now) {
			t.Errorf("%s has the value %v and the time %v", r.Message, ctx.Value(contextKey{}), r.Time)
		}
	}}
	m := compile(t, bough.AlwaysSuccess()).New(nil, bough.WithClock(func() time.Time { return now }), bough.WithListener(btlog.Listener(slog.New(handler))))
	_, err := m.Run(context.WithValue(t.Context(), contextKey{}, "request"))
	btlog.Flush(t.Context())
	if err != nil || records != 2 {
		t.Errorf("%d records, error %v", records, err)
	}
}

// handledBy returns an instance that logs two records on each tick.
func handledBy(t *testing.T, handle func(slog.Record)) *bough.Instance {
	handler := spy{slog.NewTextHandler(io.Discard, nil), func(_ context.Context, r slog.Record) { handle(r) }}
	return compile(t, bough.AlwaysSuccess()).New(nil, bough.WithListener(btlog.Listener(slog.New(handler))))
}

// timeOf ticks an instance, and returns how long that took.
func timeOf(m *bough.Instance, ticks int) time.Duration {
	began := time.Now()
	for range ticks {
		m.Tick()
	}
	return time.Since(began)
}

func TestSlowHandlerHoldsUpOneTickBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		records, delay := 0, time.Second
		m := handledBy(t, func(slog.Record) {
			time.Sleep(delay)
			records++
		})
		for round, want := range []time.Duration{10 * time.Millisecond, 0} {
			took := timeOf(m, 50)
			btlog.Flush(t.Context())
			if took != want || records != 100*(round+1) {
				t.Errorf("round %d took %v, and %d records are out", round, took, records)
			}
		}

		// Once it is prompt again, a tick's records are out when the tick returns.
		records, delay = 0, time.Millisecond
		m.Tick()
		btlog.Flush(t.Context())
		m.Tick()
		if records != 4 {
			t.Errorf("%d records are out, want 4", records)
		}
	})
}

func TestStalledHandlerLosesTheOldestAndSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ticks = 30_000
		var handled, dropped, lastTick int64
		stall := make(chan struct{})
		m := handledBy(t, func(r slog.Record) {
			<-stall
			r.Attrs(func(first slog.Attr) bool {
				if r.Message == "dropped" {
					dropped += first.Value.Int64()
				} else {
					handled, lastTick = handled+1, first.Value.Int64()
				}
				return false
			})
		})
		took := timeOf(m, ticks)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := btlog.Flush(ctx); took != 10*time.Millisecond || err != context.DeadlineExceeded {
			t.Errorf("the ticks took %v, and Flush gave %v", took, err)
		}
		close(stall)
		btlog.Flush(t.Context())
		if dropped == 0 || handled+dropped != 2*ticks || lastTick != ticks {
			t.Errorf("%d records handled, up to tick %d, and %d dropped", handled, lastTick, dropped)
		}
	})
}

func TestQuietTickAllocatesNothing(t *testing.T) {
	m := patrol().New(new(robot), logTo(io.Discard, slog.LevelInfo))
	m.Tick()
	btlog.Flush(t.Context())
	if allocs := testing.AllocsPerRun(100, func() { m.Tick() }); allocs != 0 {
		t.Errorf("%v allocations in a tick that logs nothing", allocs)
	}
}

func BenchmarkLoggedTick(b *testing.B) {
	tree, err := workload.Load("priority")
	if err != nil {
		b.Fatal(err)
	}
	for _, level := range []slog.Level{slog.LevelError, slog.LevelWarn, slog.LevelInfo} {
		b.Run(level.String(), func(b *testing.B) {
			agent := new(workload.Agent)
			m := tree.New(agent, logTo(io.Discard, level))
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				agent.Active = workload.Schedule[n%workload.Cycle]
				m.Tick()
			}
		})
	}
}
