# ConditionA holds in tick 2 only. A ReactiveFallback switches to ActionA, and back.
tree: reactive.xml
ticks: 3
leaves:
  ConditionA: [FAILURE, SUCCESS, FAILURE]
  ActionA: RUNNING
  ConditionB: FAILURE
  ActionB: RUNNING
  DefaultAction: RUNNING
expect:
  ticks:
    1: {status: RUNNING, events: [ConditionA FAILURE, ConditionB FAILURE, start DefaultAction]}
    2: {status: RUNNING, events: [ConditionA SUCCESS, start ActionA, halt DefaultAction]}
    3: {status: RUNNING, events: [ConditionA FAILURE, halt ActionA, ConditionB FAILURE, start DefaultAction]}
