<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <Script code="rounds := 0"/>
      <Repeat num_cycles="3" _post="done := true">
        <ForceSuccess _post="rounds += 1">
          <Timeout msec="100"><Sleep msec="500"/></Timeout>
        </ForceSuccess>
      </Repeat>
    </Sequence>
  </BehaviorTree>
</root>
