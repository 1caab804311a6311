package algorithms

import (
	"context"
	"fmt"
	"math"
	"time"
)

// Settings control a run. A zero field switches its feature off.
type Settings struct {
	Eps        float64       // the error to reach
	Iterations int           // run exactly this many, even past Eps
	Timeout    time.Duration // stop after this long
	Tau        float64       // the idealised time of a round

	// Expected is the predicted count. It serves only to give up at once on a
	// run that would take many times the Timeout.
	Expected float64

	// Resolution lets the error be checked only after every Resolution·t more
	// iterations, for methods whose error costs more than a step.
	Resolution float64

	// Progress is called now and then with the latest point.
	Progress func(Point)
}

// A Point is the state of a run after some iterations. Over several trials, the
// error is the root mean square and the rest are means.
type Point struct {
	Iteration int
	Error     float64
	Cost      Cost
	Time      float64 // idealised
}

// A Result is the outcome of a run.
type Result struct {
	Status   Status
	Reason   string // for any status but Converged
	Measured int    // the first iteration with an error of at most Eps, if Converged
	Last     Point
	Trace    []Point // every point up to iteration 1024, then one every 0.2%, and the last
	Elapsed  time.Duration
}

const (
	blowUp   = 1e12 // times the first error
	hopeless = 4    // times the timeout
)

// Run iterates until the error is at most Eps or something else ends the run.
// Several trials of a randomised method advance together, on all cores.
func Run(ctx context.Context, settings Settings, trials ...Method) Result {
	r := runner{Settings: settings, trials: newEnsemble(trials), began: time.Now()}
	r.polled, r.result.Trace = r.began, make([]Point, 0, min(2048, max(64, r.Iterations+1)))
	r.err = r.trials.err()
	r.limit = blowUp * max(1, r.err)
	for !r.finished(ctx) {
		stride := max(1, int(r.Resolution*float64(r.iteration)))
		if r.Iterations > 0 {
			stride = min(stride, r.Iterations-r.iteration)
		}
		stride = r.stillness.clip(r.iteration, stride)
		r.err = r.trials.advance(stride)
		r.iteration += stride
	}
	r.result.Last = r.point()
	if trace := r.result.Trace; trace[len(trace)-1].Iteration < r.iteration {
		r.result.Trace = append(trace, r.result.Last)
	}
	r.result.Elapsed = time.Since(r.began)
	return r.result
}

type runner struct {
	Settings
	trials    *ensemble
	iteration int
	err       float64
	limit     float64
	nextTrace int
	stillness stillness
	result    Result

	began, polled    time.Time
	pollEvery, since int // in checks of the error
}

func (r *runner) point() Point {
	cost, clock := r.trials.cost(r.Tau)
	return Point{Iteration: r.iteration, Error: r.err, Cost: cost, Time: clock}
}

// finished takes note of the latest error and decides whether the run is over.
func (r *runner) finished(ctx context.Context) bool {
	if r.iteration >= r.nextTrace {
		r.result.Trace, r.nextTrace = append(r.result.Trace, r.point()), r.iteration+r.iteration/512
	}
	if r.err <= r.Eps && r.result.Status != Converged {
		r.result.Status, r.result.Measured = Converged, r.iteration
	}
	switch {
	case !(r.err <= r.limit):
		r.result.Status = ""
		return r.end(Diverged, fmt.Sprintf("the error reached %.3g after %d iterations", r.err, r.iteration))
	case r.Iterations > 0 && r.iteration >= r.Iterations:
		return r.end(Stopped, fmt.Sprintf("the %d iterations asked for did not reach eps", r.Iterations))
	case r.Iterations == 0 && r.result.Status == Converged:
		return true
	case r.stillness.reached(r.iteration, r.trials.methods[0], r.Iterations == 0):
		return r.end(Floor, fmt.Sprintf("the state no longer moves, at an error of %.3g", r.err))
	}
	if r.since++; r.since < r.pollEvery {
		return false
	}
	return r.outOfTime(ctx)
}

func (r *runner) end(status Status, reason string) bool {
	if r.result.Status != Converged {
		r.result.Status, r.result.Reason = status, reason
	}
	return true
}

// outOfTime reads the clock about once a millisecond, since a step can be quicker than a reading.
func (r *runner) outOfTime(ctx context.Context) bool {
	now := time.Now()
	if now.Sub(r.polled) < time.Millisecond {
		r.pollEvery = 2*r.pollEvery + 1
	} else {
		r.pollEvery /= 2
	}
	r.polled, r.since = now, 0
	if r.Progress != nil {
		r.Progress(r.point())
	}
	elapsed := now.Sub(r.began)
	switch {
	case ctx.Err() != nil:
		return r.end(Stopped, "interrupted")
	case r.Timeout <= 0:
		return false
	case elapsed >= r.Timeout:
		return r.end(Stopped, fmt.Sprintf("the time limit of %v ran out after %d iterations (--timeout)", r.Timeout, r.iteration))
	case r.Iterations > 0 || r.iteration == 0 || elapsed < r.Timeout/100 || math.IsInf(r.Expected, 1):
		return false
	}
	if needed := elapsed.Seconds() / float64(r.iteration) * r.Expected; needed > hopeless*r.Timeout.Seconds() {
		return r.end(Skipped, fmt.Sprintf("%.3g iterations would take about %.0f s, far beyond the time limit of %v (--timeout)", r.Expected, needed, r.Timeout))
	}
	return false
}
