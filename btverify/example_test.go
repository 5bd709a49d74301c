package btverify_test

import (
	"context"
	"fmt"

	"github.com/bough/bough"
	"github.com/bough/bough/btverify"
)

type Robot struct{ safe bool }

func (r *Robot) IsSafe() bool                    { return r.safe }
func (r *Robot) Drive(ctx context.Context) error { return ctx.Err() }

func ExampleVerify() {
	tree := bough.Sequence(bough.If("IsSafe", (*Robot).IsSafe), bough.Go("Drive", (*Robot).Drive))
	safe := btverify.Never("!holds('IsSafe') && running('Drive')")
	result, err := btverify.Verify(context.Background(), tree, btverify.Options{}, safe)
	if err != nil {
		panic(err)
	}
	fmt.Println(result)
	// Output:
	// violated in 2 ticks: never !holds('IsSafe') && running('Drive')
	// explored 2 states, with ticks spaced in any way
	// ticks: 2
	// leaves:
	//   Drive: RUNNING
	//   IsSafe: [SUCCESS, FAILURE]
}

func ExampleDiff() {
	isSafe, drive := bough.If("IsSafe", (*Robot).IsSafe), bough.Go("Drive", (*Robot).Drive)
	result, err := btverify.Diff(context.Background(), bough.Sequence(isSafe, drive), bough.ReactiveSequence(isSafe, drive), btverify.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Summary())
	// Output: different in 2 ticks: the first resumes Drive where the second halts Drive
}
