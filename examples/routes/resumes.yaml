# A Fallback resumes at its running child. The main route is clear again from tick 3, and is not retried.
tree: routes.xml
leaves:
  FollowMainRoute: [RUNNING, FAILURE, SUCCESS]
  FollowAlternateRoute:
    runs: [[RUNNING, RUNNING, SUCCESS]]
  WaitInPlace: SUCCESS
expect:
  never: [FollowMainRoute SUCCESS, WaitInPlace]
  ticks:
    2: {status: RUNNING, events: [resume FollowMainRoute FAILURE, start FollowAlternateRoute RUNNING]}
    3: {status: RUNNING, events: [resume FollowAlternateRoute RUNNING]}
    4: {status: SUCCESS, events: [resume FollowAlternateRoute SUCCESS]}
