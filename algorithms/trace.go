package algorithms

// MaxTrace is the most points that a trace holds. A shorter run keeps every point that was checked.
const MaxTrace = 2048

// A trace keeps evenly spaced points of a run of unknown length.
type trace struct {
	points  []Point
	spacing int
	next    int
}

func (t *trace) due(iteration int) bool { return iteration >= t.next }

func (t *trace) add(p Point) {
	if t.points == nil {
		t.points, t.spacing = make([]Point, 0, MaxTrace), 1
	}
	if len(t.points) == MaxTrace-2 {
		for k := range len(t.points) / 2 {
			t.points[k] = t.points[2*k]
		}
		t.points, t.spacing = t.points[:len(t.points)/2], 2*t.spacing
	}
	t.points, t.next = append(t.points, p), p.Iteration+t.spacing
}

func (t *trace) endingAt(last Point) []Point {
	if t.points[len(t.points)-1].Iteration == last.Iteration {
		return t.points
	}
	return append(t.points, last)
}
