# The main route fails, and the alternate is tried in the same tick.
tree: routes.xml
leaves:
  FollowMainRoute: FAILURE
  FollowAlternateRoute: SUCCESS
  WaitInPlace: SUCCESS
expect:
  ticks:
    1: {status: SUCCESS, events: [start FollowMainRoute FAILURE, start FollowAlternateRoute SUCCESS]}
