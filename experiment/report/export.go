package report

import "github.com/gossipcalc/gossipcalc/experiment"

// Exported reports the result of experiment.Export.
func Exported(e *experiment.Exported) *Report {
	written := section{title: "Export", fields: []field{{"file", text(e.File)}, {"content", text(e.Content)}}}
	if e.Weights == "" { // of ExportGraph
		return &Report{result: e, sections: []section{graphSection(e.Description), written}}
	}
	return &Report{result: e, sections: append(networkSections(e.Description), written)}
}
