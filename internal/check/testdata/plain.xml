<root BTCPP_format="4">
  <BehaviorTree ID="Plain">
    <Sequence>
      <ReactiveSequence><A/><B/></ReactiveSequence> <!-- reactive-restart: A .* B -->
      <ReactiveSequence><ActionA/><ActionB/></ReactiveSequence> <!-- reactive-restart: ActionA -->
      <ReactiveSequence><OpenDoor/><EnterRoom/></ReactiveSequence> <!-- reactive-restart: OpenDoor -->
      <ReactiveSequence><Action ID="Foo"/><Action ID="Bar"/></ReactiveSequence> <!-- reactive-restart: Foo -->
      <ReactiveSequence><Action ID="Call" name="GoHome"/><Action ID="Call" name="SetDone"/></ReactiveSequence> <!-- fine -->
      <ReactiveSequence><BatteryLow/><Charge/></ReactiveSequence> <!-- fine -->
      <ReactiveFallback><Sequence><EnemyVisible/><Fight/></Sequence><Patrol/></ReactiveFallback> <!-- stale-guard: EnemyVisible -->
      <ReactiveFallback><Sequence><Condition ID="Foo"/><Action ID="Bar"/></Sequence><Patrol/></ReactiveFallback> <!-- stale-guard: Foo -->
      <Parallel success_policy="SUCCESS_ALL"><Foo/><Bar/></Parallel> <!-- fine -->
      <Parallel success_policy="SUCCESS_ALL"><Action ID="Foo"/><Action ID="Bar"/></Parallel> <!-- fine -->
      <Fallback><AlwaysSuccess/><Foo/></Fallback> <!-- unreachable: Foo -->
      <Control ID="Fallback"><Action ID="AlwaysSuccess"/><Action ID="Foo"/></Control> <!-- unreachable: Foo -->
      <Sleep msec="1" time="5"/> <!-- load: a node of your own, register it -->
    </Sequence>
  </BehaviorTree>
</root>
