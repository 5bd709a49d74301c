# ConditionA holds in tick 2 only. ActionA takes over, and goes on after the condition ends.
tree: latched.xml
ticks: 3
leaves:
  ConditionA: [FAILURE, SUCCESS, FAILURE]
  ActionA: RUNNING
  ConditionB: FAILURE
  ActionB: RUNNING
  DefaultAction: RUNNING
expect:
  ticks:
    2: {status: RUNNING, events: [ConditionA SUCCESS, start ActionA, halt DefaultAction]}
    3: {status: RUNNING, events: [resume ActionA]}
