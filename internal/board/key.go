package board

import "strings"

// ParseKey reads a port's value as a reference to a blackboard entry: "{key}",
// "{@key}", or "{=}" for the entry named like the port. It reports false for a literal.
func ParseKey(port, value string) (key string, ok bool) {
	value = strings.TrimSpace(value)
	if value == "=" {
		return port, true
	}
	if len(value) < 3 || value[0] != '{' || value[len(value)-1] != '}' {
		return "", false
	}
	if key = strings.TrimSpace(value[1 : len(value)-1]); key == "=" {
		key = port
	}
	return key, key != ""
}
