package explore

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
)

type stepper = stepping.Stepper[bough.NodeInfo, bough.Trace, bough.Blackboard]

var newStepper = stepping.New.(func(*bough.Program, func(*bough.NodeInfo, []int) int) (stepper, error))
