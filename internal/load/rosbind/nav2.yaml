# Nav2's actions, with the ports that its own nodes have. A port is left out
# where the installed release lacks its field, and a leaf where it lacks the type.
leaves:
  NavigateToPose:
    action: navigate_to_pose
    type: nav2_msgs/action/NavigateToPose
    <<: &action
      name_port: server_name
      outputs: &errors {error_code_id: error_code, error_msg: error_msg}
    inputs:
      <<: &common {server_timeout: {unused: true}}
      goal: pose
      behavior_tree: {optional: true}
    feedback: {distance_remaining: distance_remaining}
  NavigateThroughPoses:
    <<: *action
    action: navigate_through_poses
    type: nav2_msgs/action/NavigateThroughPoses
    inputs: {<<: *common, goals: poses, behavior_tree: {optional: true}}
    feedback: {distance_remaining: distance_remaining}
  ComputePathToPose:
    <<: *action
    action: compute_path_to_pose
    type: nav2_msgs/action/ComputePathToPose
    inputs:
      <<: &planning
        <<: *common
        start: {optional: true, set: {use_start: true}}
        planner_id: {optional: true}
      goal: goal
      use_start: {optional: true}
    outputs: {<<: *errors, path: path}
  ComputePathThroughPoses:
    <<: *action
    action: compute_path_through_poses
    type: nav2_msgs/action/ComputePathThroughPoses
    inputs: {<<: *planning, goals: goals}
    outputs: {<<: *errors, path: path}
  SmoothPath:
    <<: *action
    action: smooth_path
    type: nav2_msgs/action/SmoothPath
    inputs:
      <<: *common
      unsmoothed_path: path
      max_smoothing_duration: {default: 3.0}
      check_for_collisions: {default: false}
      smoother_id: {optional: true}
    outputs: {<<: *errors, smoothed_path: path, smoothing_duration: smoothing_duration, was_completed: was_completed}
  FollowPath:
    <<: *action
    action: follow_path
    type: nav2_msgs/action/FollowPath
    resend: true
    unless_empty: path.poses # which a planner leaves when it fails
    inputs:
      <<: *common
      path: path
      controller_id: {optional: true}
      goal_checker_id: {optional: true}
      progress_checker_id: {optional: true}
  Spin:
    <<: *action
    action: spin
    type: nav2_msgs/action/Spin
    inputs:
      <<: &behavior {<<: *common, time_allowance: {default: 10.0}}
      spin_dist: {field: target_yaw, default: 1.57}
      is_recovery: {unused: true}
  BackUp:
    <<: *action
    action: backup
    type: nav2_msgs/action/BackUp
    inputs:
      <<: *behavior
      backup_dist: {field: target.x, default: 0.15}
      backup_speed: {field: speed, default: 0.025}
  DriveOnHeading:
    <<: *action
    action: drive_on_heading
    type: nav2_msgs/action/DriveOnHeading
    inputs:
      <<: *behavior
      dist_to_travel: {field: target.x, default: 0.15}
      speed: {default: 0.025}
  AssistedTeleop:
    <<: *action
    action: assisted_teleop
    type: nav2_msgs/action/AssistedTeleop
    inputs: {<<: *behavior, is_recovery: {unused: true}}
  Wait:
    <<: *action
    action: wait
    type: nav2_msgs/action/Wait
    inputs: {<<: *common, wait_duration: {field: time, default: 1.0}}
  DockRobot:
    <<: *action
    action: dock_robot
    type: nav2_msgs/action/DockRobot
    inputs:
      <<: *common
      use_dock_id: {default: true}
      dock_id: {optional: true}
      dock_pose: {optional: true}
      dock_type: {optional: true}
      max_staging_time: {default: 1000.0}
      navigate_to_staging_pose: {default: true}
    outputs: {<<: *errors, success: success, num_retries: num_retries}
  UndockRobot:
    <<: *action
    action: undock_robot
    type: nav2_msgs/action/UndockRobot
    inputs: {<<: *common, dock_type: {optional: true}, max_undocking_time: {default: 30.0}}
    outputs: {<<: *errors, success: success}
  ClearEntireCostmap:
    service: global_costmap/clear_entirely_global_costmap
    type: nav2_msgs/srv/ClearEntireCostmap
    name_port: service_name
    inputs: *common
