package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gossipcalc/gossipcalc/algorithms"
)

// A Comparison is the table of order, bound, predicted and measured counts.
type Comparison struct {
	Description
	Eps     float64        `json:"eps"`
	Seed    uint64         `json:"seed"`
	Tau     float64        `json:"tau"`
	Problem ProblemSummary `json:"problem"`
	Methods []Outcome      `json:"methods"`
}

// An Outcome is one method's row of a Comparison.
type Outcome struct {
	Name   string            `json:"name"`
	Status algorithms.Status `json:"status"`
	Reason string            `json:"reason,omitempty"` // for any status but converged

	Order     Number `json:"order"`     // the textbook formula with constant 1
	Bound     Number `json:"bound"`     // a theorem
	Predicted Number `json:"predicted"` // computed without reading the run
	Measured  Number `json:"measured"`  // the first iteration with an error of at most eps

	ExceedsBound bool       `json:"exceeds_bound"` // a fault in the method, the theorem or this program
	Iterations   int        `json:"iterations"`    // that were run
	Error        Number     `json:"error"`         // after the last of them
	Parameters   Parameters `json:"parameters"`
	Cost         Cost       `json:"cost"` // of all that were run
	Seconds      Seconds    `json:"seconds"`
	Notes        []string   `json:"notes,omitempty"` // why a count is missing, or how to read it

	Trace    []algorithms.Point      `json:"-"`
	Envelope func(t float64) float64 `json:"-"`
}

// Cost is algorithms.Cost with the idealised time. It is missing for a method that did not run.
type Cost struct {
	Gradients Number `json:"gradients"`
	Solves    Number `json:"solves"`
	Rounds    Number `json:"rounds"`
	Messages  Number `json:"messages"`
	Time      Number `json:"time"`
}

// Seconds are wall-clock times. Run is the method's loop with its error tracking.
type Seconds struct {
	Predict float64 `json:"predict"`
	Run     float64 `json:"run"`
}

// ExceedsBound reports whether any run did.
func (c *Comparison) ExceedsBound() bool {
	return slices.ContainsFunc(c.Methods, func(o Outcome) bool { return o.ExceedsBound })
}

// Compare predicts and runs methods on a network. If the context ends, it
// returns what has finished together with the context's error.
func Compare(ctx context.Context, network *Network, options Options) (*Comparison, error) {
	if err := options.CheckCompare(); err != nil {
		return nil, err
	}
	if err := network.disconnected(); err != nil {
		return nil, err
	}
	c, err := newCase(ctx, network, options)
	if err != nil {
		return nil, err
	}
	comparison := &Comparison{Description: network.withNotes(), Eps: options.Eps, Seed: options.Seed, Tau: options.Tau}
	c.describe(comparison)
	for _, method := range c.methods() {
		comparison.Methods = append(comparison.Methods, c.try(ctx, method))
	}
	return comparison, ctx.Err()
}

// CheckCompare returns the error that Compare would find in the options alone,
// which spares opening a large network first.
func (o Options) CheckCompare() error {
	if err := o.checkRun(); err != nil {
		return err
	}
	return checkMethodNames(o.Methods)
}

func (c *Case) try(ctx context.Context, method Method) Outcome {
	none := Missing()
	o := Outcome{
		Name: method.Name, Status: algorithms.Skipped, Order: none, Bound: none, Predicted: none, Measured: none, Error: none,
		Cost: Cost{Gradients: none, Solves: none, Rounds: none, Messages: none, Time: none},
	}
	if err := c.suits(method.Kind); err != nil {
		o.Reason = err.Error()
		return o
	}
	plan, err := method.Plan(ctx, c)
	if err != nil {
		o.Reason = err.Error()
		return o
	}
	o.Parameters, o.Envelope = plan.Parameters, plan.Envelope
	o.Order, o.Bound = o.cell("order", plan.Order), o.cell("bound", plan.Bound)
	began := time.Now()
	o.Predicted = o.cell("predicted", c.predict(ctx, method.Name, plan))
	o.Seconds.Predict = time.Since(began).Seconds()
	switch {
	case c.Options.PredictOnly:
		o.Reason = ReasonPredictOnly
	case ctx.Err() != nil:
		o.Status, o.Reason = algorithms.Stopped, "interrupted"
	default:
		if err := c.run(ctx, plan, &o); err != nil {
			o.Reason = err.Error()
		}
	}
	return o
}

// ReasonPredictOnly is why every method is skipped under RunOptions.PredictOnly.
const ReasonPredictOnly = "not run (--predict-only)"

// cell returns a count for the table, and keeps its note.
func (o *Outcome) cell(column string, count Count) Number {
	switch {
	case count.note != "":
	case !count.known:
		count.note = "theory offers none"
	case math.IsInf(count.value, 1):
		count.note = "eps is never reached"
	default:
		return count.number()
	}
	o.Notes = append(o.Notes, column+": "+count.note)
	return count.number()
}

func (c *Case) predict(ctx context.Context, name string, plan Plan) Count {
	if plan.Predict == nil {
		return Count{}
	}
	c.Options.stage("predicting " + name)
	limited, cancel := context.WithTimeout(ctx, c.Options.Timeout)
	defer cancel()
	count, err := plan.Predict(limited)
	switch {
	case err == nil:
		return count
	case ctx.Err() != nil:
		return Unknown("interrupted")
	case errors.Is(err, context.DeadlineExceeded):
		return Unknown(fmt.Sprintf("the predictor would pass the time limit of %v (--timeout)", c.Options.Timeout))
	}
	return Unknown(err.Error())
}
