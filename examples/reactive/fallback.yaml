# ConditionA holds in tick 2 only. A plain Fallback never notices.
tree: fallback.xml
ticks: 3
leaves:
  ConditionA: [FAILURE, SUCCESS, FAILURE]
  ActionA: RUNNING
  ConditionB: FAILURE
  ActionB: RUNNING
  DefaultAction: RUNNING
expect:
  never: [ActionA, halt DefaultAction]
  ticks:
    1: {status: RUNNING, events: [ConditionA FAILURE, ConditionB FAILURE, start DefaultAction]}
    2: {status: RUNNING, events: [resume DefaultAction]}
    3: {status: RUNNING, events: [resume DefaultAction]}
