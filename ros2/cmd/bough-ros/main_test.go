//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"
)

// These tests need no ROS 2.

func TestItRefusesAROS2ThatItHasNotChecked(t *testing.T) {
	s := newSite(t)
	s.writeTree(`<Spin/>`)
	s.env = append(s.env, "AMENT_PREFIX_PATH=")
	s.run().exits(2).awaits("no ROS 2 is sourced")

	s.env = append(s.env, "AMENT_PREFIX_PATH="+s.dir, "ROS_DISTRO=jazzy")
	s.write("share/rcl/package.xml", "<package><version>10.1.0</version></package>")
	s.run().exits(2).awaits(`has rcl 10\.1\.0`, "Humble", "Jazzy")

	s.write("share/rcl/package.xml", "<package><version>9.2.7</version></package>")
	s.run().exits(2).awaits("cannot load rcl", "librcl.so")
}

func TestPalette(t *testing.T) {
	s := newSite(t)
	s.write("bough.yaml", "ros2: {leaves: {Grip: {action: grip, type: p/Grip, inputs: {force: {default: 2, doc: In newtons}}, outputs: {held: ok}}}}")
	s.bough("palette").exits(0).awaits(`ID="Grip"`, `<input_port name="force" default="2">In newtons`, `<output_port name="held"`, `ID="Spin"`)
}

func TestSplitArgs(t *testing.T) {
	own, ros := splitArgs(strings.Fields("run --ros-args -r a:=b -- tree.xml --ros-args -p c:=d"))
	if got := fmt.Sprint(own, ros); got != "[run tree.xml] [--ros-args -r a:=b -- --ros-args -p c:=d]" {
		t.Error(got)
	}
}
