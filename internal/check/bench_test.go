package check

import (
	"fmt"
	"strings"
	"testing"
)

// fanOut makes trees that each call the next twice, with a mistake in the last.
func fanOut(levels int) string {
	var xml strings.Builder
	for i := range levels {
		fmt.Fprintf(&xml, `<BehaviorTree ID="T%d"><Sequence><SubTree ID="T%d" _autoremap="true"/><SubTree ID="T%[2]d" n="{n}"/></Sequence></BehaviorTree>`+"\n", i, i+1)
	}
	fmt.Fprintf(&xml, `<BehaviorTree ID="T%d"><Fallback><Script code="n := 1"/><A/></Fallback></BehaviorTree>`, levels)
	return xml.String()
}

// wide makes a tree of about that many nodes, in which every name differs and every fifth node has a finding.
func wide(nodes int) string {
	var xml strings.Builder
	xml.WriteString(`<BehaviorTree ID="Main"><ReactiveFallback>`)
	for i := range nodes / 5 {
		fmt.Fprintf(&xml, `<Sequence><Condition ID="Near%d"/><Script code="goal%[1]d := from%[1]d"/>
			<Timeout msec="50"><Drive%[1]d to="{goal%[1]d}"/></Timeout></Sequence>`+"\n", i)
	}
	xml.WriteString(`</ReactiveFallback></BehaviorTree>`)
	return xml.String()
}

// manyPorts makes one call with that many ports, each with a finding, of a tree that uses as many more.
func manyPorts(ports int) string {
	var sets, call, inner strings.Builder
	for i := range ports {
		fmt.Fprintf(&sets, `<Script code="own%d := 1"/>`+"\n", i)
		fmt.Fprintf(&call, ` ms%d="5"`, i)
		fmt.Fprintf(&inner, `<Sleep msec="{ms%d}"/><Use it="{own%[1]d}"/>`+"\n", i)
	}
	return fmt.Sprintf(`<BehaviorTree ID="Main"><Sequence>%s<SubTree ID="Inner"%s/></Sequence></BehaviorTree>
		<BehaviorTree ID="Inner"><Sequence>%s</Sequence></BehaviorTree>`, &sets, &call, &inner)
}

func benchmarkFiles(b *testing.B, count int, trees string) {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("%d/%d.xml", i%20, i)] = inRoot(trees)
	}
	writeFiles(b, files)
	b.ReportAllocs()
	for b.Loop() {
		if findings, read, err := Paths([]string{"."}, always(Config{Registry: registry})); err != nil || len(read) != count || len(findings) < count {
			b.Fatal(len(findings), read, err)
		}
	}
}

func BenchmarkFolderOf400(b *testing.B) { benchmarkFiles(b, 400, wide(150)) }

func BenchmarkNodes(b *testing.B) {
	for _, nodes := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) { benchmarkFiles(b, 1, wide(nodes)) })
	}
}

func BenchmarkPortsOfOneCall(b *testing.B) {
	for _, ports := range []int{500, 5000, 50_000} {
		b.Run(fmt.Sprint(ports), func(b *testing.B) { benchmarkFiles(b, 1, manyPorts(ports)) })
	}
}

func BenchmarkFanOut(b *testing.B) {
	for _, levels := range []int{12, 17, 170} {
		b.Run(fmt.Sprint(levels), func(b *testing.B) { benchmarkFiles(b, 1, fanOut(levels)) })
	}
}
