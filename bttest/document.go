package bttest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"

	"github.com/bough/bough"
	"go.yaml.in/yaml/v3"
)

// The limits of a scenario's file.
const (
	MaxFileSize = 16 << 20
	// MaxValues bounds the keys and values, with aliases expanded.
	MaxValues = 4_000_000
	maxDepth  = 100
)

func fault(file string, line int, format string, args ...any) error {
	return bough.Errors{{Pos: bough.Pos{File: file, Line: line}, Err: fmt.Errorf(format, args...)}}
}

// fileFault reports an error of the operating system without naming the file twice.
func fileFault(file string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fault(file, 0, "%w", err)
}

// readFile reads a little past the limit, which is enough to refuse a larger file.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileFault(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, fileFault(path, err)
	}
	return data, nil
}

// parseDocument returns the top node of a YAML file that is within the limits.
func parseDocument(file string, data []byte) (*yaml.Node, error) {
	if len(data) > MaxFileSize {
		return nil, fault(file, 0, "the file is over the limit of %d MiB", MaxFileSize>>20)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	top := &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	for found := false; ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case err == io.EOF:
			budget := MaxValues
			return top, checkSize(file, top, 0, &budget)
		case err != nil:
			return nil, syntaxFault(file, err)
		case isNull(document.Content[0]):
		case found:
			return nil, fault(file, document.Line, "a second YAML document: give each scenario a file of its own")
		default:
			top, found = document.Content[0], true
		}
	}
}

var yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxFault(file string, err error) error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	return fault(file, max(line, 1), "not valid YAML: %s", parts[2])
}

// checkSize follows aliases, so it refuses those that multiply or hold themselves.
func checkSize(file string, n *yaml.Node, depth int, budget *int) error {
	if depth > maxDepth {
		return fault(file, n.Line, "values are nested too deep, or an alias holds itself: the limit is %d", maxDepth)
	}
	if *budget--; *budget < 0 {
		return fault(file, n.Line, "the scenario has over %d values once its aliases are expanded", MaxValues)
	}
	for _, child := range target(n).Content {
		if err := checkSize(file, child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}
