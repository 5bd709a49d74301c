package yamldoc

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"unicode/utf8"
)

var yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

var leadingBang = regexp.MustCompile(`^[^"']*[-:\[,] *![^=]`)

// maxSearched is the size of the largest file in which a syntax error's line is searched for.
const maxSearched = 256 << 10

// syntaxFault finds the first line at which the text has the error: the parser
// gives the line where the enclosing value began, or none.
func syntaxFault(file string, data []byte, err error) error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	if len(data) <= maxSearched {
		lines := slices.Collect(bytes.Lines(data))
		found := sort.Search(len(lines)-1, func(last int) bool {
			_, partial := decodeAll(bytes.Join(lines[:last+1], nil))
			return partial != nil && partial.Error() == err.Error()
		})
		if before, _, ok := bytes.Cut(bytes.Join(lines[:found+1], nil), []byte(":\u00a0")); ok {
			return ErrorIn(file, 1+bytes.Count(before, []byte("\n")), "a no-break space follows the colon: type a plain space")
		}
		text := lines[found]
		line = found + 1
		switch {
		case !utf8.Valid(text):
			return ErrorIn(file, line, "the line is not valid UTF-8: save the file in that encoding")
		case leadingBang.Match(text):
			return ErrorIn(file, line, `not valid YAML: put a value that begins with "!" in double quotes`)
		case bytes.HasPrefix(text, []byte("```")):
			return ErrorIn(file, line, "the line is a Markdown fence: remove it")
		case bytes.HasPrefix(bytes.TrimLeft(text, " "), []byte("\t")) && !bytes.HasPrefix(data, []byte("{")):
			return ErrorIn(file, line, "the line is indented with a tab, and YAML takes only spaces")
		}
	}
	return ErrorIn(file, max(line, 1), "not valid YAML: %s", parts[2])
}
