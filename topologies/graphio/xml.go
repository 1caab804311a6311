package graphio

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/gossipcalc/gossipcalc/internal/scan"
)

// An xmlReader walks elements. It takes plain tags and text where they lie, ten times as fast as
// encoding/xml, and hands that package every other token: entities, comments, declarations and faults.
type xmlReader struct {
	text    []byte
	at      int
	open    [maxDepth + 1]xmlElement // open[0] stands for the document
	depth   int
	recoded bool
}

// An xmlElement is valid until its end tag has been read and the next start tag begins.
type xmlElement struct {
	name       []byte // with any prefix
	attributes []xmlAttribute
	empty      bool // as in <node/>
}

type xmlAttribute struct{ name, value []byte }

// local returns the name without its prefix, so that namespaces may be absent.
func (e *xmlElement) local() []byte { return e.name[bytes.IndexByte(e.name, ':')+1:] }

func (e *xmlElement) is(name string) bool { return string(e.local()) == name }

func (e *xmlElement) attribute(name string) []byte {
	for _, a := range e.attributes {
		if string(a.name) == name {
			return a.value
		}
	}
	return nil
}

func (x *xmlReader) errorf(format string, args ...any) error {
	return scan.Errorf(x.text, min(x.at, len(x.text)-1), format, args...)
}

func (x *xmlReader) malformed(why string) error {
	return x.errorf("the XML is truncated or malformed: %s", scan.Quote(why))
}

// children calls visit, which must read it, for each child of the open element. It returns the element's own text.
func (x *xmlReader) children(visit func(*xmlElement) error) (text []byte, err error) {
	parent := &x.open[x.depth]
	if parent.empty {
		return nil, nil
	} else if x.depth == maxDepth {
		return nil, x.errorf("elements nest more than %d deep", maxDepth)
	}
	for child := &x.open[x.depth+1]; ; {
		kind, content, err := x.token(child)
		switch {
		case err == io.EOF && x.depth == 0:
			return nil, nil
		case err == io.EOF:
			return nil, x.malformed("unexpected EOF")
		case err != nil:
			return nil, err
		case kind == xmlEnd && !bytes.Equal(content, parent.name):
			return nil, x.malformed("unexpected </" + string(content) + ">")
		case kind == xmlEnd:
			return text, nil
		case kind == xmlStart:
			x.depth++
			if err := visit(child); err != nil {
				return nil, err
			}
			x.depth--
		case text == nil && len(content) > 0:
			text = content[:len(content):len(content)]
		default:
			text = append(text, content...)
		}
	}
}

func (x *xmlReader) skip(*xmlElement) error {
	_, err := x.children(x.skip)
	return err
}

type xmlKind int

const (
	xmlText  xmlKind = iota // its content is trimmed, and empty for a comment
	xmlStart                // it fills in an element
	xmlEnd                  // its content is its name
)

func (x *xmlReader) token(e *xmlElement) (kind xmlKind, content []byte, err error) {
	for x.at < len(x.text) && scan.Ends(x.text[x.at]) {
		x.at++
	}
	switch rest := x.text[x.at:]; {
	case len(rest) == 0:
		return 0, nil, io.EOF
	case rest[0] != '<':
		if plain, ok := plainUpTo(rest, '<'); ok {
			x.at += len(plain)
			return xmlText, bytes.TrimSpace(plain), nil
		}
	case rest[1] == '/':
		if name := plainName(rest[2:]); len(name) > 0 && rest[2+len(name)] == '>' {
			x.at += len(name) + 3
			return xmlEnd, name, nil
		}
	default:
		if length := e.parsePlain(rest); length > 0 {
			x.at += length
			return xmlStart, nil, nil
		}
	}
	return x.decodeToken(e)
}

// parsePlain returns the length of a start tag with ASCII names and no entities, or else 0.
func (e *xmlElement) parsePlain(tag []byte) int {
	e.name, e.attributes = plainName(tag[1:]), e.attributes[:0]
	for at := 1 + len(e.name); len(e.name) > 0 && at+2 < len(tag); {
		switch {
		case scan.Ends(tag[at]):
			at++
			continue
		case tag[at] == '>':
			e.empty = false
			return at + 1
		case tag[at] == '/' && tag[at+1] == '>':
			e.empty = true
			return at + 2
		}
		name := plainName(tag[at:])
		if at += len(name); len(name) == 0 || tag[at] != '=' || tag[at+1] != '"' && tag[at+1] != '\'' {
			break
		}
		value, ok := plainUpTo(tag[at+2:], tag[at+1])
		if !ok {
			break
		}
		e.attributes, at = append(e.attributes, xmlAttribute{name, value}), at+len(value)+3
	}
	return 0
}

func plainName(text []byte) []byte {
	end := 0
	for c := text[0]; c|0x20-'a' < 26 || end > 0 && (c-'0' <= ':'-'0' || c == '.' || c == '_' || c == '-'); c = text[end] {
		end++
	}
	return text[:end]
}

// plainUpTo returns the text before a mark, if it needs no decoding.
func plainUpTo(text []byte, mark byte) (plain []byte, ok bool) {
	var all byte
	for end, c := range text {
		if all |= c; c == mark {
			return text[:end], all < utf8.RuneSelf || utf8.Valid(text[:end])
		} else if c == '&' || c == '<' {
			break
		}
	}
	return nil, false
}

func (x *xmlReader) decodeToken(e *xmlElement) (kind xmlKind, content []byte, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(x.text[x.at:]))
	decoder.CharsetReader = func(name string, r io.Reader) (io.Reader, error) { return r, x.recode(name) }
	token, err := decoder.RawToken()
	x.at += int(decoder.InputOffset())
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return 0, nil, x.malformed(syntax.Msg)
	}
	spell := func(name xml.Name) []byte { return []byte(strings.TrimPrefix(name.Space+":"+name.Local, ":")) }
	switch token := token.(type) {
	case xml.StartElement:
		e.name, e.attributes, e.empty = spell(token.Name), e.attributes[:0], x.text[x.at-2] == '/'
		for _, a := range token.Attr {
			e.attributes = append(e.attributes, xmlAttribute{spell(a.Name), []byte(a.Value)})
		}
		return xmlStart, nil, nil
	case xml.EndElement:
		return xmlEnd, spell(token.Name), nil
	case xml.CharData:
		return xmlText, bytes.TrimSpace(token), nil
	}
	return xmlText, nil, err
}

// recode turns the rest of the text from the encoding that it declares into UTF-8.
func (x *xmlReader) recode(encoding string) error {
	switch strings.ToLower(encoding) {
	case "utf8", "utf-16", "utf-16le", "utf-16be", "ascii", "us-ascii": // the opener has decoded UTF-16
		return nil
	case "iso-8859-1", "latin1", "latin-1", "windows-1252", "cp1252":
		if x.recoded {
			return errors.New("an encoding is declared twice")
		}
		rest, err := charmap.Windows1252.NewDecoder().Bytes(x.text[x.at:])
		x.text, x.recoded = append(x.text[:x.at:x.at], rest...), true
		return err
	}
	return errors.New("save the file as UTF-8")
}
