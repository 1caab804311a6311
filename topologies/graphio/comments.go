package graphio

import (
	"bytes"

	"github.com/gossipcalc/gossipcalc/internal/scan"
)

// skipComments returns the first offset from at that is neither blank nor in a comment.
func skipComments(text []byte, at int) int {
	for at < len(text) {
		switch rest := text[at:]; {
		case scan.Ends(rest[0]):
			at++
		case rest[0] == '#' || rest[0] == '%' || rest[0] == '/' && rest[1] == '/':
			at = scan.LineEnd(text, at)
		case rest[0] == '/' && rest[1] == '*':
			_, after, _ := bytes.Cut(rest[2:], []byte("*/"))
			at = len(text) - len(after)
		default:
			return at
		}
	}
	return at
}
