package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
)

func (r *Report) writeText(w io.Writer) error {
	var page bytes.Buffer
	for k, s := range r.sections {
		if k > 0 {
			page.WriteByte('\n')
		}
		fmt.Fprintln(&page, printable(s.title))
		width := 0
		for _, f := range s.fields {
			width = max(width, len(f.label))
		}
		for _, f := range s.fields {
			fmt.Fprintf(&page, "  %-*s  %s\n", width, f.label, printable(f.value.text))
		}
		if s.table != nil {
			lines, widths := s.table.lines(printable, "│")
			rule := func(left, between, right string) {
				var dashes []string
				for _, width := range widths {
					dashes = append(dashes, strings.Repeat("─", width+2))
				}
				fmt.Fprintln(&page, left+strings.Join(dashes, between)+right)
			}
			rule("┌", "┬", "┐")
			page.WriteString(lines[0])
			rule("├", "┼", "┤")
			page.WriteString(strings.Join(lines[1:], ""))
			rule("└", "┴", "┘")
		}
		for _, note := range s.notes {
			fmt.Fprintf(&page, "  * %s\n", printable(note))
		}
	}
	_, err := page.WriteTo(w)
	return err
}

// lines returns the header and the rows, padded and set between bars, and the width of each column.
func (t *table) lines(escape func(string) string, bar string) (lines []string, widths []int) {
	var header []cell
	for _, c := range t.columns {
		header = append(header, text(c.name))
	}
	texts, widths := make([]string, 0, (1+len(t.rows))*len(header)), make([]int, len(header))
	for _, row := range slices.Concat([][]cell{header}, t.rows) {
		for k, c := range row {
			shown := strings.TrimSpace(escape(c.text))
			texts, widths[k] = append(texts, shown), max(widths[k], displaywidth.String(shown))
		}
	}
	var line []byte
	for row := range slices.Chunk(texts, len(header)) {
		line = append(line[:0], bar...)
		for k, shown := range row {
			before, after := 1, 1+widths[k]-displaywidth.String(shown)
			if t.columns[k].numeric {
				before, after = after, before
			}
			for _, part := range [...]string{strings.Repeat(" ", before), shown, strings.Repeat(" ", after), bar} {
				line = append(line, part...)
			}
		}
		lines = append(lines, string(line)+"\n")
	}
	return lines, widths
}

// printable keeps a name from a user's file from steering the terminal, reordering
// the text around it or breaking an SVG.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, unicode.Noncharacter_Code_Point) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// plain reports whether text is only ASCII words and numbers, which spares most cells the search for markup.
func plain(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return !('a' <= r && r <= 'z' || '0' <= r && r <= '9' || 'A' <= r && r <= 'Z' || r == '.' || r == '-' || r == ':' || r == ' ')
	})
}
