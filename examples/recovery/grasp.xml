<!-- Fallback as exception handling: the recovery runs only if the normal action fails. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Grasp">
    <Fallback>
      <Action ID="Grasp"/>
      <Sequence name="Recover">
        <Action ID="Reposition"/>
        <Action ID="Grasp" name="GraspAgain"/>
      </Sequence>
    </Fallback>
  </BehaviorTree>
</root>
