package xmldoc

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]+)["']`)

// decode returns a file's text in UTF-8, with "\n" for each line end.
// A byte order mark outranks the declaration.
func decode(data []byte) (string, *Error) {
	declared := encoding.Nop
	match := declaration.FindSubmatch(data[:min(len(data), 256)])
	// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
	if match != nil && !strings.HasPrefix(strings.ToLower(string(match[1])), "utf") {
		var err error
		if declared, err = htmlindex.Get(string(match[1])); err != nil {
			return "", &Error{Line: 1, Message: "the declared encoding is unknown; save the file as UTF-8"}
		}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(declared.NewDecoder()), data)
	if err != nil {
		return "", &Error{Line: 1, Message: err.Error()}
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n"), nil
}

// firstInvalid returns the offset of the first byte that is not UTF-8, or -1.
func firstInvalid(text string) int {
	if utf8.ValidString(text) {
		return -1
	}
	for i := 0; ; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			return i
		}
		i += size
	}
}

var (
	entity   = regexp.MustCompile(`&(lt|gt|amp|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);`)
	entities = map[string]string{"&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": `"`, "&apos;": "'"}
)

// unescape decodes XML's own entities. Any other "&" stands for itself, as in "a && b".
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, func(ref string) string {
		if char, ok := entities[ref]; ok {
			return char
		}
		digits, base := ref[len("&#"):len(ref)-1], 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		code, err := strconv.ParseInt(digits, base, 32)
		if err != nil || code == 0 || !utf8.ValidRune(rune(code)) {
			return ref
		}
		return string(rune(code))
	})
}
