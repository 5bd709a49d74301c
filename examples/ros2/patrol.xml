<root BTCPP_format="4">
  <BehaviorTree ID="Patrol">
    <WhileDoElse>
      <ScriptCondition name="IsLow" code="battery &lt; 0.2"/>
      <Sequence name="Recharge">
        <Announce text="battery low"/>
        <GoTo name="ToDock" x="0" y="0"/>
        <Announce text="docked"/>
      </Sequence>
      <KeepRunningUntilFailure>
        <Sequence name="Round">
          <GoTo name="ToGate" x="4" y="0" left="{left}"/>
          <Spin spin_dist="3.14"/>
          <GoTo name="ToShed" x="4" y="3" left="{left}"/>
        </Sequence>
      </KeepRunningUntilFailure>
    </WhileDoElse>
  </BehaviorTree>
</root>
