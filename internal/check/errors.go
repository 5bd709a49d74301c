package check

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/load/fault"
)

func (r rule) finding(e *bough.Error) Finding {
	return Finding{Pos: e.Pos, Severity: r.severity, Rule: r.name, Message: e.Err.Error(), cause: e.Err}
}

func (r rule) findings(err error) (findings []Finding) {
	for _, e := range fault.List(err) {
		findings = append(findings, r.finding(e))
	}
	return findings
}

// reportErrors gives each error the one node on its line or, of several, the one whose ID it quotes.
func (c *checker) reportErrors(r rule, err error, nodes []*bough.Node) {
	faults := fault.List(err)
	if len(faults) == 0 {
		return
	}
	type place struct {
		pos bough.Pos
		id  string
	}
	byID, alone := map[place]*bough.Node{}, map[bough.Pos]*bough.Node{}
	for _, n := range nodes {
		byID[place{n.Pos, n.ID}] = n
		if _, taken := alone[n.Pos]; taken {
			alone[n.Pos] = nil
		} else {
			alone[n.Pos] = n
		}
	}
	for _, e := range faults {
		if n := cmp.Or(alone[e.Pos], byID[place{e.Pos, firstQuoted(e.Err.Error())}]); n != nil {
			c.report(n, r, "%w", e.Err)
		} else {
			c.add(r.finding(e))
		}
	}
}

func firstQuoted(message string) string {
	quoted, _ := strconv.QuotedPrefix(message[max(strings.IndexByte(message, '"'), 0):])
	text, _ := strconv.Unquote(quoted)
	return text
}
