<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <Turn angle="ninety"/> <!-- port-type: takes a double, not "ninety" -->
      <Turn angle="90deg"/> <!-- port-type: keeps only the number -->
      <Turn slow="maybe"/> <!-- port-type: takes a bool -->
      <Turn tries="-1"/> <!-- port-type: takes a uint16 -->
      <Turn tries="70000"/> <!-- port-type: takes a uint16 -->
      <Turn steps="1;two"/> <!-- port-type: takes a vector<int> -->
      <Turn angle="1" fast="1"/> <!-- unknown-port: no port "fast".* remove it -->
      <Turn fast="2"/>
      <Turn angle="-1e3" slow="True" tries="3.0" steps="1;2;"/> <Turn angle="" slow=" true "/>
      <Plan goal="1;2;0" path="route"/> <!-- output-literal: write "{route}" -->
      <Plan goal="{goal}" path="{path}"/>
      <Follow path="path"/> <!-- braces: write "{path}" -->
      <Follow path="{path}"/>
      <Follow path="{goal}"/> <!-- type-clash: "goal" as a Path, but goal of Plan at .*:14 has made it a Pose -->
      <SubTree ID="Inner" to="{path}"/>
      <Say text="{word}"/> <Turn angle="{word}"/> <Say text="path"/>
      <Turn tries="{n}"/> <Repeat num_cycles="{n}"><Say/></Repeat>
      <Make stage="{stage}"/> <Use stage="{stage}"/>
      <RoundRobin><Say/></RoundRobin> <!-- nav2-release: name yours -->
      <ReactiveSequence><ReadArm arm_status="{arm}"/><ReadArm/></ReactiveSequence>
      <ReactiveSequence><MoveHead pitch="0.3"/><Drive/></ReactiveSequence>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Inner">
    <Turn angle="{to}"/> <!-- type-clash: "path" as a double -->
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Turn">
      <input_port name="angle" type="double" default="1"/><input_port name="slow" type="bool" default="true"/>
      <input_port name="tries" type="unsigned short" default="1"/>
      <input_port name="steps" type="std::vector&lt;int, std::allocator&lt;int&gt; &gt;" default="1"/>
    </Action>
    <Action ID="Plan"><input_port name="goal" type="Pose"/><output_port name="path" type="nav::msg::Path_&lt;std::allocator&lt;void&gt; &gt;"/></Action>
    <Action ID="Follow"><input_port name="path" type="nav::msg::Path"/></Action>
    <Action ID="Say"><input_port name="text" type="std::string"/></Action>
    <Action ID="Make"><output_port name="stage" type="std::shared_ptr&lt;Derived&gt;"/></Action>
    <Action ID="Use"><input_port name="stage" type="std::shared_ptr&lt;Base&gt;"/></Action>
    <Action ID="ReadArm"><output_port name="arm_status"/></Action>
  </TreeNodesModel>
</root>
