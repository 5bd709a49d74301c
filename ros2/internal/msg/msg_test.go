package msg_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/bough/bough/ros2/internal/fake"
	"github.com/bough/bough/ros2/internal/msg"
)

// testInterfaces is ROS 2's own test package, as Debian's ros2-test-interface-files installs it.
func testInterfaces(t *testing.T) *msg.Workspace {
	w := &msg.Workspace{Prefixes: []string{"/usr"}}
	if _, err := w.Prefix("test_interface_files"); err != nil {
		lacks(t, err)
	}
	return w
}

func lacks(t *testing.T, err error) {
	if os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	t.Skip(err)
}

func TestCDRAgreesWithRosbags(t *testing.T) {
	w := testInterfaces(t)
	python := os.Getenv("BOUGH_ROSBAGS_PYTHON")
	if python == "" {
		lacks(t, fmt.Errorf("BOUGH_ROSBAGS_PYTHON names no Python with rosbags"))
	}
	oracle := exec.Command(python, "testdata/oracle.py", "/usr/share/test_interface_files")
	oracle.Stderr = os.Stderr
	lines, err := oracle.Output()
	if err != nil || len(lines) == 0 {
		t.Fatal("the oracle has failed: ", err)
	}
	for line := range bytes.Lines(lines) {
		var sample struct{ Type, Value, Little, Big string }
		if err := json.Unmarshal(line, &sample); err != nil {
			t.Fatal(err)
		}
		typ, err := w.Message(sample.Type)
		if err != nil {
			t.Fatal(err)
		}
		if data, err := typ.Encode(sample.Value); hex.EncodeToString(data) != sample.Little {
			t.Fatalf("%s is encoded as %x, %v", line, data, err)
		}
		want, _ := msg.Converter{}.Convert(typ.Whole(), sample.Value)
		for _, text := range []string{sample.Little, sample.Big} {
			data, _ := hex.DecodeString(text)
			if got, err := typ.Decode(data); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s is decoded as %v, %v", line, got, err)
			}
			if _, err := typ.Decode(data[:len(data)-1]); err == nil {
				t.Fatalf("%s is decoded without its last byte", line)
			}
		}
	}
}

func TestTheDefaultsOfROS2sTestTypes(t *testing.T) {
	w := testInterfaces(t)
	for _, test := range [][3]string{
		{"Defaults", "int64_value", "-40000000"},
		{"Defaults", "bool_value", "true"},
		{"Strings", "string_value_default4", "Hello'world!"},
		{"Strings", "bounded_string_value_default5", `Hello"world!`},
		{"Arrays", "string_values_default", "[ max value min value]"},
		{"BoundedSequences", "uint64_values_default", "[0 1 18446744073709551615]"},
		{"UnboundedSequences", "float64_values_default", "[3.1415 0 -3.1415]"},
		{"Nested", "basic_types_value.uint8_value", "0"},
	} {
		typ, err := w.Message("test_interface_files/" + test[0])
		if err != nil {
			t.Fatal(err)
		}
		if path, err := typ.Path(test[1]); err != nil || fmt.Sprint(path.Get(typ.New())) != test[2] {
			t.Errorf("%v: got %v, %v", test, path.Default, err)
		}
	}
	if _, err := w.Service("test_interface_files/srv/Arrays"); err != nil {
		t.Error(err)
	}
}

