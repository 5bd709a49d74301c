<root BTCPP_format="4"> <!-- btcpp-refuses: add main_tree_to_execute="Main" -->
  <BehaviorTree ID="Main">
    <Sequence>
      <Rotate/> <!-- unknown-node: no model declares "Rotate" -->
      <RecoveryNode><Turn/><Turn/></RecoveryNode> <!-- btcpp-refuses: is Nav2's -->
      <Turn angle=""/> <!-- port-type: takes a double -->
      <Turn angle="+1"/> <!-- port-type: takes a double -->
      <Turn ID="x"/> <!-- btcpp-refuses: an ID on <Turn> -->
      <Action ID="Turn "/> <!-- btcpp-refuses: the spaces around -->
      <Control ID="Turn"><IsLow/></Control> <!-- load: takes no children -->
      <Turn _skipIf=""/> <!-- btcpp-refuses: an empty _skipIf -->
      <Turn _urgent="true"/> <!-- btcpp-refuses: ignores -->
      <Sleep msec=" 5"/> <!-- btcpp-refuses: not an unsigned -->
      <LoopInt queue="1; 2"><Turn/></LoopInt> <!-- btcpp-refuses: not a vector<int> -->
      <SubTree ID="Inner" to="up" name=""/> <!-- btcpp-refuses: an empty name -->
      <Sleep msec="{n}"/>
      <Repeat num_cycles="{n}"><Turn/></Repeat> <!-- btcpp-refuses: as an int, but msec of Sleep -->
      <Parallel success_threshold="1"><Turn/></Parallel> <!-- load: no port "success_threshold" -->
      <Selector><Turn/></Selector> <!-- btcpp-refuses: an extension -->
      <ReactiveSequence>
        <Condition ID="IsLow"/> <!-- btcpp-refuses: under a ReactiveSequence -->
      </ReactiveSequence>
      <ReactiveFallback>
        <Sequence><IsLow/><Turn/></Sequence> <!-- stale-guard: make the Sequence a ReactiveSequence, and write its leaves -->
      </ReactiveFallback>
      <SubTree ID="Inner" to="5"/> <!-- btcpp-subtree-literal: as int.* as double -->
      <SubTree ID="IsLow"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Inner"><Turn angle="{to}"/></BehaviorTree>
  <BehaviorTree ID="IsLow"><Turn/></BehaviorTree> <!-- btcpp-refuses: the ID of a node -->
  <TreeNodesModel>
    <Action ID="Turn"><input_port name="angle" type="double" default="1"/></Action>
    <Condition ID="IsLow"/>
  </TreeNodesModel>
  <TreeNodesModel> <!-- btcpp-refuses: a second -->
    <SubTree ID="Other">
      <input_port name="2nd"/> <!-- btcpp-refuses: "2nd" for a port -->
    </SubTree>
  </TreeNodesModel>
</root>
