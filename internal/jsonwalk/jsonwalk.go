// Package jsonwalk goes through valid JSON in the order of its keys. It checks
// nothing, which makes it far faster than the tokens of encoding/json.
package jsonwalk

import (
	"bytes"
	"encoding/json"
)

// A Walker stands before a key, a value or the end of an object or a list.
type Walker struct{ rest []byte }

// New starts at a value that encoding/json has written or checked.
func New(valid []byte) *Walker { return &Walker{valid} }

func (w *Walker) peek() byte {
	for w.rest[0] <= ' ' || w.rest[0] == ',' || w.rest[0] == ':' {
		w.rest = w.rest[1:]
	}
	return w.rest[0]
}

// Enter steps into the next value if it opens with the bracket, and reports whether it does.
func (w *Walker) Enter(bracket byte) bool {
	found := w.peek() == bracket
	if found {
		w.rest = w.rest[1:]
	}
	return found
}

// More reports whether an object or a list goes on, and steps out of it if not.
func (w *Walker) More() bool { return !w.Enter('}') && !w.Enter(']') }

// AtText reports whether a string is next.
func (w *Walker) AtText() bool { return w.peek() == '"' }

// Text takes a key or a string.
func (w *Walker) Text() string {
	w.peek()
	end, escaped := 1, false
	for ; w.rest[end] != '"'; end++ {
		if w.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := w.rest[:end+1]
	if w.rest = w.rest[end+1:]; !escaped {
		return string(quoted[1:end])
	}
	var unescaped string
	_ = json.Unmarshal(quoted, &unescaped) // it is valid
	return unescaped
}

// Literal takes a number, true, false or null, as it is written.
func (w *Walker) Literal() (literal []byte) {
	w.peek()
	end := bytes.IndexAny(w.rest, ",]} \t\r\n")
	if end < 0 {
		end = len(w.rest)
	}
	literal, w.rest = w.rest[:end], w.rest[end:]
	return literal
}
