package main

import (
	"github.com/gossipcalc/gossipcalc/experiment"
	"github.com/gossipcalc/gossipcalc/topologies/graphio"
)

// graphArgument names the network of a command.
type graphArgument struct {
	Graph string `arg:"" optional:"" help:"A family such as grid:32x32 (see the list command), a graph file, or - for standard input."`
}

// networkFlags say how a graph becomes a network.
type networkFlags struct {
	Weights          string  `default:"${weights}" help:"The weight rule (see the list command)."`
	LargestComponent bool    `help:"Keep only the largest component."`
	InputFormat      string  `placeholder:"NAME" help:"The graph file's format, if its banner and extension do not tell."`
	Header           *bool   `negatable:"" help:"Whether the first row of the file names its columns."`
	Tol              float64 `default:"${tol}" help:"Relative accuracy of the gaps above 1000 nodes."`
}

func (f networkFlags) apply(options *experiment.Options) {
	options.Weights, options.LargestComponent, options.InputFormat, options.Tol = f.Weights, f.LargestComponent, f.InputFormat, f.Tol
	if f.Header != nil {
		options.Header = graphio.HeaderAbsent
		if *f.Header {
			options.Header = graphio.HeaderPresent
		}
	}
}

func (a graphArgument) open(c *console, options experiment.Options) (*experiment.Network, error) {
	if a.Graph == "" {
		return nil, usagef("name a graph: a family such as grid:32x32, a file, or - for standard input")
	}
	return experiment.Open(c.ctx, a.Graph, options)
}

// networkCommands look into a network in depth.
type networkCommands struct{}
