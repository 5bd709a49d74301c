nav2: jazzy
complete: true
ros2:
  leaves:
    GoTo:
      action: navigate_to_pose
      type: nav2_msgs/action/NavigateToPose
      inputs: {x: pose.pose.position.x, y: pose.pose.position.y}
      set: {pose.header.frame_id: map, pose.header.stamp: now}
      feedback: {left: distance_remaining}
    Announce:
      publish: announcements
      type: std_msgs/msg/String
      inputs: {text: data}
  topics:
    # A battery that falls silent counts as empty.
    battery: {topic: battery_state, type: sensor_msgs/msg/BatteryState, field: percentage, stale: 5s, default: 0}
verify:
  - tree: patrol.xml
    domains: {battery: [0.1, 0.9]}
    never: ["battery < 0.2 && (running('ToGate') || running('Spin') || running('ToShed'))"]
