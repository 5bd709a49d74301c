// Package btotel traces a tree with OpenTelemetry. Each run of an action is a span,
// under spans for the nodes above it, under the span of the context given to Run.
// A goroutine action finds its own span in its context.
package btotel

import (
	"context"

	"github.com/bough/bough"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// Spans returns an option that traces an instance. Instances may share it. A span ends
// with its node's run, so halt an instance that you tick yourself before you drop it.
func Spans(provider trace.TracerProvider) bough.Option {
	tracer := provider.Tracer("github.com/bough/bough/otel")
	return func(m *bough.Instance) {
		s := &spans{tracer: tracer}
		bough.WithListener(s.listen)(m)
		bough.WithActionContext(s.passOn)(m)
	}
}

// spans is the tracing of one instance.
type spans struct {
	tracer  trace.Tracer
	program *bough.Program
	open    []trace.Span // by node
	// latest holds the span of each goroutine action's last run, open or not: cleanup
	// begins after it is halted, and even after its tree is swapped out.
	latest, beforeSwap map[*bough.NodeInfo]trace.Span
}

func (s *spans) listen(t *bough.Trace) {
	if t.Program != s.program {
		s.program, s.open = t.Program, make([]trace.Span, len(t.Program.Nodes()))
		s.latest, s.beforeSwap = map[*bough.NodeInfo]trace.Span{}, s.latest
	}
	told := false // whether a span has ended in the trace's error
	for i, e := range t.Events {
		switch n := t.Node(e); {
		// A restored action resumes without having started here.
		case e.Kind == bough.Start || e.Kind == bough.Resume:
			if n.Node.IsAction() {
				s.spanOf(t, n)
			}
		case s.open[e.Node] != nil:
			told = end(s.open[e.Node], t, i) == errorOutcome || told
			s.open[e.Node] = nil
		}
	}
	if t.Err != nil && !told {
		s.reportError(t)
	}
}

const errorOutcome = "ERROR"

// reportError gives a span of its own to an error that ended none, such as a
// condition's, or the panic of an action that was halted earlier.
func (s *spans) reportError(t *bough.Trace) {
	_, span := s.tracer.Start(t.Context(), "error", trace.WithAttributes(
		attribute.String("bough.outcome", errorOutcome), attribute.Int64("bough.tick.end", t.Tick)))
	span.SetStatus(codes.Error, t.Err.Error())
	span.RecordError(t.Err)
	span.End()
}

// spanOf returns a running node's span. A node above an action gets one only now,
// so a branch that merely asks conditions on every tick makes none.
func (s *spans) spanOf(t *bough.Trace, n *bough.NodeInfo) trace.Span {
	if span := s.open[n.Index]; span != nil {
		return span
	}
	ctx := t.Context()
	if n.Parent != nil {
		ctx = trace.ContextWithSpan(ctx, s.spanOf(t, n.Parent))
	}
	_, span := s.tracer.Start(ctx, n.Label(), trace.WithAttributes(attributesOf(n)...))
	span.SetAttributes(attribute.Int64("bough.tick.start", t.Tick))
	if s.open[n.Index] = span; n.Node.Def.Work != nil {
		s.latest[n] = span
	}
	return span
}

func attributesOf(n *bough.NodeInfo) []attribute.KeyValue {
	attrs := []attribute.KeyValue{
		attribute.String("bough.node.path", n.Path()),
		attribute.String("bough.node.id", n.Node.ID),
		attribute.String("bough.node.kind", n.Node.Kind.String()),
	}
	if pos := n.Node.Pos; pos.File != "" {
		attrs = append(attrs, attribute.String("code.file.path", pos.File), attribute.Int("code.line.number", pos.Line))
	}
	return attrs
}

func end(span trace.Span, t *bough.Trace, event int) (outcome string) {
	defer span.End()
	if !span.IsRecording() {
		return ""
	}
	e, cause := t.Events[event], t.Why(event)
	outcome = e.Status.String()
	switch {
	case e.Kind == bough.Abort || e.Kind == bough.Halt && cause.Because == nil && t.Err != nil:
		outcome = errorOutcome
	case e.Kind == bough.Halt:
		outcome = "HALTED"
	}
	span.SetAttributes(
		attribute.String("bough.outcome", outcome),
		attribute.String("bough.cause", cause.Text),
		attribute.Int64("bough.tick.end", t.Tick),
	)
	if outcome == errorOutcome || e.Status == bough.Failure {
		span.SetStatus(codes.Error, cause.Text)
		if cause.Err != nil && len(cause.Node.Children) == 0 {
			span.RecordError(cause.Err)
		}
	}
	return outcome
}

func (s *spans) passOn(ctx context.Context, action *bough.NodeInfo) context.Context {
	span := s.latest[action]
	if span == nil {
		span = s.beforeSwap[action]
	}
	if span == nil {
		return ctx
	}
	return trace.ContextWithSpan(ctx, span)
}
