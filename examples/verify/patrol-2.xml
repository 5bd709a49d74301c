<root BTCPP_format="4">
  <BehaviorTree ID="Patrol">
    <Sequence>
      <Beep/>
      <ComputeRoute goal="{goal}"/>
      <Drive speed="0.8" error="{error}"/>
    </Sequence>
  </BehaviorTree>
</root>
