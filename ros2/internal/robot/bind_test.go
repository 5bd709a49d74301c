package robot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough/ros2/internal/msg"
	"github.com/bough/bough/ros2/internal/wire"
)

func TestEveryFaultOfTheBindingsHasItsLine(t *testing.T) {
	inWorld(t, func(w *world) {
		_, err := w.open(`leaves:
  A: {action: a, type: demo/Mov}
  B: {action: a, type: dema/Move}
  C: {action: a, type: demo/srv/Switch}
  D:
    publish: a
    type: demo/Mark
    set: {color: 256}
    inputs:
      x: at.z
      y: {field: at.y, default: far}
      again: at.y
      deep: color.red
  E: {service: a, type: demo/Switch, success: message}
  F: {action: a, type: demo/Move, resend: true, unless_empty: end}
topics:
  e: {topic: a, type: demo/Mark, field: color, default: GREEN}`)
		for _, want := range []string{
			`:2: A: demo/action/Mov is not installed`, `did you mean "Move"`, `:3: B: package dema is not installed; did you mean "demo"`,
			`:4: C: the type must have the form package/action/Name`, `:8: D: "256" is no uint8`, `:10: D: demo/msg/Point has no field "z"`,
			`:11: D: the default of y: "far" is no float64`, `:12: D: the field at.y is set twice`, `:13: D: color is no single message`,
			`:14: E: success must name a bool`, `:15: F: unless_empty must name a list`, `:17: e: "GREEN" is no uint8`,
		} {
			if !strings.Contains(fmt.Sprint(err), want) {
				w.Errorf("%q is not in:\n%v", want, err)
			}
		}
	})
}

func TestNav2sLeavesAreThoseOfTheWorkspace(t *testing.T) {
	inWorld(t, func(w *world) {
		r := must(w.open(`{}`))
		w.expect(r, `<Wait server_name="rest"/>`, "no server of the action /rest", 5*second)
		w.expect(r, `<Fallback><AlwaysSuccess/><Spin/></Fallback>`, "nav2_msgs/action/Spin is not installed", 0)
	})
}

func TestPortsAndConstantsFillAMessage(t *testing.T) {
	inWorld(t, func(w *world) {
		mark := must(w.Workspace.Message("demo/Mark"))
		r := must(w.open(`leaves: {Mark: {publish: marks, type: demo/Mark, set: {stamp: now},
			inputs: {x: {field: at.x, optional: true, set: {color: RED}}, at: {optional: true}}}}`))
		time.AfterFunc(second, func() {
			w.Node().Subscribe("marks", mark, wire.DefaultQoS, func(data []byte) {
				m := must(mark.Decode(data))
				w.note(fmt.Sprint(m["at"], m["color"], time.Since(time.Unix(0, msg.Nanoseconds(m["stamp"].(map[string]any))))))
			})
		})
		w.expect(r, `<Sequence><Mark/><Mark x="5" at="1;2"/></Sequence>`, "SUCCESS", 2*second)
		time.Sleep(second)
		w.logged("map[x:0 y:7] 0 1ms, map[x:5 y:2] 3 1ms")
	})
}

func TestNoMessageIsLostOnANameFromAnEntry(t *testing.T) {
	inWorld(t, func(w *world) {
		label := must(w.Workspace.Message("demo/Label"))
		hear := func(who string) {
			w.Node().Subscribe("r2/labels", label, wire.DefaultQoS, func(data []byte) { w.note(fmt.Sprint(who, must(label.Decode(data))["text"])) })
		}
		hear("a")
		time.AfterFunc(100*time.Millisecond, func() { hear("b") })
		r := must(w.open(`leaves: {Say: {publish: labels, type: demo/Label, name_port: to, inputs: {text: text}}}`))
		w.expect(r, `<Sequence><Script code="to := 'r2/labels'"/><Say to="{to}" text="1"/><Say to="{to}" text="2"/></Sequence>`, "SUCCESS", 0)
		r.Close()
		time.Sleep(second)
		w.logged("a1, b1, a2, b2")
	})
}

func TestANameFromAnEntryNeverFallsBackToTheDefault(t *testing.T) {
	inWorld(t, func(w *world) {
		w.serve("drive", nil)
		w.serve("dock", nil)
		r := must(w.open(`leaves: {Go: {action: drive, type: demo/Move, name_port: to}}`))
		for script, want := range map[string]string{
			"other := 1": `port to: entry "to" is not set`,
			"to := 2":    `port to: entry "to": a name in ROS 2 is text, not 2`,
			"to := ''":   `port to: entry "to": the name is empty`,
		} {
			w.expect(r, `<Sequence><Script code="`+script+`"/><Go to="{to}"/></Sequence>`, want, 0)
		}
		w.logged("")
		w.expect(r, `<Sequence><Script code="to := 'dock'"/><Go to="{to}"/><Go/><Go to=""/></Sequence>`, "SUCCESS", second)
		w.logged("dock begins, dock ends, drive begins, drive ends, drive begins, drive ends")
	})
}

func TestAService(t *testing.T) {
	inWorld(t, func(w *world) {
		typ := must(w.Workspace.Service("demo/Switch"))
		w.Node().Serve("switch", typ, delayed(2*second)(func(request []byte, respond func([]byte) error) {
			w.note("switched")
			respond(must(typ.Response.Encode(map[string]any{"success": must(typ.Request.Decode(request))["on"], "message": "stuck"})))
		}))
		w.serve("dock", nil)
		r := must(w.open(moves + `
  Switch: &switch {service: switch, type: demo/Switch, inputs: {on: on}}
  Ask: {<<: *switch, outputs: {ok: success}}
  Hasty: {<<: *switch, timeout: 1s}`))
		w.expect(r, `<Fallback><Timeout msec="10"><Switch on="true"/></Timeout><Dock time="0"/></Fallback>`, "SUCCESS", 3*second)
		w.logged("switched, dock begins, dock ends")
		w.expect(r, `<Switch on="false"/>`, "success is false: stuck", 3*second)
		w.expect(r, `<Ask on="false" ok="{ok}"/>`, "SUCCESS", 3*second)
		w.expect(r, `<Hasty on="true"/>`, "did not respond within 1s", second)
	})
}

