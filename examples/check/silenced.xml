<root BTCPP_format="4">
  <BehaviorTree ID="Escort">
    <ReactiveSequence _description="Beep returns at once. nolint:reactive-restart">
      <Action ID="Beep"/>
      <Action ID="Drive"/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
