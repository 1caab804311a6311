package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gossipcalc/gossipcalc/algorithms"
	"github.com/gossipcalc/gossipcalc/algorithms/problem"
	"github.com/gossipcalc/gossipcalc/bounds"
)

// A Method joins a solver to its order, bound and predictor. One entry in the
// catalogue, or in RunOptions.Custom, is all that Compare needs.
type Method struct {
	Name    string
	Kind    Kind
	Summary string

	// Default reports whether the method runs on a case when none are named. Nil means never.
	Default func(*Case) bool

	// Networks are the kinds that Plan is written for; on any other the method is skipped. None means Symmetric.
	Networks NetworkKinds

	// Plan fits the method to a case. Its error is why the method is skipped there.
	Plan func(context.Context, *Case) (Plan, error)
}

// A Kind is a group of methods that solve the same problems.
type Kind string

// Averaging methods bring every node to the mean of the starting values.
const Averaging Kind = "averaging"

// A Plan is a method fitted to a case.
type Plan struct {
	Order, Bound Count
	Parameters   Parameters

	// Envelope, if set, is the bound on the error after t iterations. Figures draw it.
	Envelope func(t float64) float64

	// Predict estimates the count without running the method. The context ends
	// at the time limit. Nil means that there is no predictor.
	Predict func(context.Context) (Count, error)

	// New starts a run. A Randomized method is started once for each trial.
	New        func(trial int) (algorithms.Method, error)
	Randomized bool

	// Resolution is that of algorithms.Settings.
	Resolution float64

	// Coordinates, if set, is the form of the case's problem that the rows of a run's State belong to.
	Coordinates *problem.Problem

	// Notes are remarks for the report.
	Notes []string
	// Review, if set, adds to the outcome what only the finished run knows.
	Review func(*Outcome)
	// Fallback, if set, is the plan at the default step. It takes over if this one, at a tuned step, fails.
	Fallback *Plan
}

// guarantee sets the plan's bound and envelope.
func (p *Plan) guarantee(g bounds.Guarantee, eps float64) {
	p.Bound, p.Envelope = Known(g.Count(eps)), g.Error
}

// A Count is a number of iterations, or the reason why there is none. The zero value is none.
type Count struct {
	value float64
	known bool
	note  string
}

// Known returns a count, which is +Inf if eps is never reached.
func Known(iterations float64) Count { return Count{value: iterations, known: true} }

// Unknown returns an empty count with its reason.
func Unknown(reason string) Count { return Count{note: reason} }

// Noting returns the count with a remark for the report.
func (c Count) Noting(note string) Count {
	c.note = note
	return c
}

func (c Count) number() Number {
	if !c.known {
		return Missing()
	}
	return Number(c.value)
}

// Catalogue lists the built-in methods.
func Catalogue() []Method {
	return slices.Concat(
		averagingMethods(),
		optimizationMethods(),
		finiteSumMethods(),
	)
}

func always(*Case) bool { return true }

// checkMethodNames reports a misspelt name before any work is done.
func checkMethodNames(names []string) error {
	if len(names) == 0 {
		return nil
	}
	var known []string
	for _, method := range Catalogue() {
		known = append(known, method.Name)
	}
	for _, name := range names {
		if name != "all" && !slices.Contains(known, name) {
			return fmt.Errorf("unknown method %q; the methods are %s, or all", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// methods returns those that the case's options ask for, each once.
func (c *Case) methods() []Method {
	var chosen []Method
	add := func(wanted func(Method) bool) {
		for _, method := range Catalogue() {
			if wanted(method) && !slices.ContainsFunc(chosen, func(m Method) bool { return m.Name == method.Name }) {
				chosen = append(chosen, method)
			}
		}
	}
	if len(c.Options.Methods) == 0 {
		add(func(m Method) bool { return c.suits(m.Kind) == nil && m.Default != nil && m.Default(c) })
		// Those that the network rules out stay only if there is nothing else to say about it.
		unfit := func(m Method) bool { return c.Network.admits(m.Networks) != nil }
		if slices.ContainsFunc(chosen, func(m Method) bool { return !unfit(m) && m.Kind != OneMachine }) {
			chosen = slices.DeleteFunc(chosen, unfit)
		}
	}
	for _, name := range c.Options.Methods {
		add(func(m Method) bool { return m.Name == name || name == "all" && c.suits(m.Kind) == nil })
	}
	return append(chosen, c.Options.Custom...)
}
