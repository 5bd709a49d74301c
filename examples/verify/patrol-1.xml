<root BTCPP_format="4">
  <BehaviorTree ID="Patrol">
    <Sequence>
      <PlanRoute goal="{goal}"/>
      <Drive speed="0.5"/>
    </Sequence>
  </BehaviorTree>
</root>
