package bttest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
)

func TestTicksComeAtTheirTimesAndThenAtThePeriod(t *testing.T) {
	const source = "ticks: 5\nperiod: 1s\ntimes: [0s, 120ms, 120ms]\nloop: 4\n"
	s, err := bttest.Parse("s.yaml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	player, err := bttest.NewPlayer(bough.Sleep(time.Hour), s)
	if err != nil {
		t.Fatal(err)
	}
	var times []time.Duration
	_, err = player.Play(t.Context(), func(trace *bough.Trace) error {
		times = append(times, trace.Time().Sub(time.Unix(0, 0)))
		return nil
	})
	if got, want := fmt.Sprint(times), "[0s 120ms 120ms 1.12s 2.12s]"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	var written strings.Builder
	if err := s.Write(&written); err != nil || written.String() != source {
		t.Errorf("it is written as %q, %v", written.String(), err)
	}
}

func TestWrongTimesAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		"times: [0s, 2s, 1s]": "s.yaml:1: time cannot go back from 2s to 1s",
		"times: [-1s]":        "time cannot go back",
		"times: [0, 120]":     "needs its unit",
	} {
		if _, err := bttest.Parse("s.yaml", []byte(source)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
