<root BTCPP_format="4">
  <BehaviorTree ID="Delivery">
    <ReactiveFallback>
      <ReactiveSequence>
        <ScriptCondition code="emergency"/>
        <Hold/>
      </ReactiveSequence>
      <SequenceWithMemory>
        <Plan address="{address}" meters="{meters}"/>
        <Drive meters="{meters}"/>
        <RetryUntilSuccessful num_attempts="3">
          <HandOver/>
        </RetryUntilSuccessful>
      </SequenceWithMemory>
    </ReactiveFallback>
  </BehaviorTree>
</root>
