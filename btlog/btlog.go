// Package btlog writes an instance's events to a [slog.Logger].
//
//	Error  an error that ended a tick, and records that were dropped
//	Warn   an action that failed
//	Info   an action that started, succeeded, was skipped or was halted
//	Debug  every other event, and each tick's status
package btlog

import (
	"context"
	"log/slog"

	"github.com/bough/bough"
)

// Listener returns a listener that logs to logger, or to [slog.Default] if that is nil.
// Instances may share it. Records have the instance's time and the context of its Run.
//
// The handler runs on another goroutine, so a slow or stalled one holds up no tree: a tick
// waits 10 ms for it at most, and later ones not at all until it has caught up. See [Flush].
func Listener(logger *slog.Logger) bough.Listener {
	q := new(queue)
	return func(t *bough.Trace) {
		to := logger
		if to == nil {
			to = slog.Default()
		}
		l := tickLog{trace: t, ctx: t.Context(), handler: to.Handler()}
		l.write()
		if len(l.records) > 0 {
			q.send(&batch{ctx: l.ctx, handler: l.handler, records: l.records})
		}
	}
}

// tickLog makes the records of one trace.
type tickLog struct {
	trace   *bough.Trace
	ctx     context.Context
	handler slog.Handler
	records []slog.Record
}

func (l *tickLog) write() {
	t, least := l.trace, l.leastLevel()
	if least <= slog.LevelWarn {
		for i, e := range t.Events {
			// Most events are no failures, and are passed over without a look at their node.
			if least == slog.LevelWarn && e.Status != bough.Failure {
				continue
			}
			if level := levelOf(t.Node(e), e); level >= least {
				l.event(level, i)
			}
		}
	}
	switch {
	case t.Err != nil && least <= slog.LevelError:
		l.log(slog.LevelError, "error", slog.Any("error", t.Err))
	case !t.Between && least == slog.LevelDebug:
		l.log(slog.LevelDebug, "tick", slog.String("status", t.Status.String()))
	}
}

// leastLevel asks the handler once a tick what it wants, rather than once an event.
func (l *tickLog) leastLevel() slog.Level {
	for _, level := range [...]slog.Level{slog.LevelDebug, slog.LevelInfo, slog.LevelWarn, slog.LevelError} {
		if l.handler.Enabled(l.ctx, level) {
			return level
		}
	}
	return slog.LevelError + 1
}

func levelOf(n *bough.NodeInfo, e bough.Event) slog.Level {
	switch {
	case e.Kind == bough.Resume || e.Kind == bough.Bypass || !n.Node.IsAction():
		return slog.LevelDebug
	case e.Status == bough.Failure:
		return slog.LevelWarn
	}
	return slog.LevelInfo
}

func (l *tickLog) event(level slog.Level, index int) {
	e, cause := l.trace.Events[index], l.trace.Why(index)
	attrs := append(make([]slog.Attr, 0, 4), slog.String("path", cause.Node.Path()))
	if e.Status != 0 {
		attrs = append(attrs, slog.String("status", e.Status.String()))
	}
	// The cause of a leaf's own result would only repeat the event.
	ownResult := e.Kind == bough.Finish && len(cause.Node.Children) == 0
	if e.Kind == bough.Halt || cause.Because != nil && !ownResult {
		attrs = append(attrs, slog.String("cause", cause.Text))
	}
	if cause.Err != nil && e.Kind != bough.Start && e.Kind != bough.Resume {
		attrs = append(attrs, slog.Any("error", cause.Err))
	}
	l.log(level, e.Kind.String(), attrs...)
}

// log keeps users' text out of the message, which not every handler quotes.
func (l *tickLog) log(level slog.Level, message string, attrs ...slog.Attr) {
	record := slog.NewRecord(l.trace.Time(), level, message, 0)
	record.AddAttrs(slog.Int64("tick", l.trace.Tick))
	record.AddAttrs(attrs...)
	l.records = append(l.records, record)
}
