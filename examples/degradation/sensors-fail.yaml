# One run of the tree a tick. The lidar fails, then the camera, and then the lidar comes back.
tree: localize.xml
ticks: 4
leaves:
  LocalizeByLidar: {status: [S, F, F, S], outputs: {accuracy: 0.02}}
  LocalizeByCamera: {status: [S, S, F], outputs: {accuracy: 0.2}}
  LocalizeByOdometry: {status: S, outputs: {accuracy: 1.5}}
expect:
  ticks:
    1: {status: SUCCESS, blackboard: {accuracy: 0.02}}
    2: {status: SUCCESS, blackboard: {accuracy: 0.2}}
    3: {status: SUCCESS, blackboard: {accuracy: 1.5}}
    4: {status: SUCCESS, blackboard: {accuracy: 0.02}}
