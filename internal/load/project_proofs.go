package load

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough/internal/load/yamldoc"
	"go.yaml.in/yaml/v3"
)

// flagKey is a key that stands for a flag of the verify command.
type flagKey struct {
	key, flag string
	form      flagForm
}

type flagForm uint8

const (
	single     flagForm = iota // one value
	repeated                   // a list, with a use of the flag for each item
	expression                 // the same, of expressions
	namedValue                 // a mapping, with a use NAME=VALUE for each pair
	namedList                  // the same, with NAME=VALUE,VALUE
)

// worldKeys may stand in a proof, or at the top for all of them.
var worldKeys = []flagKey{
	{"domains", "domain", namedList},
	{"set", "set", namedValue},
	{"results", "leaf", namedList},
	{"conditions", "condition", repeated},
	{"endless", "endless", repeated},
	{"period", "period", single},
	{"max_time", "max-time", single},
	{"max_states", "max-states", single},
	{"max_memory", "max-memory", single},
}

var proofKeys = []flagKey{
	{"main", "main", single},
	{"always", "always", expression},
	{"never", "never", expression},
	{"assume", "assume", expression},
}

func (r *projectReader) proofs(n *yaml.Node) (proofs []Proof) {
	if yamldoc.IsNull(n) {
		return nil
	}
	for _, item := range yamldoc.Items(n) {
		proofs = append(proofs, r.proof(item))
	}
	return proofs
}

func (r *projectReader) proof(n *yaml.Node) Proof {
	proof, before := Proof{Pos: r.pos(n)}, len(r.Faults)
	keys := fields{"tree": func(n *yaml.Node) { proof.Tree = r.ownPath(n, "tree") }}
	r.addFlags(keys, worldKeys, &proof.Flags)
	r.addFlags(keys, proofKeys, &proof.Flags)
	r.Fields(n, "a proof", keys)
	switch {
	case len(r.Faults) > before:
	case proof.Tree == "":
		r.Fail(n, `the proof names no tree: add "tree: FILE"`)
	case !slices.ContainsFunc(proof.Flags, Flag.IsProperty):
		r.Fail(n, `the proof has no property: add "always" or "never"`)
	}
	return proof
}

// addFlags makes each of the keys add its uses of a flag to a list.
func (r *projectReader) addFlags(to fields, keys []flagKey, flags *[]Flag) {
	for _, k := range keys {
		to[k.key] = func(n *yaml.Node) { *flags = append(*flags, r.flags(n, k)...) }
	}
}

func (r *projectReader) flags(n *yaml.Node, k flagKey) (flags []Flag) {
	add := func(at *yaml.Node, value string) { flags = append(flags, Flag{r.pos(at), k.flag, value}) }
	switch k.form {
	case single:
		add(n, r.Text(n, k.key))
	case repeated, expression:
		for _, item := range yamldoc.Items(n) {
			if k.form == expression && r.beginsWithTag(item) {
				r.Fail(item, `YAML drops a leading "!": put the expression in double quotes`)
			}
			add(item, r.Text(item, k.key))
		}
	case namedValue:
		r.Pairs(n, k.key, func(key, value *yaml.Node) { add(key, key.Value+"="+spell(value)) })
	case namedList:
		r.Pairs(n, k.key, func(key, value *yaml.Node) { add(key, key.Value+"="+spellAll(yamldoc.Items(value))) })
	}
	return flags
}

// beginsWithTag looks at the file's text, since the parser leaves no trace of a "!" that a space follows.
func (r *projectReader) beginsWithTag(n *yaml.Node) bool {
	line := []rune(Nth(r.lines, n.Line-1))
	return n.Style&yaml.TaggedStyle != 0 || n.Column <= len(line) && line[n.Column-1] == '!'
}

// spell writes a value on one line, as YAML that means the same.
func spell(n *yaml.Node) string {
	switch n = yamldoc.Target(n); {
	case n.Kind == yaml.SequenceNode:
		return "[" + spellAll(n.Content) + "]"
	case n.Kind == yaml.MappingNode:
		var pairs []string
		for pair := range slices.Chunk(n.Content, 2) {
			pairs = append(pairs, spell(pair[0])+": "+spell(pair[1]))
		}
		return "{" + strings.Join(pairs, ", ") + "}"
	case n.Style != 0 || strings.ContainsAny(n.Value, ",[]{}"):
		return strconv.Quote(n.Value)
	}
	return n.Value
}

func spellAll(nodes []*yaml.Node) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = spell(n)
	}
	return strings.Join(texts, ",")
}
