package btotel_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bough/bough"
	btotel "github.com/bough/bough/otel"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"
)

type traced struct {
	*bough.Instance
	provider *sdk.TracerProvider
	exporter *tracetest.InMemoryExporter
	recorder *tracetest.SpanRecorder
}

func compile(t *testing.T, root *bough.Node) *bough.Tree[any] {
	t.Helper()
	tree, err := bough.Compile[any](root)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func start(t *testing.T, root *bough.Node) *traced {
	t.Helper()
	m := &traced{exporter: tracetest.NewInMemoryExporter(), recorder: tracetest.NewSpanRecorder()}
	m.provider = sdk.NewTracerProvider(sdk.WithSyncer(m.exporter), sdk.WithSpanProcessor(m.recorder))
	m.Instance = compile(t, root).New(nil, btotel.Spans(m.provider))
	return m
}

func (m *traced) open() int { return len(m.recorder.Started()) - len(m.recorder.Ended()) }

func (m *traced) expect(t *testing.T, want ...string) {
	t.Helper()
	if got := outline(m.exporter.GetSpans(), trace.SpanID{}, ""); got != strings.Join(want, "\n")+"\n" || m.open() != 0 {
		t.Errorf("%d spans are open, and the rest are:\n%s", m.open(), got)
	}
}

func endless(name string) *bough.Node {
	return bough.Poll(name, func(any) bough.Status { return bough.Running }, nil)
}

func TestPreemption(t *testing.T) {
	emergency := false
	m := start(t, bough.ReactiveFallback(
		bough.Sequence(bough.If("IsEmergency", func(any) bool { return emergency }), endless("Stop")),
		endless("Drive"),
	))
	m.Tick()
	m.Tick()
	emergency = true
	m.Tick()
	m.Halt()
	m.expect(t, "ReactiveFallback HALTED", "  Drive HALTED", "  Sequence HALTED", "    Stop HALTED")
	attrs := map[string]any{}
	for _, attr := range m.exporter.GetSpans()[0].Attributes {
		attrs[string(attr.Key)] = attr.Value.AsInterface()
	}
	for key, want := range map[string]any{
		"bough.node.path": "ReactiveFallback/Drive", "bough.tick.start": int64(1), "bough.tick.end": int64(3),
		"bough.cause": "Drive was halted because IsEmergency succeeded",
	} {
		if attrs[key] != want {
			t.Errorf("%s is %v, want %v", key, attrs[key], want)
		}
	}
}

func TestError(t *testing.T) {
	m := start(t, bough.ParallelAll(1, endless("Drive"), bough.Do("Beep", func(any) error { panic("oops") })))
	m.Tick()
	const cause = ": ParallelAll/Beep: panic: oops)"
	m.expect(t,
		"ParallelAll ERROR (ParallelAll was halted because of an error"+cause,
		"  Drive ERROR (Drive was halted because of an error"+cause,
		"  Beep ERROR (Beep met an error"+cause)
}

func TestAnErrorThatEndsNoSpanGetsItsOwn(t *testing.T) {
	m := start(t, bough.If("IsClear", func(any) bool { panic("no map") }))
	m.Tick()
	m.expect(t, "error ERROR (IsClear: panic: no map)")

	m = start(t, bough.Go("Drive", func(_ any, ctx context.Context) error { <-ctx.Done(); panic("no brakes") }))
	m.Tick()
	m.Halt()
	m.Wait(t.Context())
	m.expect(t, "Drive HALTED", "error ERROR (Drive: panic: no brakes)")
}

func TestCleanupKeepsItsSpanAcrossASwap(t *testing.T) {
	var m *traced
	release := make(chan struct{})
	m = start(t, bough.TryCatch(
		bough.Go("Drive", func(any, context.Context) error { <-release; return nil }),
		bough.Go("Park", func(_ any, ctx context.Context) error {
			_, span := m.provider.Tracer("test").Start(ctx, "brake")
			span.End()
			return nil
		}),
	).With("catch_on_halt", true))
	m.Tick()
	if err := m.Swap(compile(t, bough.AlwaysSuccess()).Program); err != nil {
		t.Fatal(err)
	}
	close(release)
	if err := m.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	m.Tick()
	m.expect(t, "TryCatch HALTED", "  Drive HALTED", "  brake", "AlwaysSuccess SUCCESS")
}

func TestCleanupGoesUnderTheRunThatWasHalted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		isClear, braking := true, make(chan struct{})
		m := start(t, bough.ReactiveSequence(bough.If("IsClear", func(any) bool { return isClear }), bough.TryCatch(
			bough.Go("Drive", func(any, context.Context) error { <-braking; return nil }),
			bough.Sequence(bough.Sleep(time.Second)),
		).With("catch_on_halt", true)))
		m.Tick()
		isClear = false
		m.Tick()
		close(braking)
		synctest.Wait()
		isClear = true
		m.Tick() // the cleanup starts, and the TryCatch starts again and waits for it
		m.Halt()
		m.Wait(t.Context())
		m.expect(t, "ReactiveSequence FAILURE (ReactiveSequence failed because IsClear failed)",
			"  TryCatch HALTED", "    Drive HALTED", "    Sequence SUCCESS", "      Sleep SUCCESS")
	})
}

