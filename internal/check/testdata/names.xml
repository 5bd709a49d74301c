<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Mine>
      <Sequnce><A/></Sequnce> <!-- load: did you mean "Sequence" -->
      <ReactivFalback><A/></ReactivFalback> <!-- unknown-node: did you mean "ReactiveFallback" -->
      <inverter><A/></inverter> <!-- load: did you mean "Inverter" -->
      <AlwaysSucess/> <!-- load: did you mean "AlwaysSuccess" -->
      <Subtree ID="Other"/> <!-- load: did you mean "SubTree" -->
      <SequenceStar><A/></SequenceStar> <!-- load: use SequenceWithMemory -->
      <Slep msec="1"/> <!-- unknown-node: did you mean "Sleep" -->
      <OpenDor/> <!-- unknown-node: did you mean "OpenDoor" -->
      <Third/> <!-- unknown-node: write <SubTree ID="Third"/> -->
      <OpenDoor sped="1" door="a"/> <!-- unknown-port: "sped".* did you mean "speed" -->
      <OpenDoor which="a"/> <!-- unknown-port: did you mean "door" -->
      <OpenDoor door="a" added_since="1"/> <!-- unknown-port: remove it -->
      <A _skipif="x"/> <!-- ignored-attribute: did you mean "_skipIf" -->
      <A _on_sucess="x := 1"/> <!-- ignored-attribute: did you mean "_onSuccess" -->
      <A skipIf="x"/> <!-- ignored-attribute: did you mean "_skipIf" -->
      <A _autoremap="true"/> <!-- ignored-attribute: only on a SubTree -->
      <SubTree ID="Other" _autoRemap="true"/> <!-- ignored-attribute: did you mean "_autoremap" -->
      <SubTree ID="Other" __shared_blackboard="true"/> <!-- ignored-attribute: write _autoremap="true" -->
      <A to="{goal"/> <!-- braces: write "{goal}" -->
      <A to="${goal}"/> <!-- braces: write "{goal}" -->

      <Sweep/> <Relay/> <Repeats/> <Main/>
      <SpeedController><A/></SpeedController>
      <A post="1" weight="2" _collapsed="true" _cost="1" json='{"a": 1}'/>
    </Mine>
  </BehaviorTree>
  <BehaviorTree ID="Other"><A/></BehaviorTree>
  <BehaviorTree ID="Third"><A/></BehaviorTree>
  <TreeNodesModel>
    <Action ID="OpenDoor"><input_port name="door"/><input_port name="speed" default="1"/></Action>
  </TreeNodesModel>
</root>
