package btxml_test

import (
	"fmt"
	"log"
	"os"

	"github.com/bough/bough"
	"github.com/bough/bough/btxml"
)

type Robot struct{ battery int }

func (r *Robot) BatteryLow() bool { return r.battery < 20 }

// Walk is an action with a port.
type Walk struct {
	To bough.In[string] `bt:"to" default:"home" doc:"Where to go"`
}

func (w Walk) Tick(t bough.Tick, r *Robot) bough.Status {
	fmt.Println("walking to", w.To.Get(t))
	return bough.Success
}

func ExampleLoadText() {
	const patrol = `
		<root BTCPP_format="4">
		  <BehaviorTree ID="Patrol">
		    <Fallback>
		      <Sequence><BatteryLow/><Walk to="the dock"/></Sequence>
		      <Walk to="the gate"/>
		    </Fallback>
		  </BehaviorTree>
		</root>`
	registry := btxml.NewRegistry(bough.If("BatteryLow", (*Robot).BatteryLow), bough.Action("Walk", Walk{}))

	tree, err := btxml.LoadText[*Robot]("patrol.xml", patrol, registry)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tree.New(&Robot{battery: 10}).Tick())
	// Output:
	// walking to the dock
	// SUCCESS <nil>
}

func ExampleWrite() {
	root := bough.Sequence(bough.If("BatteryLow", (*Robot).BatteryLow), bough.Script("low := true"))
	if _, err := btxml.Write(os.Stdout, "Check", root); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <root BTCPP_format="4" main_tree_to_execute="Check">
	//   <BehaviorTree ID="Check">
	//     <Sequence>
	//       <BatteryLow/>
	//       <Script code="low := true"/>
	//     </Sequence>
	//   </BehaviorTree>
	//   <TreeNodesModel>
	//     <Condition ID="BatteryLow"/>
	//   </TreeNodesModel>
	// </root>
}

func ExampleRegistry_WriteModel() {
	if err := btxml.NewRegistry(bough.Action("Walk", Walk{})).WriteModel(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <root BTCPP_format="4">
	//   <TreeNodesModel>
	//     <Action ID="Walk">
	//       <input_port name="to" type="std::string" default="home">Where to go</input_port>
	//     </Action>
	//   </TreeNodesModel>
	// </root>
}

func ExampleCompile() {
	const gears = `
		<root BTCPP_format="4">
		  <BehaviorTree ID="Gears"><ScriptCondition code="HIGH > 1"/></BehaviorTree>
		</root>`
	tree, err := btxml.LoadText[*Robot]("gears.xml", gears, nil, btxml.Compile(bough.Enum("HIGH", 2)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tree.New(new(Robot)).Tick())
	// Output: SUCCESS <nil>
}
