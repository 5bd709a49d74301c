package yamldoc

import "bytes"

// sizer counts a document's values by its punctuation. The parser takes some hundred
// bytes for each value, so a document with too many must be refused before it is parsed.
type sizer struct {
	values, line int
	open         []byte // the brackets and braces that are open
	inPlain      bool   // within a scalar that has no quotes
	awaitsItem   bool   // a bracket, a brace or a comma came last
}

// overflowLine returns the line at which a document has more than MaxValues values, or 0.
func overflowLine(data []byte) int {
	s := sizer{line: 1}
	for len(data) > 0 {
		length := s.token(data)
		if s.values > MaxValues {
			return s.line
		}
		s.line += bytes.Count(data[:length], []byte("\n"))
		data = data[length:]
	}
	return 0
}

// token counts what text begins with, and returns its length.
func (s *sizer) token(text []byte) int {
	c, inFlow := text[0], len(s.open) > 0
	standsAlone := len(text) == 1 || isSpace(text[1])
	switch {
	case isSpace(c):
		beforeComment := len(text) > 1 && text[1] == '#'
		s.inPlain = s.inPlain && !beforeComment && (inFlow || c != '\n')
	case c == '#' && !s.inPlain:
		return lengthUntil(text, '\n')
	case inFlow && (c == ']' || c == '}'):
		s.open, s.inPlain, s.awaitsItem = s.open[:len(s.open)-1], false, false
	case inFlow && c == ',':
		s.inPlain, s.awaitsItem = false, true
	case c == ':' && (standsAlone || inFlow && !s.inPlain):
		s.inPlain = false
		if !s.inBraces() {
			s.values += 2
		}
	case s.inPlain:
	case (c == '-' || c == '?') && standsAlone && !inFlow:
		s.values++
	default:
		s.countItem()
		return s.beginValue(text)
	}
	return 1
}

func (s *sizer) countItem() {
	switch {
	case !s.awaitsItem:
	case s.inBraces():
		s.values += 2
	default:
		s.values++
	}
	s.awaitsItem = false
}

func (s *sizer) beginValue(text []byte) int {
	switch c := text[0]; c {
	case '[', '{':
		s.open, s.awaitsItem = append(s.open, c), true
	case '"', '\'':
		return quotedLength(text)
	case '&', '!': // an anchor or a tag, which the value follows
		if end := bytes.IndexAny(text, " \t\r\n,]}"); end > 0 {
			return end
		}
		return len(text)
	default:
		s.inPlain = !bytes.HasPrefix(text, []byte("--- "))
		if !s.inPlain {
			return len("--- ")
		}
	}
	return 1
}

func (s *sizer) inBraces() bool { return len(s.open) > 0 && s.open[len(s.open)-1] == '{' }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func lengthUntil(text []byte, end byte) int {
	before, _, _ := bytes.Cut(text, []byte{end})
	return len(before)
}

func quotedLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == text[0]:
			return i + 1
		case text[i] == '\\' && text[0] == '"':
			i++
		}
	}
	return len(text)
}
