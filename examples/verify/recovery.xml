<root BTCPP_format="4">
  <BehaviorTree ID="Recovering">
    <RecoveryNode name="Mission" number_of_retries="5">
      <Drive/>
      <Sequence name="Recovery">
        <BackUp/>
        <Sleep msec="2000"/>
      </Sequence>
    </RecoveryNode>
  </BehaviorTree>
</root>
