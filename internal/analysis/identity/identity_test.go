package identity

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// parse reads a tree such as "Seq( Go:home=fast#1 Stop#2 )": a type, a name, settings, and
// a tag that is no part of the node. The nodes of two trees that have one tag should match.
func parse(text string) (tree []Node, tags []string) {
	parent := None
	for word := range strings.FieldsSeq(text) {
		if word == ")" {
			parent = tree[parent].Parent
			continue
		}
		word, opens := strings.CutSuffix(word, "(")
		n := Node{Parent: parent}
		word, tag, _ := strings.Cut(word, "#")
		word, n.Settings, _ = strings.Cut(word, "=")
		n.Type, n.Name, _ = strings.Cut(word, ":")
		if opens {
			n.Kind, parent = 1, len(tree)
		}
		tree, tags = append(tree, n), append(tags, tag)
	}
	return tree, tags
}

func TestMatch(t *testing.T) {
	for _, c := range [][3]string{
		{"insert", "S#0( A#1 B#2 )", "S#0( N A#1 M B#2 )"},
		{"reorder", "S#0( A#1 B#2 C#3 )", "S#0( C#3 A#1 B#2 )"},
		{"change a port", "S#0( Go=a#1 Go=b#2 Go=c#3 )", "S#0( Go=a#1 Go=x#2 Go=c#3 )"},
		{"insert a twin", "S#0( Go=a#1 Go=b#2 )", "S#0( Go=n Go=a#1 Go=b#2 )"},
		{"insert an equal twin", "S#0( A#1 Wait#2 B#3 Wait#4 )", "S#0( Wait A#1 Wait#2 B#3 Wait#4 )"},
		{"name a twin", "S#0( Go=a#1 Go=b#2 )", "S#0( Go:first=a#1 Go=b#2 )"},
		{"rename", "S#0( A#1 Go:x#2 B#3 )", "S#0( A#1 N Go:y#2 B#3 )"},
		{"retype a leaf", "S#0( A#1 B#2 C#3 )", "S#0( A#1 X#2 C#3 )"},
		{"retype a named leaf", "S#0( A:x#1 )", "S#0( N B:x#1 )"},
		{"retype the root", "S#0( W#1 W#2 )", "F#0( W#1 W#2 )"},
		{"rename a parent and insert", "R#0( S:a#1( A#2 ) )", "R#0( S:new( N ) S:b#1( A#2 ) )"},
		{"wrap", "S#0( A#1 B#2 )", "Retry( S#0( A#1 Not( B#2 ) ) )"},
		{"wrap in the same type", "S#0( A#1 B#2 )", "S( N S#0( A#1 B#2 ) )"},
		{"move", "F#0( S:a#1( A#2 B#3 ) S:b#4( C#5 ) )", "F#0( S:a#1( A#2 ) S:b#4( B#3 C#5 ) )"},
		{"move between twins", "F#0( S#1( A#2 ) S#3( B#4 C#5 ) )", "F#0( S#1( A#2 B#4 ) S#3( C#5 ) )"},
		{"insert a twin branch", "F#0( S#1( A#2 B#3 ) S#4( C#5 ) )", "F#0( S( N ) S#1( A#2 B#3 ) S#4( C#5 ) )"},
		{"insert a twin branch and edit", "F#0( S#1( A#2 B#3 ) S#4( C#5 ) )", "F#0( S( N ) S#1( A#2 B#3 M ) S#4( C#5 ) )"},
		{"replace one by two", "S#0( A#1 B C#2 )", "S#0( A#1 X Y C#2 )"},
		{"replace by another kind", "S#0( A )", "S#0( Not( X Y ) )"},
		{"empty", "S( A )", ""},
	} {
		for _, texts := range [][2]string{{c[1], c[2]}, {c[2], c[1]}} {
			before, oldTags := parse(texts[0])
			after, newTags := parse(texts[1])
			want := slices.Repeat([]int{None}, len(before))
			for i, tag := range oldTags {
				if tag != "" {
					want[i] = slices.Index(newTags, tag)
				}
			}
			if got := Match(before, after); !slices.Equal(got, want) {
				t.Errorf("%s: from %s to %s: got %v, want %v", c[0], texts[0], texts[1], got, want)
			}
		}
	}
}

func randomTree(r *rand.Rand, size int) (tree []Node) {
	open := []int{None}
	for i := range size {
		open = open[:max(min(2, len(open)), len(open)-r.IntN(2))]
		n := Node{Parent: open[len(open)-1], Type: fmt.Sprint(r.IntN(3)), Settings: fmt.Sprint(r.IntN(2))}
		if i == 0 || r.IntN(2) == 0 {
			n.Kind, open = 1, append(open, i)
		}
		tree = append(tree, n)
	}
	return tree
}

func TestAnyTwoTreesMatchOneToOne(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		before, after := randomTree(r, 1+r.IntN(30)), randomTree(r, 1+r.IntN(30))
		if got := Match(before, before); !slices.Equal(got, newSide(before).all()) {
			t.Fatalf("seed %d: a tree matches itself as %v", seed, got)
		}
		got, taken := Match(before, after), map[int]bool{}
		for old, now := range got {
			if now != None && (taken[now] || before[old].Kind != after[now].Kind) {
				t.Fatalf("seed %d: node %d is matched wrongly in %v", seed, old, got)
			}
			taken[now] = true
		}
		if again := Match(before, after); !slices.Equal(got, again) {
			t.Fatalf("seed %d: %v, and then %v", seed, got, again)
		}
	}
}

func TestKeysLastThroughEditsAndRestarts(t *testing.T) {
	var history History
	byTag, byKey := map[string]Key{}, map[Key]string{}
	edits := []string{
		"S#0( Go=a#1 Go=b#2 Stop#3 )",
		"S#0( Go=n#4 Go=a#1 Go=b#2 Stop#3 )",
		"S:main#0( Go=n#4 Go=a#1 Go=b#2 )",
		"S:main#0( Look#5 Go=n#4 Go=a#1 Go=c#2 Stop#3 )",
		"S#0( Go=a#1 Go=b#2 Stop#3 )",
	}
	for _, text := range edits {
		tree, tags := parse(text)
		for i, key := range history.Keys(tree) {
			if byTag[tags[i]] == "" && byKey[key] == "" {
				byTag[tags[i]], byKey[key] = key, tags[i]
			}
			if byTag[tags[i]] != key {
				t.Errorf("%s: node #%s has the key of #%s", text, tags[i], byKey[key])
			}
		}
	}
	tree, _ := parse(edits[1])
	if got := new(History).Keys(tree); got[2] != byTag["1"] || got[4] != byTag["3"] {
		t.Errorf("after a restart the keys are %v, and were %v", got, byTag)
	}
}

func BenchmarkMatch(b *testing.B) {
	before := randomTree(rand.New(rand.NewPCG(1, 0)), 100_000)
	after := slices.Clone(before)
	after[len(after)/2].Name = "renamed"
	for b.Loop() {
		Match(before, after)
	}
}
