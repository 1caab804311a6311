package dense

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

var sizes = []int{1, 2, 5, 6, 7, 8, 9, 17, 48, 97, 193, 265, 401}

// fenced returns a random matrix with NaNs between its rows, and a copy for gonum.
func fenced(rng *rand.Rand, rows, cols int) (Matrix, *mat.Dense) {
	m := Matrix{rows, cols, cols + 3, slices.Repeat([]float64{math.NaN()}, rows*(cols+3))}
	twin := mat.NewDense(rows, cols, nil)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = rng.NormFloat64()
		}
		twin.SetRow(i, m.Row(i))
	}
	return m, twin
}

// positive returns a positive definite matrix with NaNs above its diagonal.
func positive(rng *rand.Rand, n int) (Matrix, *mat.SymDense) {
	m, root := fenced(rng, n, n)
	var twin mat.SymDense
	twin.SymOuterK(1/float64(n), root)
	for i := range n {
		twin.SetSym(i, i, twin.At(i, i)+0.1)
		for j := range n {
			if m.Row(i)[j] = twin.At(i, j); j > i {
				m.Row(i)[j] = math.NaN()
			}
		}
	}
	return m, &twin
}

func expect(t *testing.T, what string, got Matrix, want func(i, j int) float64) {
	t.Helper()
	for at, value := range got.Data {
		i, j, wanted := at/got.Stride, at%got.Stride, math.NaN()
		if j < got.Cols {
			wanted = want(i, j)
		}
		if math.IsNaN(value) != math.IsNaN(wanted) || math.Abs(value-wanted) > 1e-11 {
			t.Fatalf("%s of %dx%d: entry (%d, %d) is %g, want %g", what, got.Rows, got.Cols, i, j, value, wanted)
		}
	}
}

func TestProducts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, rows := range sizes {
		for range 3 {
			depth, cols := sizes[rng.IntN(len(sizes))], sizes[rng.IntN(len(sizes))]
			a, twinA := fenced(rng, rows, depth)
			b, twinB := fenced(rng, depth, cols)
			c, before := fenced(rng, rows, cols)
			var product, gram mat.Dense
			product.Mul(twinA, twinB)
			AddProduct(c, -0.5, a, b)
			expect(t, "product", c, func(i, j int) float64 { return before.At(i, j) - product.At(i, j)/2 })

			flipped, _ := fenced(rng, depth, rows)
			flipped.SetTransposed(a)
			AddTransposedProduct(c, 0.5, flipped, b)
			expect(t, "transposed product", c, before.At)

			c, before = fenced(rng, rows, rows)
			gram.Mul(twinA, twinA.T())
			AddGram(c, 2, a)
			after := func(i, j int) float64 {
				if j > i {
					return before.At(i, j)
				}
				return before.At(i, j) + 2*gram.At(i, j)
			}
			expect(t, "Gram matrix", c, after)
			c.Symmetrize()
			expect(t, "symmetric part", c, func(i, j int) float64 { return (after(i, j) + after(j, i)) / 2 })
		}
	}
}

func TestCholeskySolveAndInvert(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, n := range sizes {
		a, twin := positive(rng, n)
		var oracle mat.Cholesky
		if !Cholesky(a) || !oracle.Factorize(twin) {
			t.Fatalf("order %d: not positive definite", n)
		}
		expect(t, "factor", a, func(i, j int) float64 {
			if j > i {
				return math.NaN()
			}
			return oracle.RawU().At(j, i)
		})
		var inverse mat.SymDense
		if err := oracle.InverseTo(&inverse); err != nil {
			t.Fatal(err)
		}
		x := make([]float64, n)
		x[n/2] = 1
		if Solve(a, x); !floats.EqualApprox(x, mat.Col(nil, n/2, &inverse), 1e-11) {
			t.Errorf("order %d: wrong solution", n)
		}
		work, _ := fenced(rng, n, n)
		Invert(a, work)
		expect(t, "inverse", a, inverse.At)
	}
}