// stalled is an exporter that returns only when its channel is closed.
type stalled chan struct{}

func (s stalled) ExportSpans(context.Context, []sdk.ReadOnlySpan) error { <-s; return nil }
func (s stalled) Shutdown(context.Context) error                        { return nil }

func TestStalledExporterDelaysNoTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		exporter, began := make(stalled), time.Now()
		provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter))
		m := compile(t, bough.AlwaysSuccess()).New(nil, btotel.Spans(provider))
		for range 3 * sdk.DefaultMaxQueueSize {
			m.Tick()
		}
		if took := time.Since(began); took != 0 {
			t.Errorf("the ticks waited for %v", took)
		}
		close(exporter)
		provider.Shutdown(t.Context())
	})
}

func TestCancelledRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m := start(t, bough.Go("Drive", func(_ any, ctx context.Context) error { cancel(); <-ctx.Done(); return nil }))
	m.Run(ctx)
	m.expect(t, "Drive HALTED")
}

func randomTree(r *rand.Rand, depth int) *bough.Node {
	if depth == 0 {
		// One result in twelve is no status, and so an error.
		return bough.Poll("Leaf", func(any) bough.Status { return bough.Status(min(r.IntN(12), 1) * (1 + r.IntN(4))) }, nil)
	}
	a, b := randomTree(r, depth-1), randomTree(r, r.IntN(depth))
	return []*bough.Node{
		bough.Sequence(a, b), bough.ReactiveFallback(a, b), bough.ReactiveSequence(a, b), bough.ParallelCount(1, 1, a, b),
		bough.TryCatch(a, b).With("catch_on_halt", true), bough.Inverter(a), bough.Repeat(2, a),
	}[r.IntN(7)]
}

func TestOpenSpansAreTheRunningNodes(t *testing.T) {
	for seed := range uint64(200) {
		m := start(t, randomTree(rand.New(rand.NewPCG(seed, 0)), 4))
		for tick := range 20 {
			m.Tick()
			running, waits := 0, false
			for _, n := range m.Program().Nodes() {
				if m.IsRunning(n) {
					running++
					// A TryCatch that waits for its last cleanup has run no action yet, so it has no span.
					waits = waits || n.Node.ID == "TryCatch" && !m.IsRunning(n.Children[0])
				}
			}
			if m.open() > running || m.open() < running && !waits {
				t.Fatalf("seed %d, tick %d: %d spans are open for %d running nodes", seed, tick, m.open(), running)
			}
		}
		m.Halt()
		for settled := false; !settled; {
			settled, _ = m.Settle()
		}
		if m.open() != 0 {
			t.Fatalf("seed %d: %d spans are open after a halt", seed, m.open())
		}
	}
}
