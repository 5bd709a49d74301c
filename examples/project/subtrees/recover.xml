<root BTCPP_format="4">
  <BehaviorTree ID="Recover">
    <RoundRobin>
      <Spin angle="3.14"/>
      <BackUp/>
    </RoundRobin>
  </BehaviorTree>
</root>