func TestDefinitions(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff# one\r\n\tint32\t a   5 # five\r\n\r\nint8 B = 0x10\r\n": "map[a:5]",
		"string[] a [x, 'y,z', \"\"]":                                    "map[a:[x y,z ]]",
		"":                                                               "map[]",
		"int8 a\nint8 a":                                                 `T.msg:2: "a" is no name`,
		"int8":                                                           `T.msg:1: "" is no name`,
		"int8 a 300":                                                     `"300" is no int8`,
		"int8[2] a [1]":                                                  "must have 2",
		"int8[0] a":                                                      "a size over 0",
		"int8[99999999999999999999] a":                                   "at most",
		"wstring a":                                                      "wstring is not supported",
		"T a":                                                            "demo/msg/T holds itself",
		"../../x a":                                                      "is no type",
		"int8 a\n---":                                                    `has 1 lines of "---"`,
	} {
		typ, err := fake.Workspace(t, map[string]string{"demo/msgs/T.msg": text}).Message("demo/T")
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(typ.New())
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

var mixed = map[string]string{
	"demo/msg/Point.msg":  "float32 x\nstring<=3 frame_id",
	"demo/msg/T.msg":      "int8 FAST=2\nint8 n\nuint64 big\nbool b\nPoint p\nPoint[<=2] ps\nbuiltin_interfaces/Duration d\nbuiltin_interfaces/Time t\nJoints j",
	"demo/msg/Joints.msg": "string[] name\nfloat64[] position",
}

func TestConvert(t *testing.T) {
	typ, err := fake.Workspace(t, mixed).Message("demo/T")
	if err != nil {
		t.Fatal(err)
	}
	type point struct {
		X       float32
		FrameID string
	}
	for _, test := range []struct {
		field string
		value any
		want  string
	}{
		{"n", " 010 ", "10"}, {"n", 3.0, "3"}, {"n", "FAST", "2"}, {"n", 3.5, `"3.5" is no int8`}, {"n", 128, `"128" is no int8`},
		{"n", "", `"" is no int8`}, {"n", []any{}, `"[]" is no int8`},
		{"big", "18446744073709551615", "18446744073709551615"}, {"big", -1, `"-1" is no uint64`},
		{"b", "True", "true"}, {"b", 0, "false"}, {"b", 2, `"2" is no bool`},
		{"p.x", "0.2", "0.2"}, {"p.x", "1e39", `"1e39" is no float32`}, {"p.x", "NaN", "NaN"},
		{"p.frame_id", 12, "12"}, {"p.frame_id", "long", "the text has 4 bytes"}, {"p.frame_id", "\xff", `"\xff" is not UTF-8`},
		{"p", "1; a", "map[frame_id:a x:1]"}, {"p", &point{1, "a"}, "map[frame_id:a x:1]"}, {"p", `json:{"x":1}`, "map[frame_id: x:1]"},
		{"p", "1", `"1" is no demo/msg/Point`}, {"p", "1;a;2", `"1;a;2" is no`}, {"p", `json:{"x":1}}`, `"{\"x\":1}}" is not valid JSON`},
		{"p", map[string]int{"xx": 1}, `demo/msg/Point has no field "xx"`}, {"p", `json:{"x":null}`, `x: "<nil>" is no`},
		{"ps", "1;a;2;b", "[map[frame_id:a x:1] map[frame_id:b x:2]]"}, {"ps", "", "[]"}, {"ps", make([]point, 3), "the list has 3 values"},
		{"d", -0.25, "map[nanosec:750000000 sec:-1]"}, {"d", "1m", "map[nanosec:0 sec:60]"}, {"d", time.Second, "map[nanosec:0 sec:1]"},
		{"d", "soon", `"soon" is no builtin`}, {"d", "1e30", `"1e30" is no builtin`}, {"d", "NaN", `"NaN" is no builtin`},
		{"j", "a;b;1;2", `"a;b;1;2" is no demo/msg/Joints`}, {"p.x", 2 * time.Second, `"2s" is no float32`},
		{"t", "now", "map[nanosec:6 sec:5]"}, {"t", "1000000002", "map[nanosec:2 sec:1]"},
	} {
		path, _ := typ.Path(test.field)
		got, err := msg.Converter{Now: func() time.Time { return time.Unix(5, 6) }}.Convert(path.Field, test.value)
		if err == nil && fmt.Sprint(got) != test.want || err != nil && !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s = %#v: got %v, %v; want %s", test.field, test.value, got, err, test.want)
		}
	}
}

func TestAnIntegerConvertsAsItsTextDoes(t *testing.T) {
	for kind := msg.Bool; kind <= msg.Uint64; kind++ {
		for bits := range 64 {
			for _, number := range []int64{1<<bits - 1, 1 << bits, -1 << bits, -1<<bits - 1} {
				got, err := msg.Converter{}.Convert(msg.Field{Kind: kind}, number)
				want, wantErr := msg.Converter{}.Convert(msg.Field{Kind: kind}, fmt.Sprint(number))
				if got != want || (err == nil) != (wantErr == nil) {
					t.Errorf("%d as %v: got %#v, %v; want %#v, %v", number, kind, got, err, want, wantErr)
				}
			}
		}
	}
}

func FuzzNoInputPanics(f *testing.F) {
	typ, err := fake.Workspace(f, mixed).Message("demo/T")
	if err != nil {
		f.Fatal(err)
	}
	valid, _ := typ.Encode(`json:{"ps":["1;a"]}`)
	f.Add(valid)
	f.Add([]byte("1;2;true;3;a;4;b"))
	f.Fuzz(func(t *testing.T, data []byte) {
		typ.Decode(data)
		if encoded, err := typ.Encode(string(data)); err == nil {
			if _, err := typ.Decode(encoded); err != nil {
				t.Error(err)
			}
		}
	})
}
