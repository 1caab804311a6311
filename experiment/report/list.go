package report

import "github.com/gossipcalc/gossipcalc/experiment"

// Listing reports the result of experiment.List.
func Listing(l *experiment.Listing) *Report {
	group := func(title, detail string, entries []experiment.Entry) section {
		t := &table{columns: textColumns("name", detail, "summary")}
		if detail == "" {
			t.columns = textColumns("name", "summary")
		}
		for _, entry := range entries {
			row := []cell{text(entry.Name)}
			if detail != "" {
				row = append(row, text(entry.Detail))
			}
			t.rows = append(t.rows, append(row, text(entry.Summary)))
		}
		return section{title: title, table: t}
	}
	return &Report{result: l, sections: []section{
		group("Graph families", "example", l.Families),
		group("Weight rules (--weights)", "", l.Weights),
		group("Methods (--methods)", "kind", l.Methods),
		group("Graph formats (--input-format)", "extensions", l.Formats),
	}}
}
