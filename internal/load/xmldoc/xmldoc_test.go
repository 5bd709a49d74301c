package xmldoc

import (
	"encoding/xml"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func mustParse(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := Parse([]byte(text), "root", Limits{Elements: 50, Depth: 5, Outermost: 1})
	if err != nil {
		t.Fatalf("line %d: %s", err.Line, err.Message)
	}
	return doc
}

func TestFilesAsSaved(t *testing.T) {
	const body = "<root>\n<a name=\"山\nx\"/>\n<b/></root>"
	declared := func(name string) string { return `<?xml version="1.0" encoding="` + name + `"?>` + body }
	for name, test := range map[string]struct {
		text string
		as   encoding.Encoding
	}{
		"plain":                {body, encoding.Nop},
		"CRLF":                 {strings.ReplaceAll(body, "\n", "\r\n"), encoding.Nop},
		"CR":                   {strings.ReplaceAll(body, "\n", "\r"), encoding.Nop},
		"BOM":                  {body, unicode.UTF8BOM},
		"BOM over declaration": {declared("GBK"), unicode.UTF8BOM},
		"UTF-16LE":             {declared("UTF-8"), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		"UTF-16BE":             {declared("UTF-16"), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		"says UTF-16":          {declared("utf-16"), encoding.Nop},
		"GBK":                  {declared("gb2312"), simplifiedchinese.GBK},
		"EUC-KR":               {declared("EUC-KR"), korean.EUCKR},
	} {
		t.Run(name, func(t *testing.T) {
			saved, err := test.as.NewEncoder().String(test.text)
			if err != nil {
				t.Fatal(err)
			}
			doc := mustParse(t, saved)
			a, b := doc.Root.Children[0], doc.Root.Children[1]
			if a.Get("name") != "山\nx" || a.Line != 2 || b.Line != 4 || len(doc.Warnings) > 0 {
				t.Errorf("got %q on line %d, then line %d, with warnings %v", a.Get("name"), a.Line, b.Line, doc.Warnings)
			}
		})
	}
}

func TestAttributeValues(t *testing.T) {
	for written, want := range map[string]string{
		`"a && b < c"`:             "a && b < c",
		`"a&amp;&amp;b&lt;&#x41;"`: "a&&b<A",
		`"a&&not;b&copy;"`:         "a&&not;b&copy;",
		`"&amp;lt;&#10;"`:          "&lt;\n",
		`"&#0;&#99999999999;"`:     "&#0;&#99999999999;",
		` 'say "a=b"'`:             `say "a=b"`,
	} {
		if got := mustParse(t, "<root v="+written+"/>").Root.Get("v"); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		text, want string
		line       int
		foreign    bool
	}{
		{" \n", "empty", 1, true},
		{"\npassword=hunter2", "does not begin with <root>", 2, true},
		{"<hunter2/>", "does not begin with <root>", 1, true},
		{"<\x00r\x00", "UTF-16", 1, true},
		{"<!-- <BehaviorTree> -->\n<package/>", "does not begin with <root>", 2, true},
		{"<<<<<<< HEAD\n<root><BehaviorTree ID='A'>", "does not begin with <root>", 1, false},
		{"<Root><TreeNodesModel>", "does not begin with <root>", 1, false},
		{"<BehaviorTree>", "does not begin with <root>", 1, false},
		{strings.Join(strings.Split("<root><BehaviorTree>", ""), "\x00"), "UTF-16", 1, false},
		{`<?xml version="1.0" encoding="hunter2"?><root/>`, "encoding is unknown", 1, false},
		{"<root>\n<a>\n</root>", "<a> from line 2 is still open", 3, false},
		{"<root>\n<a>", "<a> is never closed", 2, false},
		{"<root>\n<a b='1'", "does not end", 2, false},
		{"<root>\n<a\n b=\"1\";hunter2/></root>", "stray text", 3, false},
		{"<root><a b=hunter2/></root>", "quote", 1, false},
		{"<root><a b='1' b='2'/></root>", "attribute b twice", 1, false},
		{"<root>\n<<<<<<< HEAD\n</root>", "merge conflict", 2, false},
		{"<root>\n<!-- hunter2\n</root>", "comment is never closed", 2, false},
		{"<root></root", "malformed end tag", 1, false},
		{"<root><a><a><a><a><a><a>", "the limit is 5", 1, false},
	} {
		_, err := Parse([]byte(test.text), "root", Limits{Elements: 50, Depth: 5, Outermost: 1})
		if err == nil || !strings.Contains(err.Message, test.want) || strings.Contains(err.Message, "hunter2") ||
			err.Line != test.line || err.Foreign != test.foreign {
			t.Errorf("%q: got %+v, want %q on line %d", test.text, err, test.want, test.line)
		}
	}
}

func TestUndeclaredEncodingIsKeptAndNamed(t *testing.T) {
	doc := mustParse(t, "<root>\n<a name='caf\xe9'/></root>")
	if got := doc.Root.Children[0].Get("name"); got != "caf\xe9" || len(doc.Warnings) != 1 || doc.Warnings[0].Line != 2 {
		t.Errorf("got %q and %v", got, doc.Warnings)
	}
}

func TestWriteKeepsCommentsAndIsWellFormed(t *testing.T) {
	doc := mustParse(t, `<?xml version="1.0"?><!-- top --><?style x="1"?>
<root><!------>
<a if="x && y<1
z"/> <!-- beside -->

<b> 1 &lt; <![CDATA[<2>]]> </b>
<!-- last -->
</root><!-- end -->
<c/>`)
	const want = `<?xml version="1.0" encoding="UTF-8"?>
<!-- top -->
<?style x="1"?>
<root>
  <!--- - -->
  <a if="x &amp;&amp; y&lt;1&#10;z"/> <!-- beside -->

  <b>1 &lt; &lt;2&gt;</b>
  <!-- last -->
</root>
<!-- end -->
<!-- <c/> -->
`
	if len(doc.Warnings) != 1 || doc.Warnings[0].Line != 9 {
		t.Errorf("warnings: %v", doc.Warnings)
	}
	for range 2 {
		var got strings.Builder
		if err := doc.Write(&got); err != nil || got.String() != want {
			t.Fatalf("got %v and\n%s", err, &got)
		}
		doc = mustParse(t, got.String())
	}
	if err := xml.Unmarshal([]byte(want), new(struct{})); err != nil {
		t.Error(err)
	}
}

func TestWriteSpellsOutEscapeCodes(t *testing.T) {
	got := mustParse(t, "<root a='\x1b[2J'>\x1b<!--\x1b--></root>").Root.String()
	if strings.Contains(got, "\x1b") || mustParse(t, got).Root.Get("a") != "\x1b[2J" {
		t.Errorf("got %q", got)
	}
}

func TestElementLimitCountsOnlyElements(t *testing.T) {
	mustParse(t, "<root>"+strings.Repeat("<a b='<'></a><!-- <c/> -->", 49)+"</root>")
	_, err := Parse([]byte("<root>"+strings.Repeat("\n<a/>", 9)+"</root>"), "root", Limits{Elements: 5, Depth: 5})
	if err == nil || err.Line != 6 || !strings.Contains(err.Message, "limit is 5 elements") {
		t.Errorf("got %+v", err)
	}
}
