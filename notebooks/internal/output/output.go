// Package output fixes how a study hands its figures to the renderer.
package output

const (
	// FolderVariable is the environment variable that names the folder for a study's figures.
	FolderVariable = "GOSSIPCALC_FIGURES"
	// FigurePrefix begins the printed line that stands for a figure. Its file's name follows.
	FigurePrefix = "figure: "
)
