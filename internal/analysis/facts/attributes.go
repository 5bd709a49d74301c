package facts

import "slices"

// The attributes that any node may carry, other than its scripts.
const (
	Autoremap = "_autoremap"
	// SharePrivate makes Autoremap take in the names that begin with an underscore, as version 3 did.
	SharePrivate = "_sharePrivate"
	Urgent       = "_urgent"
	Score        = "_score"
	Weight       = "_weight"
)

// Guard is a script that may answer for a node, which is then not ticked.
type Guard struct {
	Attribute string
	FiresOn   bool
	Result    Statuses
}

// Guards lists the guards in the order that they are asked.
var Guards = []Guard{{"_failureIf", true, Failure}, {"_successIf", true, Success}, {"_skipIf", true, Skipped}, {"_while", false, Skipped}}

// Hooks are the scripts that run when a node ends. Their results count for nothing.
var Hooks = []string{"_onSuccess", "_onFailure", "_post", "_onHalted"}

// Reserved returns the attributes beginning with an underscore that mean something
// to the engine. It keeps and ignores the others.
func Reserved() []string {
	var guards []string
	for _, guard := range Guards {
		guards = append(guards, guard.Attribute)
	}
	return slices.Concat(guards, Hooks, []string{Autoremap, SharePrivate, Urgent, Score, Weight})
}
