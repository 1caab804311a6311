package graphio

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"testing"
)

// outline lists the elements, attributes and text that an xmlReader finds.
func outline(x *xmlReader, out *strings.Builder) error {
	text, err := x.children(func(e *xmlElement) error {
		fmt.Fprintf(out, "<%s", e.local())
		for _, a := range e.attributes {
			fmt.Fprintf(out, " %q", a.value)
		}
		return outline(x, out)
	})
	fmt.Fprintf(out, ">%s;", text)
	return err
}

// Whatever encoding/xml accepts must read the same.
func FuzzXML(f *testing.F) {
	f.Add(`<?xml version="1.0"?><!DOCTYPE a><g:a x='1>' y = "é&amp;&#x41;"> 0.<!-- <b> -->5 <b z="" /><![CDATA[<c>]]>&lt;<ü></ü ></g:a>`)
	f.Add("<a\n  b=\"1\"\tc.d='\"'><e/>text<e>more</e></a>")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "\r") || strings.Contains(text, "<:") || strings.Count(text, "<") > maxDepth {
			return
		}
		var want, got strings.Builder
		texts := []string{""}
		for decoder := xml.NewDecoder(strings.NewReader(text + "\n")); len(texts) > 0; {
			token, err := decoder.Token()
			if err == io.EOF {
				token, texts[0] = xml.EndElement{}, ""
			} else if err != nil {
				return
			}
			switch last := len(texts) - 1; token := token.(type) {
			case xml.StartElement:
				if strings.Contains(token.Name.Local, ":") {
					return // not a name under namespaces
				}
				fmt.Fprintf(&want, "<%s", token.Name.Local)
				for _, a := range token.Attr {
					fmt.Fprintf(&want, " %q", a.Value)
				}
				texts = append(texts, "")
			case xml.CharData:
				texts[last] += strings.TrimSpace(string(token))
			case xml.EndElement:
				fmt.Fprintf(&want, ">%s;", texts[last])
				texts = texts[:last]
			}
		}
		if err := outline(&xmlReader{text: []byte(text + "\n")}, &got); err != nil || got.String() != want.String() {
			t.Errorf("got %s (error: %v), want %s", &got, err, &want)
		}
	})
}
