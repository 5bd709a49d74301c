package robot

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough/ros2/internal/fake"
)

const second = time.Second

func preempted(after time.Duration) string {
	return fmt.Sprintf(`<Fallback><Timeout msec="%d"><Drive/></Timeout><Dock time="0"/></Fallback>`, after.Milliseconds())
}

func TestTheNextGoalWaitsForTheDisplacedOne(t *testing.T) {
	losesResponse := func(usual handler) handler {
		return func(request []byte, _ func([]byte) error) { usual(request, func([]byte) error { return nil }) }
	}
	ignoresTwo := func(usual handler) handler {
		asked := 0
		return func(request []byte, respond func([]byte) error) {
			asked++
			if asked > 2 {
				usual(request, respond)
			} else if asked == 2 {
				respond([]byte{0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}) // no error, and no goal either
			}
		}
	}
	for name, q := range map[string]quirks{
		"running":            nil,
		"not yet accepted":   {"send_goal": delayed(3 * second)},
		"acceptance is lost": {"send_goal": losesResponse},
		"cancel is refused":  {"cancel_goal": ignoresTwo},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.serve("drive", q)
				w.serve("dock", nil)
				r := must(w.open(strings.Replace(moves, "action: drive", "action: drive\n    timeout: 2s", 1)))
				w.expect(r, preempted(second), "SUCCESS", 5*second)
				r.Close()
				w.logged("drive begins, drive has braked, dock begins, dock ends")
			})
		})
	}
}

func TestNoGoalsOverlapWheneverTheHaltComes(t *testing.T) {
	inWorld(t, func(w *world) {
		random := rand.New(rand.NewPCG(1, 2))
		jitter := func(usual handler) handler {
			return func(request []byte, respond func([]byte) error) {
				delayed(time.Duration(random.IntN(4))*fake.Latency)(usual)(request, respond)
			}
		}
		w.goalFile = ""
		w.serve("drive", quirks{"send_goal": jitter, "get_result": jitter, "cancel_goal": jitter})
		w.serve("dock", nil)
		r := must(w.open(moves))
		for i := range 36 {
			w.expect(r, preempted(time.Duration(1+i%12)*fake.Latency), "SUCCESS", 2*second)
		}
		if w.driving != 0 || len(r.journal.Open()) > 0 {
			w.Error("a goal is left")
		}
	})
}

func TestAGoalsEndIsItsNodes(t *testing.T) {
	inWorld(t, func(w *world) {
		w.serve("drive", nil)
		w.serve("dock", quirks{"send_goal": func(handler) handler {
			return func(_ []byte, respond func([]byte) error) {
				respond(must(must(w.Workspace.Action("demo/Move")).SendGoal.Response.Encode(map[string]any{"accepted": false})))
			}
		}})
		r := must(w.open(moves))
		w.expect(r, `<Drive time="1" end="5"/>`, "the goal was cancelled", 2*second)
		w.expect(r, `<Dock/>`, "the server of /dock rejected the goal", second)
		m := w.expect(r, `<Drive time="1" end="6" code="{code}"/>`, "the goal was aborted with error code 7: a wall", 2*second)
		if code, _ := m.Blackboard().Get("code"); code != int64(7) {
			w.Errorf("the code is %v", code)
		}
		w.expect(r, `<Sequence><Script code="left := 9"/><ReactiveFallback>
			<ScriptCondition code="left == 0.3"/><Drive left="{left}"/></ReactiveFallback></Sequence>`, "SUCCESS", 2*second)
		if _, err := os.Stat(w.goalFile); err == nil {
			w.Error("goals are still listed")
		}
	})
}

func TestAnAbsentServer(t *testing.T) {
	inWorld(t, func(w *world) {
		r := must(w.open(moves))
		w.expect(r, `<Drive/>`, "no server of the action /drive appeared within 5s", 5*second)
		w.serve("dock", nil)
		w.expect(r, preempted(second), "SUCCESS", 2*second)
		time.AfterFunc(2*second, func() { w.serve("drive", nil) })
		w.expect(r, `<Drive time="0"/>`, "SUCCESS", 3*second)
	})
}

func TestAServerThatDies(t *testing.T) {
	inWorld(t, func(w *world) {
		r := must(w.open(moves))
		_, kill := w.serve("drive", nil)
		time.AfterFunc(second, func() { kill(10 * second) })
		w.expect(r, `<Drive/>`, "the server of /drive is gone", 12*second)

		_, killAgain := w.serve("drive", nil)
		time.AfterFunc(second, func() { killAgain(10 * second) })
		time.AfterFunc(2*second, func() { w.serve("drive", nil) })
		w.expect(r, `<Drive/>`, "it may have been restarted", 3*second)
		w.expect(r, `<Drive time="0"/>`, "SUCCESS", second)
	})
}

func TestAGoalThatWasOutOfReachIsCancelledBeforeTheNext(t *testing.T) {
	inWorld(t, func(w *world) {
		node, _ := w.serve("drive", quirks{"send_goal": func(usual handler) handler {
			return func(request []byte, respond func([]byte) error) {
				w.note("a goal comes")
				usual(request, respond)
			}
		}})
		time.AfterFunc(second, func() { node.Cut(second) })
		time.AfterFunc(4*second, node.Mend)
		w.expect(must(w.open(moves)), `<Fallback><Drive/><Drive time="0"/></Fallback>`, "SUCCESS", 6*second)
		w.logged("a goal comes, drive begins, drive has braked, a goal comes, drive begins, drive ends")
	})
}

