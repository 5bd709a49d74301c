<root main_tree_to_execute="Mian"> <!-- load: did you mean "Main" -->
  <BehaviorTree ID="Main">
    <SequenceStar>
      <SetBlackboard output_key="{goal}" value="1"/>
      <BlackboardCheckString value_A="{goal}" value_B="1" return_on_mismatch="FAILURE">
        <SubTree ID="Inner" target="goal"/>
      </BlackboardCheckString>
      <BlackboardCheckBool value_A="true" value_B="{on}" return_on_mismatch="SUCCESS"><A to="${goal}"/></BlackboardCheckBool>
    </SequenceStar>
  </BehaviorTree>
  <BehaviorTree ID="Inner"><Repeat num_cycles="{target}"><A/></Repeat></BehaviorTree>
</root>
