package main

import (
	"github.com/gossipcalc/gossipcalc/experiment"
	"github.com/gossipcalc/gossipcalc/experiment/report"
)

type listCommand struct {
	Output outputFlags `embed:""`
}

func (*listCommand) Help() string {
	return `Examples:

	gossipcalc list
	gossipcalc list --format json`
}

func (cmd *listCommand) Run(c *console) error {
	if err := cmd.Output.check(); err != nil {
		return err
	}
	return cmd.Output.write(c, report.Listing(experiment.List()))
}
