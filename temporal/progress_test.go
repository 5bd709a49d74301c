package temporal

import (
	"testing"
	"time"
)

// publishFor plays one of some actions that publish without rest. It returns the weight that it sent, and its last pause.
func publishFor(length time.Duration, r request, size int) (sent int, pause time.Duration) {
	weight := progress{Outputs: ports{"": make([]byte, size)}}.weight()
	for age := time.Duration(0); age < length; age += pause {
		sent += weight
		pause = r.pauseAfter(weight, sent, 500*time.Millisecond)
	}
	return sent, pause
}

func TestAMonthOfProgressFillsNoRun(t *testing.T) {
	const day, eventsASignal = 24 * time.Hour, 4
	for _, size := range []int{10, 20_000, 200_000} {
		for _, jobs := range []int{1, 20} {
			sent, _ := publishFor(30*day, request{Jobs: jobs}, size)
			if held := sent * jobs; held >= maxSignals || held*eventsASignal >= maxEvents || held*bytesPerWeight >= maxBytes {
				t.Errorf("%d actions that publish %d bytes leave a weight of %d", jobs, size, held)
			}
		}
	}

	held := 0 // of actions that follow each other beside a long one, which keeps the run from continuing as new
	for range 30 * 24 {
		sent, _ := publishFor(time.Hour, request{Jobs: 2, Progress: held}, 10)
		held += sent
	}
	if held >= maxSignals {
		t.Errorf("actions of an hour each leave a weight of %d", held)
	}
}

func TestALoneActionIsHeardAsTheManualSays(t *testing.T) {
	_, afterAnHour := publishFor(time.Hour, request{Jobs: 1}, 10)
	_, afterADay := publishFor(24*time.Hour, request{Jobs: 1}, 10)
	if afterAnHour.Round(time.Second) != 8*time.Second || afterADay.Round(time.Minute) != 3*time.Minute {
		t.Errorf("it pauses for %v and %v", afterAnHour, afterADay)
	}
}
