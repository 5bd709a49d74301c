<root BTCPP_format="4">
  <BehaviorTree ID="Charge">
    <ReactiveSequence>
      <Fallback>
        <Condition ID="IsCharged"/>
        <Charge/>
      </Fallback>
      <Drive/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
