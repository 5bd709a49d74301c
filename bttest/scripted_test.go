package bttest_test

import (
	"testing"

	"github.com/bough/bough"
	"github.com/bough/bough/bttest"
)

type gauge struct {
	Level bough.Out[int] `bt:"level" default:"{level}"`
}

func (gauge) Tick(bough.Tick, any) bough.Status { return bough.Failure }

func TestAScriptWritesAPortThatOnlyItsDefaultConnects(t *testing.T) {
	root := bough.Sequence(bough.Action("Gauge", gauge{}))
	for _, key := range []string{"Gauge", "Sequence/Gauge"} {
		bttest.Real[any]{}.RunTree(t, root, &bttest.Scenario{
			Leaves: map[string]bttest.Leaf{key: {Outputs: map[string]any{"level": 3}}},
			Expect: bttest.Expect{Blackboard: map[string]any{"level": 3}},
		})
	}
}
