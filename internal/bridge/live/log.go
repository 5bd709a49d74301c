package live

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/calls"
	"github.com/bough/bough/internal/view/tracetext"
)

// changeLog prints what each tick of a live run changed, as it happens.
type changeLog struct {
	out        io.Writer
	lines      []byte // of this tick
	reader     calls.Reader
	began, now time.Time
	answers    map[*bough.NodeInfo]bough.Status // of leaves that last ended in the tick that started them
	running    map[*bough.NodeInfo]bool         // the leaves that were last told of as running
	watcher    *bough.Watcher
	entries    map[string]string // as they were last printed
}

func newChangeLog(w io.Writer) *changeLog {
	return &changeLog{out: w, answers: map[*bough.NodeInfo]bough.Status{}, running: map[*bough.NodeInfo]bool{}, entries: map[string]string{}}
}

func (l *changeLog) add(trace *bough.Trace) error {
	l.now, l.lines = trace.Time(), l.lines[:0]
	if l.watcher == nil {
		l.began, l.watcher = l.now, trace.Instance().Blackboard().Watch()
	}
	l.addEntries()
	for _, call := range l.reader.Read(trace) {
		if call.OfLeaf() {
			l.addCall(trace, call)
		}
	}
	switch trace.Status {
	case bough.Success, bough.Skipped:
		l.print(trace.Status.String())
	case bough.Failure:
		l.print("FAILURE: " + calls.WhyFailed(trace))
	}
	_, err := l.out.Write(l.lines)
	return err
}

func (l *changeLog) addCall(trace *bough.Trace, call calls.Call) {
	wasRunning := l.running[call.Node]
	l.running[call.Node] = call.Status == bough.Running
	switch {
	case call.Kind == bough.Halt && trace.Err != nil:
		l.print(call.Node.Label() + " was halted because of an error")
	case call.Kind == bough.Halt:
		l.print(trace.Why(call.Event).Text)
	case call.Status == bough.Running && call.Kind == bough.Start:
		delete(l.answers, call.Node)
		l.print(call.Node.Label() + " started")
	case call.Status == bough.Running && !wasRunning: // after a restart or a reload
		l.print(call.Node.Label() + " resumed")
	case call.Status == bough.Running || call.Status == 0:
	case call.Kind == bough.Resume:
		l.print(trace.Why(call.End).Text)
	case l.answers[call.Node] != call.Status:
		l.answers[call.Node] = call.Status
		l.print(trace.Why(call.End).Text)
	}
}

func (l *changeLog) addEntries() {
	changes := l.watcher.Changes()
	slices.SortStableFunc(changes, func(a, b bough.Change) int { return strings.Compare(a.Name, b.Name) })
	for _, change := range changes {
		if change.Value() == nil {
			delete(l.entries, change.Name)
		} else if text := tracetext.Value(change.Value()); text != l.entries[change.Name] {
			l.entries[change.Name] = text
			l.print(change.Name + " = " + shorten(text))
		}
	}
}

func shorten(value string) string {
	const most = 200
	return plain.Clip(value, most)
}

func (l *changeLog) print(text string) {
	l.lines = fmt.Appendf(l.lines, "%8.3fs  %s\n", l.now.Sub(l.began).Seconds(), plain.Text(text))
}
