<root BTCPP_format="4">
  <BehaviorTree ID="Deliver">
    <RetryUntilSuccessful num_attempts="{attempts}">
      <Action ID="Drive"/>
    </RetryUntilSuccessful>
  </BehaviorTree>
</root>
