package script

import (
	"reflect"
	"testing"
)

func TestInspect(t *testing.T) {
	for src, want := range map[string]Uses{
		"a := b + @c; d = -b; e += a ? RED : b": {
			Reads: []string{"b", "@c", "a", "RED", "e"}, Assigns: []string{"a", "d", "e"}, Creates: []string{"a"},
		},
		"isSet(a) && near('dock', far(b))": {
			Reads: []string{"b"}, Tested: []string{"a"}, Extended: true,
			Calls: []Call{{"near", 2, []string{"dock"}}, {"far", 1, nil}},
		},
		"1 < 2":     {Constant: true, Truth: true},
		"false":     {Constant: true},
		"'dock'":    {},
		`"a" == ''`: {Constant: true, Extended: true},
		"속도":        {Reads: []string{"속도"}, Extended: true},
	} {
		if got, err := Inspect(src); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Inspect(%s) = %+v, %v; want %+v", src, got, err, want)
		}
	}
	if _, err := Inspect("a +"); err == nil {
		t.Error("Inspect took a broken script")
	}
}
