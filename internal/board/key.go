package board

import "strings"

// ParseKey reads a port's value as a reference to a blackboard entry: "{key}",
// "{@key}", or "{=}" for the entry named like the port. It reports false for a
// literal, which includes a JSON object such as {"a":1}.
func ParseKey(port, value string) (key string, ok bool) {
	value = strings.TrimSpace(value)
	if value == "=" {
		return port, true
	}
	if len(value) < 3 || value[0] != '{' || value[len(value)-1] != '}' {
		return "", false
	}
	key = strings.TrimSpace(value[1 : len(value)-1])
	switch {
	case key == "=":
		return port, true
	case key == "" || isData(key):
		return "", false
	}
	return key, true
}

// isData reports whether the text between braces is the members of an object, as JSON,
// Python or YAML write them. A name may hold a colon, as "arm:left" does, but no quote.
func isData(inside string) bool {
	if strings.Contains(inside, `"`) || strings.Contains(inside, ": ") {
		return true
	}
	return strings.Contains(inside, ":") && strings.ContainsAny(inside, "',[{")
}
