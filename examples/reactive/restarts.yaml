# Under a ReactiveFallback, ActionB is preempted, loses its progress, and finishes two ticks later.
tree: reactive.xml
leaves:
  ConditionA: [FAILURE, SUCCESS, FAILURE]
  ActionA: RUNNING
  ConditionB: SUCCESS
  ActionB:
    runs: [[RUNNING, RUNNING, SUCCESS]]   # three ticks from each start
  DefaultAction: RUNNING
expect:
  order: [start ActionB, start ActionA, halt ActionB, halt ActionA, start ActionB, ActionB SUCCESS]
  ticks: {4: RUNNING, 5: SUCCESS}
