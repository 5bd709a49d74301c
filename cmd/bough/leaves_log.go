package main

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/calls"
	"github.com/bough/bough/internal/view/tracetext"
)

// changeLog prints what each tick of a live run changed, as it happens.
type changeLog struct {
	out        *bufio.Writer
	reader     calls.Reader
	began, now time.Time
	answers    map[*bough.NodeInfo]bough.Status // of leaves that last ended in the tick that started them
	entries    map[string]string
}

func newChangeLog(w io.Writer) *changeLog {
	return &changeLog{out: bufio.NewWriter(w), answers: map[*bough.NodeInfo]bough.Status{}}
}

func (l *changeLog) add(trace *bough.Trace) error {
	if l.now = trace.Time(); l.began.IsZero() {
		l.began = l.now
	}
	l.addEntries(trace.Instance().Blackboard())
	for _, call := range l.reader.Read(trace) {
		if call.OfLeaf() {
			l.addCall(trace, call)
		}
	}
	switch trace.Status {
	case bough.Success, bough.Skipped:
		l.print(trace.Status.String())
	case bough.Failure:
		l.print("FAILURE: " + trace.Why(len(trace.Events)-1).Text)
	}
	return l.out.Flush()
}

func (l *changeLog) addCall(trace *bough.Trace, call calls.Call) {
	switch {
	case call.Kind == bough.Halt && trace.Err != nil:
		l.print(call.Node.Label() + " was halted because of an error")
	case call.Kind == bough.Halt:
		l.print(trace.Why(call.Event).Text)
	case call.Status == bough.Running && call.Kind == bough.Start:
		delete(l.answers, call.Node)
		l.print(call.Node.Label() + " started")
	case call.Status == bough.Running || call.Status == 0:
	case call.Kind == bough.Resume:
		l.print(trace.Why(call.End).Text)
	case l.answers[call.Node] != call.Status:
		l.answers[call.Node] = call.Status
		l.print(trace.Why(call.End).Text)
	}
}

func (l *changeLog) addEntries(blackboard *bough.Blackboard) {
	entries := make(map[string]string, len(l.entries))
	for name, value := range blackboard.All() {
		if entries[name] = tracetext.Value(value); entries[name] != l.entries[name] {
			l.print(name + " = " + shorten(entries[name]))
		}
	}
	l.entries = entries
}

func shorten(value string) string {
	const most = 200
	return plain.Clip(value, most)
}

func (l *changeLog) print(text string) {
	fmt.Fprintf(l.out, "%8.3fs  %s\n", l.now.Sub(l.began).Seconds(), plain.Text(text))
}
