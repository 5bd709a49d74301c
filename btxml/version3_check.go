package btxml

import (
	"cmp"
	"strings"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/xmldoc"
)

// checkedType returns the type that one of version 3's BlackboardCheck nodes compares, or "".
func checkedType(e *xmldoc.Element) string {
	switch id := nodeID(e); id {
	case "BlackboardCheckInt", "BlackboardCheckDouble", "BlackboardCheckString", "BlackboardCheckBool":
		return strings.TrimPrefix(id, "BlackboardCheck")
	}
	return ""
}

// upgradeCheck translates a BlackboardCheck. It compared on every tick, halted
// its child on a mismatch, and took an unset entry for one. A Switch does all
// three, where a Precondition does none.
func upgradeCheck(e *xmldoc.Element) {
	a, b, isBool := e.Get("value_A"), e.Get("value_B"), checkedType(e) == "Bool"
	child, mismatch := e.Children[0], returning(e.Get("return_on_mismatch"))
	e.Set(nameAttr, cmp.Or(e.Get(nameAttr), nodeID(e)))
	for _, port := range []string{"value_A", "value_B", "return_on_mismatch"} {
		e.Delete(port)
	}
	if isBool { // a Switch compares text, in which "true" is not "1"
		setID(e, "WhileDoElse")
		over(e, element("ScriptCondition", "code", sameTruth(a, b)), child, mismatch)
	} else {
		setID(e, "Switch2")
		e.Set("variable", a)
		e.Set("case_1", b)
		e.Set("case_2", b)
		over(e, child, element("AlwaysFailure", nameAttr, "unused"), mismatch)
	}
	for _, added := range e.Children {
		if added != child {
			added.Line = e.Line
			added.Walk(func(inner *xmldoc.Element) { inner.Line = e.Line })
		}
	}
}

// returning makes a node that returns the given status. What is no status meant FAILURE.
func returning(status string) *xmldoc.Element {
	if _, isKey := bough.ParseKey("return_on_mismatch", status); isKey {
		return over(element("Switch2", "variable", status, "case_1", "SUCCESS", "case_2", "RUNNING"),
			returning("SUCCESS"), returning("RUNNING"), returning("FAILURE"))
	}
	switch strings.ToUpper(strings.TrimSpace(status)) {
	case "SUCCESS":
		return element("AlwaysSuccess")
	case "RUNNING":
		return over(element("KeepRunningUntilFailure"), element("AlwaysSuccess"))
	}
	return element("AlwaysFailure")
}

// sameTruth returns a script that is true when two ports are set, and both true or both false.
func sameTruth(a, b string) string {
	var isSet string
	operand := func(port, value string) string {
		if key, ok := bough.ParseKey(port, value); ok {
			isSet += "isSet(" + key + ") && "
			return "(" + key + " == true)"
		}
		if isTrue(value) {
			return "true"
		}
		return "false"
	}
	comparison := operand("value_A", a) + " == " + operand("value_B", b)
	return isSet + comparison
}
