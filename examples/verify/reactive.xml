<!-- Stops in an emergency, and else drives. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Patrol">
    <ReactiveFallback>
      <Sequence>
        <Condition ID="IsEmergency"/>
        <Action ID="Stop"/>
      </Sequence>
      <Action ID="Drive"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
