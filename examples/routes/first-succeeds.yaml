# The main route works, so the others are never ticked.
tree: routes.xml
leaves:
  FollowMainRoute: SUCCESS
  FollowAlternateRoute: SUCCESS
  WaitInPlace: SUCCESS
expect:
  status: SUCCESS
  never: [FollowAlternateRoute, WaitInPlace]
