<root BTCPP_format="4">
  <BehaviorTree ID="Patrol">
    <ReactiveFallback>
      <ReactiveSequence>
        <Condition ID="IsEmergency"/>
        <Action ID="Stop"/>
      </ReactiveSequence>
      <Action ID="Drive" metres="3"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
