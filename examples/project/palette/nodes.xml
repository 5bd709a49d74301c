<root BTCPP_format="4">
  <TreeNodesModel>
    <Condition ID="IsSafe"/>
    <Action ID="Plan">
      <input_port name="goal" type="Pose"/>
      <output_port name="path" type="Path"/>
    </Action>
    <Action ID="FollowPath">
      <input_port name="path" type="Path"/>
    </Action>
    <Action ID="Spin">
      <input_port name="angle" type="double" default="1.57"/>
    </Action>
    <Action ID="BackUp"/>
    <Action ID="Dock"/>
    <Decorator ID="SpeedController"/>
  </TreeNodesModel>
</root>
