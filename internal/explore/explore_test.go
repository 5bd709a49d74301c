package explore

import (
	"fmt"
	"testing"
	"time"

	"github.com/bough/bough"
)

func TestASetTellsAllItemsApart(t *testing.T) {
	const items = 200_000 // enough for some to share their 32 bits of hash
	s := newSet()
	for round := range 2 {
		for i := range items {
			item := fmt.Append(nil, i)
			if _, added := s.add(item); added != (round == 0) || string(s.at(i)) != string(item) {
				t.Fatalf("round %d: adding %s gave %v, and its place holds %s", round, item, added, s.at(i))
			}
		}
	}
}

func TestOnlyAProofIsTakenFromLooseTimers(t *testing.T) {
	defer func(before int) { patience = before }(patience)
	patience = 5
	a, b := &bough.Node{ID: "A"}, &bough.Node{ID: "B"}
	tree := bough.Fallback(bough.Timeout(time.Second, bough.Sequence(bough.Sleep(2*time.Second), a)), b)
	world := World{Period: 100 * time.Millisecond}
	for never, want := range map[string]string{
		"running('A') && running('B')": "loose true, finding false, 0 ticks",
		"ticked('A')":                  "loose false, finding false, 0 ticks",
		"ticked('B')":                  "loose false, finding true, 11 ticks",
	} {
		o, err := Question{
			Roots: []*bough.Node{tree}, Properties: []Property{{Source: never}}, World: world,
			Budget: Budget{States: 1000, Memory: 1 << 30, Time: time.Hour}, Confirm: func(*Outcome) error { return nil },
		}.Answer(t.Context())
		if err != nil || o.Limit != "" {
			t.Fatal(o, err)
		}
		if got := fmt.Sprintf("loose %v, finding %v, %d ticks", o.Coarse, o.Finding, len(o.Run)); got != want {
			t.Errorf("never %s: %s, want %s", never, got, want)
		}
	}
}
