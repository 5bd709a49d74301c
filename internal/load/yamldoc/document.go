// Package yamldoc reads YAML and JSON files, such as scenarios, with a line for each fault.
package yamldoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a file.
const (
	maxFileSize = 16 << 20
	// MaxValues bounds the keys and values, with aliases expanded.
	MaxValues = 4_000_000
	maxDepth  = 100
)

// ErrorIn returns one fault as a [bough.Errors].
func ErrorIn(file string, line int, format string, args ...any) error {
	return bough.Errors{{Pos: bough.Pos{File: file, Line: line}, Err: fmt.Errorf(format, args...)}}
}

// ReadFile reads a little past the limit, which is enough to refuse a larger file.
func ReadFile(path string) ([]byte, error) {
	if path == "" {
		return nil, errors.New("the file's name is empty")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.OfFile(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, fault.OfFile(path, err)
	}
	return data, nil
}

// Parse returns the top node of a YAML file that is within the limits.
func Parse(file string, data []byte) (*yaml.Node, error) {
	if len(data) > maxFileSize {
		return nil, ErrorIn(file, 0, "the file is over the limit of %d MiB", maxFileSize>>20)
	}
	data = Plain(data)
	if line := overflowLine(data); line > 0 {
		return nil, ErrorIn(file, line, "the file has over %d values", MaxValues)
	}
	tops, err := decodeAll(data)
	switch {
	case err != nil:
		return nil, syntaxFault(file, data, err)
	case len(tops) == 0:
		return &yaml.Node{Kind: yaml.MappingNode, Line: 1, Column: 1}, nil
	case len(tops) > 1:
		return nil, ErrorIn(file, tops[1].Line, "a second YAML document: give each a file of its own")
	}
	budget := MaxValues
	return tops[0], checkSize(file, tops[0], 0, &budget)
}

// decodeAll returns the top nodes of the documents that are not empty, as far as the second.
func decodeAll(data []byte) (tops []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for len(tops) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); err == io.EOF {
			return tops, nil
		} else if err != nil {
			return nil, err
		}
		if top := document.Content[0]; !IsNull(top) {
			tops = append(tops, top)
		}
	}
	return tops, nil
}

var jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)

// Plain returns a file as UTF-8 with no BOM. It spells out JSON's surrogate
// pairs and escaped slashes, which the YAML parser lacks.
func Plain(data []byte) []byte {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = decoded
	}
	if !bytes.Contains(data, []byte(`\`)) || !json.Valid(data) {
		return data
	}
	return jsonEscape.ReplaceAllFunc(data, func(escape []byte) []byte {
		var letter string
		if len(escape) == 2 && escape[1] != '/' || json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &letter) != nil {
			return escape
		}
		return []byte(letter)
	})
}

// checkSize follows aliases, so it refuses those that multiply or hold themselves.
func checkSize(file string, n *yaml.Node, depth int, budget *int) error {
	if depth > maxDepth {
		return ErrorIn(file, n.Line, "values are nested too deep, or an alias holds itself: the limit is %d", maxDepth)
	}
	*budget--
	if *budget < 0 {
		return ErrorIn(file, n.Line, "the file has over %d values once its aliases are expanded", MaxValues)
	}
	for _, child := range Target(n).Content {
		if err := checkSize(file, child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}