func TestATopicIsHeardBeforeTheFirstTickAndGoesStale(t *testing.T) {
	for _, qos := range []wire.QoS{{}, {BestEffort: true}} {
		inWorld(t, func(w *world) {
			publish := w.publisher("at", "demo/Point", qos)
			time.AfterFunc(second, func() { publish("3;4") })
			r := must(w.open(`topics:
  x: {topic: at, type: demo/Point, field: x, stale: 2s, default: -1}
  at: {topic: at, type: demo/Point, stale: 2s}`))
			m := w.expect(r, `<Sequence><ScriptCondition code="x == 3"/>
				<ReactiveFallback><ScriptCondition code="x == -1"/><Sleep msec="9000"/></ReactiveFallback><Sleep msec="1"/></Sequence>`, "SUCCESS", 4*second)
			if at, isSet := m.Blackboard().Get("at"); isSet {
				w.Errorf("the stale entry is %v", at)
			}
			w.logged("")
		})
	}
}

func TestALatchedMessageIsHeardUnlessItCanGoStale(t *testing.T) {
	inWorld(t, func(w *world) {
		w.publisher("at", "demo/Point", wire.QoS{TransientLocal: true})("3;4")
		publish := w.publisher("at", "demo/Point", wire.QoS{})
		r := must(w.open(`topics:
  x: {topic: at, type: demo/Point, field: x, default: -1}
  y: {topic: at, type: demo/Point, field: y, default: -1, stale: 1h}`))
		time.AfterFunc(discovery+second, func() { publish("5;6") })
		w.expect(r, `<Sequence><ScriptCondition code="x == 3 &amp;&amp; y == -1"/>
			<Sleep msec="2000"/><ScriptCondition code="x == 5 &amp;&amp; y == 6"/></Sequence>`, "SUCCESS", discovery+3*second)
		w.logged("nothing has been heard on /at, for the entry y")
	})
}

func TestAMessageThatComesBeforeTheSimulationsClockIsNotStale(t *testing.T) {
	inWorld(t, func(w *world) {
		w.simTime = true
		publish, tell := w.publisher("at", "demo/Point", wire.QoS{}), w.publisher("/clock", "rosgraph_msgs/Clock", wire.QoS{})
		time.AfterFunc(second, func() { publish("3;4") })
		for i := range 6 {
			time.AfterFunc(time.Duration(2+i)*second, func() { tell(map[string]any{"clock": int64(time.Hour) + int64(i)*1e9}) })
		}
		r := must(w.open(`topics: {x: {topic: at, type: demo/Point, field: x, stale: 3s, default: -1}}`))
		w.expect(r, `<Sequence><Sleep msec="1000"/><ScriptCondition code="x == 3"/>
			<Sleep msec="3000"/><ScriptCondition code="x == -1"/></Sequence>`, "SUCCESS", 7*second)
	})
}

func TestTextThatLooksLikeANumberKeepsItsSpelling(t *testing.T) {
	inWorld(t, func(w *world) {
		label := must(w.Workspace.Message("demo/Label"))
		w.Node().Subscribe("labels", label, wire.DefaultQoS, func(data []byte) { w.note(fmt.Sprint(must(label.Decode(data)))) })
		r := must(w.open(`
leaves:
  Set: {publish: labels, type: demo/Label, set: {text: 1.10, more: [007, 1e3, True], size: -.inf}}
  Default: {publish: labels, type: demo/Label, inputs: {all: {field: ., default: {text: 2.0, more: [007], size: 1e3}}}}
topics:
  room: {topic: rooms, type: demo/Label, field: text, default: 007}`))
		m := w.expect(r, `<Sequence><Set/><Default/><Sleep msec="100"/></Sequence>`, "SUCCESS", discovery+second)
		if room, _ := m.Blackboard().Get("room"); room != "007" {
			w.Errorf("the room is %#v", room)
		}
		w.logged("nothing has been heard on /rooms, for the entry room, map[more:[007 1e3 True] size:-Inf text:1.10], map[more:[007] size:1000 text:2.0]")
	})
}

func TestAPublisherThatCannotBeHeardIsNamed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.publisher("at", "demo/Point", wire.QoS{BestEffort: true})
		w.expect(must(w.open(`topics: {at: {topic: at, type: demo/Point, qos: {reliability: reliable}}}`)), `<AlwaysSuccess/>`, "SUCCESS", discovery)
		w.logged("a publisher on /at cannot be heard: its type is not demo/msg/Point, or its QoS does not suit that of the entry at, " +
			"nothing has been heard on /at, for the entry at")
	})
}

func TestTimersFollowASimulationThatStartsAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		w.simTime = true
		publish := w.publisher("/clock", "rosgraph_msgs/Clock", wire.QoS{})
		for i, minutes := range []time.Duration{100, 130, 0, 20, 31} {
			time.AfterFunc(time.Duration(i+1)*second, func() { publish(map[string]any{"clock": int64(minutes * time.Minute)}) })
		}
		began := time.Now()
		w.expect(must(w.open(`{}`)), `<Sleep msec="3600000"/>`, "SUCCESS", 6*second)
		if took := time.Since(began); took < 5*second {
			w.Errorf("an hour had passed after %v", took)
		}
	})
}
