package temporal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxPayload is a little under the 2 MB that a server accepts by default.
const maxPayload = 2_000_000

// brief makes a message fit to send: short enough to go beside whatever else a payload
// holds, and UTF-8. An activity whose error cannot be sent would be tried again for ever.
func brief(message any) string {
	return strings.ToValidUTF8(fmt.Sprintf("%.4000s", fmt.Sprint(message)), "\uFFFD")
}

// shrink replaces the largest entries until all fit in a payload. A server would
// otherwise end a mission that has succeeded, for the size of its result.
func shrink(entries map[string]json.RawMessage) {
	size := 0
	for name, data := range entries {
		size += len(name) + len(data) + len(`"":,`)
	}
	largestFirst := func(a, b string) int { return cmp.Or(len(entries[b])-len(entries[a]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(entries), largestFirst) {
		if size <= maxPayload {
			return
		}
		note := fmt.Appendf(nil, `"(%d bytes left out)"`, len(entries[name]))
		size += len(note) - len(entries[name])
		entries[name] = note
	}
}
