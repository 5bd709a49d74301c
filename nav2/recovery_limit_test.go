package nav2_test

import (
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/nav2"
)

func TestRecoveryReadsItsLimitOnceATick(t *testing.T) {
	for _, remedy := range []string{"n += 1", "n -= 1"} {
		try := bough.If("Try", func(tries *int) bool { *tries++; return *tries > 100 })
		recovery := nav2.RecoveryNode(0, try, bough.Script(remedy)).With("number_of_retries", "{n}")
		tree, err := bough.Compile[*int](bough.Sequence(bough.Script("n := 2"), recovery))
		if err != nil {
			t.Fatal(err)
		}
		tries := 0
		if status, err := tree.New(&tries).Tick(); status != bough.Failure || err != nil || tries != 3 {
			t.Errorf("%s: %v, %v after %d tries, want FAILURE after 3", remedy, status, err, tries)
		}
	}
}
