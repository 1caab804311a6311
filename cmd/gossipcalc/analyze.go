package main

import (
	"github.com/gossipcalc/gossipcalc/experiment"
	"github.com/gossipcalc/gossipcalc/experiment/report"
)

type analyzeCommand struct {
	graphArgument
	epsFlag
	Network networkFlags `embed:"" group:"Network"`
	Output  outputFlags  `embed:"" group:"Output"`
	generalFlags
}

func (*analyzeCommand) Help() string {
	return `Examples:

	gossipcalc analyze ring:1000000000
	gossipcalc analyze roads.mtx --largest-component --format json`
}

func (cmd *analyzeCommand) Run(c *console) error {
	if err := cmd.Output.check(cmd.Graph); err != nil {
		return err
	}
	options := cmd.options(c)
	options.Eps = cmd.Eps
	cmd.Network.apply(&options)
	network, err := cmd.open(c, options)
	if err != nil {
		return err
	}
	analysis, err := experiment.Analyze(network, options)
	if err != nil {
		return err
	}
	return cmd.Output.write(c, report.Analysis(analysis))
}
