<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Fallback>
      <ReactiveSequence _description="A is instant. nolint:reactive-restart"><Action ID="A"/><Action ID="B"/></ReactiveSequence>
      <SubTree ID="Elsewhere" _description="nolint:load"/>
      <AlwaysSuccess/>
      <Sleep time="1" _description="Our own Sleep (nolint: load, unreachable)"/>
      <A _description="nolint:load"/> <!-- unreachable: ^A -->
      <A _description="nolint:unreachable,unreachble"/> <!-- ignored-attribute: did you mean "unreachable" -->
    </Fallback>
  </BehaviorTree>
</root>