// A band with these rows is I − P for a chain, and with a larger diagonal it is positive definite.
func TestBandsAgainstGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for _, shape := range [][2]int{{1, 0}, {2, 1}, {30, 3}, {100, 99}, {230, 1}, {300, 60}, {420, 200}} {
		n, width := shape[0], shape[1]
		l, m, symmetric := NewBand(n, width), NewBand(n, width), NewBand(n, width)
		chain, twin := mat.NewDense(n, n, nil), mat.NewSymDense(n, nil)
		for i := range n {
			for j := max(0, i-width); j < i; j++ {
				there, back := -1-rng.Float64(), -1-rng.Float64()
				l.Row(i)[j], m.Row(i)[j], symmetric.Row(i)[j] = there, back, there
				chain.Set(i, j, there)
				chain.Set(j, i, back)
				twin.SetSym(i, j, there)
			}
			symmetric.Row(i)[i] = float64(4*width + 1)
			twin.SetSym(i, i, symmetric.Row(i)[i])
		}
		var inverse, want mat.Dense
		if err := inverse.Inverse(twin); err != nil || !symmetric.Cholesky() {
			t.Fatalf("%v: not positive definite", shape)
		}
		x, right := fenced(rng, n, 11)
		symmetric.SolveLower(x)
		symmetric.SolveUpper(x)
		want.Mul(&inverse, right)
		expect(t, "solution", x, want.At)
		if got := InverseTrace(symmetric, symmetric); math.Abs(got/inverse.Trace()-1) > 1e-13 {
			t.Errorf("%v: the trace is %g, want %g", shape, got, inverse.Trace())
		}

		for i := range n {
			chain.Set(i, i, -floats.Sum(chain.RawRowView(i)))
		}
		Eliminate(l, m)
		var residual mat.VecDense
		null := l.LeftNull()
		if residual.MulVec(chain.T(), mat.NewVecDense(n, null)); !(residual.Norm(1) < 1e-12) || math.Abs(floats.Sum(null)-1) > 1e-14 {
			t.Errorf("%v: the null vector leaves %g", shape, residual.Norm(1))
		}
		if inverse.Reset(); n > 1 {
			err := inverse.Inverse(chain.Slice(0, n-1, 0, n-1))
			if got := InverseTrace(l, m); err != nil || !(math.Abs(got/inverse.Trace()-1) < 1e-8) {
				t.Errorf("%v: the trace without the last row is %g, want %g (%v)", shape, got, inverse.Trace(), err)
			}
		}
	}
}

func TestCholeskyRefuses(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, n := range []int{1, 9, 200} {
		for _, bad := range []float64{-1e3, math.NaN(), math.Inf(1)} {
			for _, column := range []int{0, n - 1} {
				a, _ := positive(rng, n)
				if a.Row(n - 1)[column] = bad; Cholesky(a) {
					t.Errorf("order %d: factored with %g in column %d", n, bad, column)
				}
			}
		}
	}
}

func TestKernelMatchesItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for rows := 1; rows <= tileRows; rows++ {
		for _, depth := range []int{1, 3, maxDepth} {
			a, _ := fenced(rng, rows, depth)
			b, _ := fenced(rng, depth, tileCols)
			var p panel
			b = p.pack(b)
			got, want := New(tileRows, tileCols), New(tileRows, tileCols)
			addTile(got.Data, tileCols, 3, a.plain(), rows, &b)
			addTileGo(want.Data, tileCols, 3, a.plain(), rows, &b)
			expect(t, "tile", Of(rows, tileCols, got.Data), func(i, j int) float64 { return want.Row(i)[j] })
		}
	}
}

func TestThreadsChangeNothingAndNothingAllocates(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	source, _ := positive(rand.New(rand.NewPCG(5, 5)), 300)
	a, work := source, New(300, 300)
	a.Data = slices.Clone(source.Data)
	invert := func() {
		copy(a.Data, source.Data)
		Cholesky(a)
		Solve(a, work.Row(0))
		Invert(a, work)
	}
	invert()
	threaded := slices.Clone(a.Data)
	// AllocsPerRun uses one thread.
	if allocations := testing.AllocsPerRun(3, invert); allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
	if !floats.Same(a.Data, threaded) {
		t.Error("the inverse depends on the number of threads")
	}
}

func BenchmarkKernels(b *testing.B) {
	for _, n := range []int{10, 30, 100, 300, 1500} {
		source, a, work := New(n, n), New(n, n), New(n, n)
		for i := range n {
			floats.AddConst(1, source.Row(i))
			source.Row(i)[i] = 2
		}
		measure := func(name string, cubes float64, body func()) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				for b.Loop() {
					body()
				}
				b.ReportMetric(cubes*math.Pow(float64(n), 3)*float64(b.N)/float64(b.Elapsed()), "GFlop/s")
			})
		}
		measure("product", 2, func() { AddProduct(a, 1, source, source) })
		measure("cholesky", 1.0/3, func() { copy(a.Data, source.Data); Cholesky(a) })
		measure("inverse", 1, func() { copy(a.Data, source.Data); Cholesky(a); Invert(a, work) })
	}
}
