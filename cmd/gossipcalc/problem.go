package main

// problemCommands concern an optimisation problem.
type problemCommands struct{}
