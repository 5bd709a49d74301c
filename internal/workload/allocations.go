package workload

import (
	"math"
	"testing"
)

// Allocations counts what the second call of a function allocates. Go counts for the whole
// process, and its runtime allocates now and then, so this is the least of a few fresh starts.
func Allocations(start func() (measured func())) float64 {
	least := math.Inf(1)
	for starts := 0; starts < 5 && least > 0; starts++ {
		least = min(least, testing.AllocsPerRun(1, start()))
	}
	return least
}
