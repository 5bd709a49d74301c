package btxml

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/bough/bough/internal/board"
	"github.com/bough/bough/internal/load/xmldoc"
	"github.com/bough/bough/internal/script"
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
// three, where a Precondition does none. Where a Switch's equality is not the
// check's, a script stands in.
func upgradeCheck(e *xmldoc.Element) {
	a, b := e.Get("value_A"), e.Get("value_B")
	code := comparison(checkedType(e), a, b)
	child, mismatch := e.Children[0], returning(e.Get("return_on_mismatch"))
	e.Set(nameAttr, cmp.Or(e.Get(nameAttr), nodeID(e)))
	for _, port := range []string{"value_A", "value_B", "return_on_mismatch"} {
		e.Delete(port)
	}
	if code != "" {
		setID(e, "WhileDoElse")
		over(e, element("ScriptCondition", "code", code), child, mismatch)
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
	if _, isKey := board.ParseKey("return_on_mismatch", status); isKey {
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

// comparison returns a script that is true when both ports are set and equal. It
// returns "" if a Switch will do, or if a script cannot spell the entries' names.
func comparison(typ, a, b string) string {
	var ofEntry string
	var ofLiteral func(string) string
	switch {
	case typ == "Bool": // to a Switch, "true" is not "1"
		ofEntry, ofLiteral = "(%s == true)", func(text string) string { return strconv.FormatBool(isTrue(text)) }
	case typ == "String" && maySpellNumber(a) && maySpellNumber(b): // to a Switch, "1" is "1.0"
		ofEntry, ofLiteral = "('' .. %s)", func(text string) string { return "'" + text + "'" }
	default:
		return ""
	}
	var isSet string
	operand := func(port, value string) string {
		key, isKey := board.ParseKey(port, value)
		if !isKey {
			return ofLiteral(value)
		}
		isSet += "isSet(" + key + ") && "
		return fmt.Sprintf(ofEntry, key)
	}
	equal := operand("value_A", a) + " == " + operand("value_B", b)
	if _, err := script.Inspect(isSet + equal); err != nil {
		return ""
	}
	return isSet + equal
}

func maySpellNumber(value string) bool {
	_, isKey := board.ParseKey("value", value)
	_, isNumber := board.Literal(value).Number()
	return isKey || isNumber
}
