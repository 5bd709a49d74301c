<root BTCPP_format="4">
  <BehaviorTree ID="Door">
    <Sequence>
      <RetryUntilSuccessful num_attempts="-1">
        <Condition ID="IsOpen"/>
      </RetryUntilSuccessful>
      <Enter/>
    </Sequence>
  </BehaviorTree>
</root>
