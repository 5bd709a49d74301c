<root BTCPP_format="4"><BehaviorTree ID="T">
<Sequence><Echo in="kept" out="{note}"/><Say lines="|{'type':'set','entries':{'first':2}}|{'type':'result','id':ID,'status':'SUCCESS','ports':{'out':3}}" out="{count}"/><Mute/></Sequence>
</BehaviorTree></root>
