package check

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bough/bough"
)

// cppType is a port's C++ type, spelt alike however a palette spells it. It is empty if it is not known.
type cppType string

const (
	anyType      cppType = "any" // declared to take every type
	stringType   cppType = "string"
	boolType     cppType = "bool"
	intType      cppType = "int"
	unsignedType cppType = "unsigned"
	doubleType   cppType = "double"
	statusType   cppType = "NodeStatus"
)

var (
	namespace   = regexp.MustCompile(`\w*::`)
	basicString = regexp.MustCompile(`basic_string<char, ?char_traits<char>, ?allocator<char> ?>`)
	// A ROS message is a template over its allocator.
	messageAllocator = regexp.MustCompile(`_<allocator<void> ?>`)
	typeWord         = regexp.MustCompile(`\w+(?: \w+)*`)
)

var synonyms = map[string]string{
	"": "any", "void": "any", "Any": "any", "AnyTypeAllowed": "any", "boolean": "bool",
	"signed char": "int8", "short": "int16", "int32": "int", "long": "int64", "long long": "int64",
	"unsigned char": "uint8", "unsigned short": "uint16", "unsigned int": "unsigned", "uint": "unsigned", "uint32": "unsigned",
	"unsigned long": "uint64", "unsigned long long": "uint64", "size": "uint64", "float32": "float", "float64": "double",
}

func cppTypeOf(declared string) cppType {
	text := namespace.ReplaceAllString(strings.Join(strings.Fields(declared), " "), "")
	text = basicString.ReplaceAllString(text, "string")
	text = messageAllocator.ReplaceAllString(text, "")
	if item, _, ok := strings.Cut(text, ", allocator<"); ok && strings.HasPrefix(text, "vector<") {
		text = item + ">"
	}
	if text == "" {
		return anyType
	}
	text = typeWord.ReplaceAllStringFunc(text, func(word string) string {
		word = strings.TrimSuffix(word, "_t")
		return cmp.Or(synonyms[word], word)
	})
	return cppType(strings.ReplaceAll(text, " ", ""))
}

// clashes reports whether an entry that a port of type t has made cannot serve a port of the other.
func (t cppType) clashes(other cppType) bool {
	isPointer := func(t cppType) bool { return strings.Contains(string(t), "_ptr<") || strings.HasSuffix(string(t), "*") }
	switch {
	case t == other, t == anyType, other == anyType:
		return false
	case t == stringType: // its text is converted
		return false
	}
	return !isPointer(t) || !isPointer(other) // one may derive from the other
}

// verdict is what BehaviorTree.CPP makes of a literal.
type verdict uint8

const (
	fits verdict = iota
	cut          // it keeps the leading number, and drops the rest
	refused
)

var (
	leadingInteger = regexp.MustCompile(`^-?\d+`)
	leadingReal    = regexp.MustCompile(`^-?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?|nan))`)
	zeroFraction   = regexp.MustCompile(`^\.0*$`)
)

// integerBits has the size of each integer type, which is negative if it has a sign.
var integerBits = map[cppType]int{
	"int8": -8, "int16": -16, intType: -32, "int64": -64, "uint8": 8, "uint16": 16, unsignedType: 32, "uint64": 64,
}

var words = map[cppType][]string{
	boolType:   {"true", "false", "True", "False", "TRUE", "FALSE", "1", "0"},
	statusType: {"SUCCESS", "FAILURE", "RUNNING", "SKIPPED", "IDLE"},
}

// judge lets every literal fit a type of the user's own, whose conversion is not known.
func (t cppType) judge(literal string) verdict {
	if item, isList := t.item(); isList && !strings.HasPrefix(literal, "json:") {
		return item.judgeAll(literal)
	}
	switch {
	case words[t] != nil && !slices.Contains(words[t], literal):
		return refused
	case integerBits[t] != 0:
		number := leadingInteger.FindString(literal)
		return judgeNumber(parseInteger(number, integerBits[t]), literal[len(number):])
	case t == doubleType, t == "float":
		number := leadingReal.FindString(literal)
		_, err := strconv.ParseFloat(number, 64)
		return judgeNumber(err, literal[len(number):])
	}
	return fits
}

func (t cppType) item() (item cppType, isList bool) {
	inner, isList := strings.CutPrefix(string(t), "vector<")
	if !isList {
		return t, false
	}
	return cppType(strings.TrimSuffix(inner, ">")), true
}

func (t cppType) judgeAll(list string) (worst verdict) {
	if list == "" {
		return fits
	}
	for item := range strings.SplitSeq(strings.TrimSuffix(list, ";"), ";") {
		worst = max(worst, t.judge(item))
	}
	return worst
}

func parseInteger(digits string, bits int) (err error) {
	if bits < 0 {
		_, err = strconv.ParseInt(digits, 10, -bits)
	} else {
		_, err = strconv.ParseUint(digits, 10, bits)
	}
	return err
}

func judgeNumber(err error, rest string) verdict {
	switch rest = strings.TrimSpace(rest); {
	case err != nil:
		return refused
	case rest != "" && !zeroFraction.MatchString(rest):
		return cut
	}
	return fits
}

// isUsers reports whether a type is known, and is none of those whose literals are.
func (t cppType) isUsers() bool {
	t, _ = t.item()
	return !slices.Contains([]cppType{"", anyType, stringType, doubleType, "float"}, t) && integerBits[t] == 0 && words[t] == nil
}

// article names a value of the type, as in "an int".
func (t cppType) article() string {
	if t == unsignedType || strings.HasPrefix(string(t), "int") {
		return "an " + string(t)
	}
	return "a " + string(t)
}

// peerTypes are the types of the ports of BehaviorTree.CPP's and Nav2's nodes, by the port's name,
// or where that does not tell, by the node's ID and the name.
var peerTypes = map[string]cppType{
	"msec": unsignedType, "delay_msec": unsignedType,
	"num_cycles": intType, "num_attempts": intType, "success_count": intType, "failure_count": intType, "max_failures": intType,
	"then_skip": boolType, "catch_on_halt": boolType, "else": statusType, "if_empty": statusType,
	"variable": stringType, "key": stringType, "queue": anyType, "output_key": anyType, "entry": anyType,
	"case_1": stringType, "case_2": stringType, "case_3": stringType, "case_4": stringType, "case_5": stringType, "case_6": stringType,
	"SetBlackboard.value": anyType, "LoopInt.value": intType, "LoopBool.value": boolType, "LoopDouble.value": doubleType, "LoopString.value": stringType,
	"number_of_retries": intType, "current_child_idx": intType, "wrap_around": boolType, "hz": doubleType,
}

// peerType returns the C++ type of a port of a node that bough has.
func peerType(n *bough.Node, port string) cppType {
	if peerID(n) == "" || n.Def.Extension || n.Kind == bough.KindSubTree {
		return ""
	}
	return cmp.Or(peerTypes[n.ID+"."+port], peerTypes[port])
}
