package tracetext

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/internal/view/calls"
)

// JSONL writes a line of JSON for each tick.
type JSONL struct {
	out    *bufio.Writer
	reader calls.Reader
	line   []byte

	// A long list that stays as it is, such as a Loop's, is encoded once.
	board   *bough.Blackboard
	watcher *bough.Watcher
	encoded map[string][]byte
}

// NewJSONL returns a writer of JSON lines.
func NewJSONL(w io.Writer) *JSONL { return &JSONL{out: bufio.NewWriterSize(w, 64<<10)} }

// Add writes a tick. It leaves out what was done between ticks, and a tick that met an error.
func (j *JSONL) Add(trace *bough.Trace) error {
	if trace.Between || trace.Err != nil {
		return nil
	}
	b := strconv.AppendInt(append(j.line[:0], `{"tick":`...), trace.Tick, 10)
	b = append(appendString(append(b, `,"status":`...), trace.Status.String()), `,"events":[`...)
	for _, call := range j.reader.Read(trace) {
		if call.OfLeaf() {
			b = appendString(append(comma(b), `{"node":`...), call.Node.Label())
			b = appendString(append(b, `,"event":`...), call.Kind.String())
			if call.Status != 0 {
				b = appendString(append(b, `,"status":`...), call.Status.String())
			}
			b = append(b, '}')
		}
	}
	b = append(b, `],"blackboard":{`...)
	if trace.Instance() != nil {
		j.follow(trace.Instance().Blackboard())
	}
	b = j.appendEntries(b)
	j.line = append(b, "}}\n"...)
	_, err := j.out.Write(j.line)
	return err
}

// SetEntries gives the blackboard after the next tick, for a trace that has no instance.
func (j *JSONL) SetEntries(entries iter.Seq2[string, any]) {
	j.encoded = map[string][]byte{}
	for name, value := range entries {
		j.encoded[name] = appendJSON(nil, value)
	}
}

func (j *JSONL) follow(board *bough.Blackboard) {
	if board != j.board {
		j.board, j.watcher, j.encoded = board, board.Watch(), map[string][]byte{}
	}
	for _, change := range j.watcher.Changes() {
		if value := change.Value(); value == nil {
			delete(j.encoded, change.Name)
		} else {
			j.encoded[change.Name] = appendJSON(j.encoded[change.Name][:0], value)
		}
	}
}

func (j *JSONL) appendEntries(b []byte) []byte {
	for _, name := range slices.Sorted(maps.Keys(j.encoded)) {
		b = append(append(appendString(comma(b), name), ':'), j.encoded[name]...)
	}
	return b
}

// Flush writes out the ticks so far.
func (j *JSONL) Flush() error { return j.out.Flush() }

// Close is Flush.
func (j *JSONL) Close() error { return j.Flush() }

func comma(b []byte) []byte {
	if last := b[len(b)-1]; last == '[' || last == '{' {
		return b
	}
	return append(b, ',')
}

func appendString(b []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return appendJSON(b, s)
		}
	}
	return append(append(append(b, '"'), s...), '"')
}

// Value returns a blackboard value as JSON. NaN and the infinities, which JSON
// lacks, are the strings "NaN", "Infinity" and "-Infinity".
func Value(value any) string { return string(appendJSON(nil, value)) }

func appendJSON(b []byte, value any) []byte {
	buffer := bytes.NewBuffer(b)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil && encoder.Encode(finite(value)) != nil {
		return appendString(b, fmt.Sprint(value))
	}
	whole := buffer.Bytes()[:buffer.Len()-1]
	if added := whole[len(b):]; bytes.ContainsFunc(added, plain.Acts) {
		return appendEscaped(whole[:len(b)], string(added))
	}
	return whole
}

// appendEscaped spells out the characters that JSON allows and a terminal would obey.
func appendEscaped(b []byte, text string) []byte {
	for _, r := range text {
		if plain.Acts(r) {
			b = fmt.Appendf(b, `\u%04x`, r)
		} else {
			b = utf8.AppendRune(b, r)
		}
	}
	return b
}

// finite replaces the numbers that JSON lacks by their names.
func finite(value any) any {
	switch v := value.(type) {
	case float64:
		switch {
		case math.IsNaN(v):
			return "NaN"
		case math.IsInf(v, 1):
			return "Infinity"
		case math.IsInf(v, -1):
			return "-Infinity"
		}
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = finite(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			object[key] = finite(item)
		}
		return object
	}
	return value
}
