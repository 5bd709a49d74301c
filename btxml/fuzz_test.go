package btxml_test

import (
	"io"
	"strings"
	"testing"

	"github.com/bough/bough/btxml"
)

// FuzzRead checks that no file causes a panic, and that whatever is read can
// be written, in both ways, and read back the same.
func FuzzRead(f *testing.F) {
	f.Add(v4(include("main.xml"), tree("Main", `<ReactiveSequence _while="a && b<1"><Condition ID="C"/><!-- -- -->`+call("S")+`</ReactiveSequence>`),
		tree("S", `<Sleep msec="{t}" name='&#10;'/>`), models(`<SubTree ID="S"><input_port name="t" default="1">Doc</input_port></SubTree>`)))
	f.Add(v3(tree("Main", `<Root><SequenceStar><SubTree ID="S" a="b" __shared_blackboard="1"/><SubTreePlus ID="S" a="${b}"/></SequenceStar></Root>`),
		tree("S", `<BlackboardCheckBool value_A="{a}" value_B="1" return_on_mismatch="{r}"><Parallel threshold="1"><A/></Parallel></BlackboardCheckBool>`)))
	f.Add(`<?xml version="1.0" encoding="GBK"?><!DOCTYPE root [<!ENTITY a "b">]><root><![CDATA[x]]></root><after/>`)
	f.Fuzz(func(t *testing.T, text string) {
		fsys := files{"main.xml": text}.fs()
		_, _ = btxml.Load[int](fsys, "main.xml", nil)
		doc, err := btxml.Read(fsys, "main.xml")
		if err != nil {
			return
		}
		upgraded, _ := written(t, doc)
		again := readText(t, upgraded)
		for i, tree := range doc.Trees {
			root, err := doc.Resolve(tree, nil)
			if err != nil {
				continue
			}
			if same, err := again.Resolve(again.Trees[i], nil); err != nil || outline(same) != outline(root) {
				t.Fatalf("%s became %s, with %v", outline(root), upgraded, err)
			}
			// A model may give a subtree a port whose name no attribute can have. Write rightly refuses that.
			if _, err := btxml.Write(io.Discard, tree.ID, root); err != nil && strings.Contains(err.Error(), "cannot be the name of an attribute") {
				continue
			}
			if doc.Tree(tree.ID) == tree {
				rewritten, _ := writtenTree(t, tree.ID, root)
				wantTree(t, readText(t, rewritten), outline(root))
			}
		}
	})
}
