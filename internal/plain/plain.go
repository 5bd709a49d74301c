// Package plain words messages: it keeps users' text from acting on a terminal or a
// log, and finds the name that a misspelt one was meant to be.
package plain

import (
	"strconv"
	"strings"
	"unicode"
)

// Clip returns s, or if it is longer than most bytes, the whole characters among those and an ellipsis.
func Clip(s string, most int) string {
	if len(s) <= most {
		return s
	}
	return strings.ToValidUTF8(s[:most], "") + "…"
}

// Text returns s on one line, with escape codes, line breaks and marks that
// reorder text spelt out as Go would quote them.
func Text(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	if !strings.ContainsFunc(s, Acts) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if Acts(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Acts reports whether a character does something other than show.
func Acts(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
