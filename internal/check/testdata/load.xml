<root BTCPP_format="4">
  <include path="nowhere.xml"/> <!-- load: cannot include "nowhere.xml" -->
  <Behaviortree ID="Lost"/> <!-- file: did you mean "BehaviorTree" -->
  <BehaviorTree ID="Inner">
    <Sequence>
      <Sleep msec="{ms}"/> <!-- load: gives it a literal that does not fit -->
      <Script code="{job}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Empty"/> <!-- load: exactly one node -->
  <BehaviorTree ID="Outer">
    <Mine>
      <SubTree ID="Inner" ms="soon" job="x := 1"/>
      <SubTree ID="Inner" ms="soon" job="x := 2"/>
      <SubTree ID="Iner"/> <!-- load: unknown tree "Iner"; did you mean "Inner" -->
      <Inverter><A/><B/></Inverter> <!-- load: takes one child, not 2 -->
      <Repeat num_cycle="2"><A/></Repeat> <!-- load: did you mean "num_cycles" --> <!-- load: needs port -->
      <A _skipIf="1 +"/> <!-- load: ^_skipIf -->
      <Action/> <!-- load: needs an ID -->
      <Action ID="A"><B/></Action> <!-- load: the action A takes no children, not 1 -->
      <Decorator ID="Own"/> <!-- load: takes one child, not 0 -->
      <Control ID="Vote"><A/><B/></Control>
    </Mine>
  </BehaviorTree>
  <BehaviorTree ID="Loop"><SubTree ID="Loop"/></BehaviorTree> <!-- load: calls itself -->
</root>
