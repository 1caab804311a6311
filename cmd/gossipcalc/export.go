package main

import (
	"cmp"

	"github.com/gossipcalc/gossipcalc/experiment"
	"github.com/gossipcalc/gossipcalc/experiment/report"
)

type exportCommand struct {
	graphArgument
	Out     string       `required:"" placeholder:"FILE" help:"W as .mtx, .npy, .npz or .csv; the graph as .edges, .graphml or .dot."`
	Format  string       `placeholder:"NAME" help:"Of the report on standard output: one of ${formats}."`
	Network networkFlags `embed:"" group:"Network"`
	generalFlags
}

func (*exportCommand) Help() string {
	return `Examples:

	gossipcalc export grid:8x8 --weights best-constant --out w.npz
	gossipcalc export regular:100,degree=4 --seed 7 --out graph.graphml`
}

func (cmd *exportCommand) Run(c *console) error {
	if err := experiment.CheckExport(cmd.Out); err != nil {
		return usageError{err}
	}
	output := outputFlags{Format: cmd.Format}
	if err := cmp.Or(output.check(), checkDestination(cmd.Out, []string{cmd.Graph})); err != nil {
		return err
	}
	options := cmd.options(c)
	cmd.Network.apply(&options)
	network, err := cmd.open(c, options)
	if err != nil {
		return err
	}
	exported, err := experiment.Export(network, cmd.Out, options)
	if err != nil {
		return err
	}
	return output.write(c, report.Exported(exported))
}
