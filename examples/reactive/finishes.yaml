# Under a plain Fallback, ActionB gets its three ticks and finishes.
tree: fallback.xml
leaves:
  ConditionA: [FAILURE, SUCCESS, FAILURE]
  ActionA: RUNNING
  ConditionB: SUCCESS
  ActionB:
    runs: [[RUNNING, RUNNING, SUCCESS]]   # three ticks from each start
  DefaultAction: RUNNING
expect:
  never: [halt ActionB]
  ticks:
    3: {status: SUCCESS, events: [resume ActionB SUCCESS]}
