<!-- The tree of either.xml, by De Morgan's law. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Either">
    <Inverter>
      <Sequence>
        <Inverter>
          <Action ID="A"/>
        </Inverter>
        <Inverter>
          <Action ID="B"/>
        </Inverter>
      </Sequence>
    </Inverter>
  </BehaviorTree>
</root>
