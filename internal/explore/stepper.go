package explore

import (
	"github.com/bough/bough"
	"github.com/bough/bough/internal/explore/stepping"
)

type stepper = stepping.Stepper[bough.NodeInfo, bough.Trace, bough.Blackboard]
