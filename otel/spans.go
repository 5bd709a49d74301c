// Package btotel traces a tree with OpenTelemetry. Each run of an action is a span,
// under spans for the nodes above it, under the span of the context given to Run.
// A goroutine action finds its own span in its context.
package btotel

import (
	"cmp"
	"context"

	"github.com/bough/bough"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// Spans returns an option that traces an instance. Instances may share it. A span ends
// with its node's run, so halt an instance that you tick yourself, and wait for it, before you drop it.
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
	cleanup []bool       // by node: it is a TryCatch's last child, and runs because that was halted
	// halted holds the span in which each TryCatch was last halted, for its cleanup to go
	// under: that runs afterwards, and even after its tree is swapped out.
	halted, beforeSwap map[*bough.NodeInfo]trace.Span
}

func (s *spans) listen(t *bough.Trace) {
	if t.Program != s.program {
		size := len(t.Program.Nodes())
		s.program, s.open, s.cleanup = t.Program, make([]trace.Span, size), make([]bool, size)
		s.halted, s.beforeSwap = map[*bough.NodeInfo]trace.Span{}, s.halted
	}
	told := false // whether a span has ended in the trace's error
	for i, e := range t.Events {
		switch {
		// A restored action resumes without having started here.
		case e.Kind == bough.Start || e.Kind == bough.Resume:
			s.enter(t, i)
		case s.open[e.Node] != nil:
			outcome := s.leave(t, i)
			told = told || outcome == errorOutcome
		}
	}
	if t.Err != nil && !told {
		s.reportError(t)
	}
}

func (s *spans) enter(t *bough.Trace, event int) {
	n := t.Node(t.Events[event])
	if s.open[n.Index] != nil {
		return
	}
	if isTryCatch(n.Parent) && n.End == n.Parent.End {
		s.cleanup[n.Index] = t.Why(event).Because == n.Parent
	}
	if n.Node.IsAction() {
		s.spanOf(t, n)
	}
}

func (s *spans) leave(t *bough.Trace, event int) (outcome string) {
	e := t.Events[event]
	span := s.open[e.Node]
	s.open[e.Node] = nil
	if n := t.Node(e); e.Kind == bough.Halt && isTryCatch(n) {
		s.halted[n] = span
	}
	return end(span, t, event)
}

func isTryCatch(n *bough.NodeInfo) bool {
	return n != nil && n.Node.Def.Builtin && n.Node.Def.ID == "TryCatch"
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
	if parent := s.parentOf(t, n); parent != nil {
		ctx = trace.ContextWithSpan(ctx, parent)
	}
	_, span := s.tracer.Start(ctx, n.Label(), trace.WithAttributes(attributesOf(n)...))
	span.SetAttributes(attribute.Int64("bough.tick.start", t.Tick))
	s.open[n.Index] = span
	return span
}

// parentOf returns the span that a node's goes under, or nil for that of the run.
func (s *spans) parentOf(t *bough.Trace, n *bough.NodeInfo) trace.Span {
	switch {
	case n.Parent == nil:
		return nil
	case s.cleanup[n.Index] && s.open[n.Parent.Index] == nil:
		return s.halted[n.Parent]
	}
	return s.spanOf(t, n.Parent)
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

// passOn gives a goroutine action its span. Cleanup that outlives a swap or a reset has no
// events, and so no spans: it gets that of its TryCatch.
func (s *spans) passOn(ctx context.Context, action *bough.NodeInfo) context.Context {
	if i := action.Index; i < len(s.open) && s.open[i] != nil && s.program.Nodes()[i] == action {
		return trace.ContextWithSpan(ctx, s.open[i])
	}
	for n := action; n != nil; n = n.Parent {
		if span := cmp.Or(s.halted[n], s.beforeSwap[n]); span != nil {
			return trace.ContextWithSpan(ctx, span)
		}
	}
	return ctx
}
