<root BTCPP_format="4">
  <BehaviorTree ID="Patrol">
    <ReactiveFallback>
      <Sequence>
        <Condition ID="IsEmergency"/>
        <Action ID="Evacuate"/>
      </Sequence>
      <ReactiveSequence>
        <Action ID="DriveToDoor"/>
        <Action ID="OpenDoor" _skipif="door_open"/>
      </ReactiveSequence>
      <Fallbak>
        <Action ID="Dock"/>
        <Action ID="CallForHelp"/>
      </Fallbak>
    </ReactiveFallback>
  </BehaviorTree>
</root>
