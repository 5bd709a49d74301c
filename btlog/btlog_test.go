package btlog_test

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"testing"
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
		out.Reset()
		m.Tick()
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
		if records++; ctx.Value(contextKey{}) != "request" || !r.Time.Equal(now) {
			t.Errorf("%s has the value %v and the time %v", r.Message, ctx.Value(contextKey{}), r.Time)
		}
	}}
	m := compile(t, bough.AlwaysSuccess()).New(nil, bough.WithClock(func() time.Time { return now }), bough.WithListener(btlog.Listener(slog.New(handler))))
	if _, err := m.Run(context.WithValue(t.Context(), contextKey{}, "request")); err != nil || records != 2 {
		t.Errorf("%d records, error %v", records, err)
	}
}

func TestQuietTickAllocatesNothing(t *testing.T) {
	m := patrol().New(new(robot), logTo(io.Discard, slog.LevelInfo))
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