func TestAGoalThatWasNeverAnsweredIsCancelledBeforeTheNext(t *testing.T) {
	for name, isCut := range map[string]bool{"out of reach": true, "stalled": false} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				back := time.Now().Add(7 * second)
				stalls := func(usual handler) handler {
					return func(request []byte, respond func([]byte) error) {
						delayed(time.Until(back))(usual)(request, respond)
					}
				}
				var node *fake.Node
				q := quirks{"get_result": stalls, "cancel_goal": stalls, "send_goal": func(usual handler) handler {
					return func(request []byte, respond func([]byte) error) {
						w.note("a goal comes")
						if isCut && time.Now().Before(back) {
							node.Cut(4 * second)
							time.AfterFunc(time.Until(back), node.Mend)
						}
						delayed(time.Until(back)-fake.Latency)(usual)(request, respond)
					}
				}}
				node, _ = w.serve("drive", q)
				w.expect(must(w.open(moves)), `<Fallback><Drive/><Drive time="0"/></Fallback>`, "SUCCESS", 9*second)
				w.logged("a goal comes, drive begins, drive has braked, a goal comes, drive begins, drive ends")
			})
		})
	}
}

func TestAGoalThatWasLostHoldsUpOthersForAMinute(t *testing.T) {
	inWorld(t, func(w *world) {
		came := 0
		w.serve("drive", quirks{"send_goal": func(usual handler) handler {
			return func(request []byte, respond func([]byte) error) {
				came++
				if came > 1 {
					usual(request, respond)
				}
			}
		}})
		w.expect(must(w.open(moves)), `<Fallback><Drive/><Drive time="0"/></Fallback>`, "SUCCESS", 61*second)
	})
}

// While one thread of a server decides on a goal, another says that it does not know it.
func TestNoGoalOvertakesOneThatAServerIsDeciding(t *testing.T) {
	for _, next := range []string{"Drive", "Dock"} {
		inWorld(t, func(w *world) {
			w.serve("drive", quirks{"send_goal": firstDelayed(8 * second)})
			w.serve("dock", nil)
			w.expect(must(w.open(moves)), `<Fallback><Drive/><`+next+` time="9"/></Fallback>`, "SUCCESS", 19*second)
			w.logged(strings.ToLower("drive begins, drive has braked, " + next + " begins, " + next + " ends"))
		})
	}
}

func TestAServerThatWasOutOfReachMayStillBeDeciding(t *testing.T) {
	inWorld(t, func(w *world) {
		node, _ := w.serve("drive", quirks{"send_goal": firstDelayed(4 * second)})
		time.AfterFunc(second, func() { node.Cut(0) })
		time.AfterFunc(2*second, node.Mend)
		w.expect(must(w.open(moves)), `<Fallback><Drive/><Drive time="9"/></Fallback>`, "SUCCESS", 15*second)
		w.logged("drive begins, drive has braked, drive begins, drive ends")
	})
}

func TestAGoalThatIsAcceptedTooLateIsCancelled(t *testing.T) {
	for after, want := range map[time.Duration]string{
		8 * second:  "accepted the goal too late, so it was cancelled: it took over 5s",
		80 * second: "has neither accepted nor rejected the goal",
	} {
		inWorld(t, func(w *world) {
			w.serve("drive", quirks{"send_goal": delayed(after)})
			r := must(w.open(moves))
			w.expect(r, `<Drive/>`, want, min(after+2*second, time.Minute))
			time.Sleep(after)
			r.Close()
			w.logged("drive begins, drive has braked")
		})
	}
}

func TestTheNextProcessCancelsWhatWasLeft(t *testing.T) {
	const recall = "cancelling the goal of /drive that the last run left"
	for name, test := range map[string]struct {
		quirks quirks
		log    string
	}{
		"running":          {nil, "drive begins, " + recall + ", drive has braked, dock begins, dock ends"},
		"not yet accepted": {quirks{"send_goal": delayed(3 * second)}, recall + ", drive begins, drive has braked, dock begins, dock ends"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.serve("drive", test.quirks)
				w.serve("dock", nil)
				killed := must(w.open(moves))
				time.AfterFunc(second, func() {
					killed.Node.Close()
					killed.end()
				})
				w.run(killed, `<Drive/>`)
				w.expect(must(w.open(moves)), `<Dock time="0"/>`, "SUCCESS", 4*second)
				w.logged(test.log)
			})
		})
	}
}

func TestAGoalThatARestartedServerHasForgottenHoldsUpNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		_, kill := w.serve("drive", nil)
		killed := must(w.open(moves))
		time.AfterFunc(second, func() {
			killed.Node.Close()
			killed.end()
			kill(0)
		})
		w.run(killed, `<Drive/>`)
		time.Sleep(second)
		w.serve("drive", nil)
		w.expect(must(w.open(moves)), `<Drive time="0"/>`, "SUCCESS", second)
	})
}

func TestADamagedListOfGoalsIsRefused(t *testing.T) {
	for _, text := range []string{"notes", `[{"action":"/drive","type":"demo/Move"}]`, `[{"id":"` + strings.Repeat("z", 32) + `"}]`} {
		inWorld(t, func(w *world) {
			os.WriteFile(w.goalFile, []byte(text), 0o600)
			w.expect(must(w.open(moves)), `<Drive/>`, "the file is damaged", 0)
		})
	}
}
