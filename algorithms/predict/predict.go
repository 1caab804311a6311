// Package predict estimates how many iterations a method needs, without running it.
//
// Near the optimum, a linearly convergent method acts on the error of its state
// as a linear map: its own step, with each gradient replaced by a product with
// the Hessian at the optimum. Count follows that map from the true initial
// error. On a quadratic this is exact. Otherwise it is good when the curvature
// along the way is close to that at the optimum.
package predict

import (
	"context"
	"math"
)

// A Model is a method linearised at the optimum. Its state is the method's error.
type Model interface {
	Advance(iterations int)
	// Error returns the relative error, as the method would report it.
	Error() float64
}

// A Stationary Model applies one linear map in every iteration, so that a
// Krylov space can carry it far beyond the steps that are taken.
type Stationary interface {
	Model
	// Size returns the length of a state vector, and how many entries at its
	// start are observed: the error is their norm.
	Size() (length, observed int)
	Save(vector []float64)
	Load(vector []float64)
}

// Options adjust a prediction. Only Eps is needed.
type Options struct {
	Eps       float64
	Limit     float64 // if positive, a count above it may be given as +Inf, which saves time
	MaxMemory int64
}

// A Prediction is a number of iterations, or +Inf if the model never reaches eps.
type Prediction struct {
	Count float64
	// Unsettled tells that the count was extrapolated, and still changed as the Krylov space grew.
	Unsettled bool
}

const (
	// Stepping is exact where an extrapolation can settle on the wrong dip of an oscillating error.
	directSteps = 20_000
	blowUp      = 1e12
)

// Count returns the first iteration at which the model's error is at most eps.
// It takes up to 20,000 steps and then extrapolates, if the model is Stationary
// and the memory limit allows; otherwise it steps until the context ends.
func Count(ctx context.Context, model Model, options Options) (Prediction, error) {
	for t := 0; ; t++ {
		switch err := model.Error(); {
		case err <= options.Eps:
			return Prediction{Count: float64(t)}, nil
		case !(err <= blowUp) || options.Limit > 0 && float64(t) >= options.Limit:
			return Prediction{Count: math.Inf(1)}, nil
		case ctx.Err() != nil:
			return Prediction{}, ctx.Err()
		}
		if stationary, ok := model.(Stationary); ok && t == directSteps {
			if k := newKrylov(stationary, options); k != nil {
				prediction, err := k.extrapolate(ctx)
				prediction.Count += directSteps
				return prediction, err
			}
		}
		model.Advance(1)
	}
}
