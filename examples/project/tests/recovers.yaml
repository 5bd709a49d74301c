# The robot recovers twice, in two different ways, and then parks.
tree: ../trees/deliver.xml
blackboard: {goal: kitchen}
leaves:
  Plan: {runs: [[F], [F], [S]], outputs: {path: hall}}
expect:
  status: SUCCESS
  calls: {start Plan: 3, Spin: 1, BackUp: 1, Dock: 1}
  inputs:
    Plan: {goal: kitchen}
    FollowPath: {path: hall}
