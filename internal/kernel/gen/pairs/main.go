// Pairs generates the kernels of package internal/pairs.
package main

import (
	"fmt"

	"github.com/gossipcalc/gossipcalc/internal/kernel/gen/emit"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!purego")
	denseDots()
	denseAdd()
	sparseDots()
	sparseAdd()
	distance()
	exchange()
	build.Generate()
}

func function(name, signature, doc string) {
	emit.Function(name, signature)
	build.Doc(name + " " + doc)
}

func at(base reg.Register, bytes int) operand.Mem { return operand.Mem{Base: base, Disp: bytes} }

// pair returns two parameters, side by side in both halves of a vector.
func pair(first, second string) reg.VecVirtual {
	v, other := build.YMM(), build.YMM()
	build.VBROADCASTSD(parameter(first), v)
	build.VBROADCASTSD(parameter(second), other)
	build.VUNPCKLPD(other, v, v)
	return v
}

func parameter(name string) operand.Mem {
	resolved, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// A cursor is a pointer that moves by so many bytes an entry.
type cursor struct {
	pointer reg.Register
	bytes   int
}

// loop emits body for as long as size entries are left.
func loop(left reg.Register, size int, cursors []cursor, body func()) {
	label := fmt.Sprint("by", size)
	build.CMPQ(left, operand.U8(size))
	build.JLT(operand.LabelRef(label + "done"))
	build.Label(label)
	body()
	for _, c := range cursors {
		build.ADDQ(operand.U32(size*c.bytes), c.pointer)
	}
	build.SUBQ(operand.U8(size), left)
	build.CMPQ(left, operand.U8(size))
	build.JGE(operand.LabelRef(label))
	build.Label(label + "done")
}

// doubled loads x₀ and x₁ as (x₀, x₀, x₁, x₁).
func doubled(x operand.Mem) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTF128(x, v)
	build.VPERMILPD(operand.U8(0b1100), v, v)
	return v
}

// single loads x₀ as (x₀, x₀).
func single(x operand.Mem) reg.VecVirtual {
	v := build.XMM()
	build.VMOVDDUP(x, v)
	return v
}

// folded adds up four vectors and then their two halves.
func folded(sums [4]reg.VecVirtual) reg.VecVirtual {
	half := build.XMM()
	build.VADDPD(sums[1], sums[0], sums[0])
	build.VADDPD(sums[3], sums[2], sums[2])
	build.VADDPD(sums[2], sums[0], sums[0])
	build.VEXTRACTF128(operand.U8(1), sums[0], half)
	build.VADDPD(sums[0].AsX(), half, half)
	return half
}

func returnPair(v reg.VecVirtual) {
	second := build.XMM()
	build.VUNPCKHPD(v, v, second)
	build.VZEROUPPER()
	build.Store(v, build.ReturnIndex(0))
	build.Store(second, build.ReturnIndex(1))
	build.RET()
}

func denseDots() {
	function("denseDotsAVX2", "func(v, x *float64, n int) (first, second float64)", "is dotsGo for a dense row.")
	v, x, n := emit.Argument("v"), emit.Argument("x"), emit.Argument("n")
	cursors, sums := []cursor{{v, 16}, {x, 8}}, [4]reg.VecVirtual{emit.Zero(), emit.Zero(), emit.Zero(), emit.Zero()}
	for _, size := range []int{8, 4, 2} {
		loop(n, size, cursors, func() {
			for k := range size / 2 {
				build.VFMADD231PD(at(v, 32*k), doubled(at(x, 16*k)), sums[k])
			}
		})
	}
	total := folded(sums)
	loop(n, 1, cursors, func() { build.VFMADD231PD(at(v, 0), single(at(x, 0)), total) })
	returnPair(total)
}

// addInto sets the memory to itself plus factor·term, and spoils term.
func addInto(dst operand.Mem, factor reg.Register, term reg.VecVirtual) {
	build.VFMADD213PD(dst, factor, term)
	build.VMOVUPD(term, dst)
}

func denseAdd() {
	function("denseAddAVX2", "func(v, x *float64, n int, first, second float64)", "is addGo for a dense row.")
	v, x, n, factors := emit.Argument("v"), emit.Argument("x"), emit.Argument("n"), pair("first", "second")
	cursors := []cursor{{v, 16}, {x, 8}}
	for _, size := range []int{8, 4, 2} {
		loop(n, size, cursors, func() {
			for k := range size / 2 {
				addInto(at(v, 32*k), factors, doubled(at(x, 16*k)))
			}
		})
	}
	loop(n, 1, cursors, func() { addInto(at(v, 0), factors.AsX(), single(at(x, 0))) })
	emit.Leave()
}

// entry returns the address of the pair in the k-th column from the cursor on.
func entry(v, columns reg.Register, k int) operand.Mem {
	index := build.GP64()
	build.MOVLQSX(at(columns, 4*k), index)
	build.ADDQ(index, index)
	return operand.Mem{Base: v, Index: index, Scale: 8}
}

func sparseDots() {
	function("sparseDotsAVX2", "func(v, x *float64, columns *int32, n int) (first, second float64)", "is dotsGo for a sparse row.")
	v, x, columns, n := emit.Argument("v"), emit.Argument("x"), emit.Argument("columns"), emit.Argument("n")
	sums := [4]reg.VecVirtual{emit.Zero(), emit.Zero(), emit.Zero(), emit.Zero()}
	for _, size := range []int{4, 1} {
		loop(n, size, []cursor{{columns, 4}, {x, 8}}, func() {
			for k := range size {
				build.VFMADD231PD(entry(v, columns, k), single(at(x, 8*k)), sums[k].AsX())
			}
		})
	}
	returnPair(folded(sums))
}

func sparseAdd() {
	function("sparseAddAVX2", "func(v, x *float64, columns *int32, n int, first, second float64)", "is addGo for a sparse row.")
	v, x, columns, n, factors := emit.Argument("v"), emit.Argument("x"), emit.Argument("columns"), emit.Argument("n"), pair("first", "second")
	for _, size := range []int{4, 1} {
		loop(n, size, []cursor{{columns, 4}, {x, 8}}, func() {
			for k := range size {
				addInto(entry(v, columns, k), factors.AsX(), single(at(x, 8*k)))
			}
		})
	}
	emit.Leave()
}

// blended weighs two pairs and returns each one's sum in both of its lanes.
func blended(v, weights reg.VecVirtual) reg.VecVirtual {
	swapped := build.YMM()
	build.VMULPD(weights, v, v)
	build.VPERMILPD(operand.U8(0b0101), v, swapped)
	build.VADDPD(swapped, v, v)
	return v
}

func distance() {
	function("distanceAVX2", "func(v, target *float64, n int, first, second float64) float64", "is distanceGo for an even number of pairs.")
	v, target, n, weights := emit.Argument("v"), emit.Argument("target"), emit.Argument("n"), pair("first", "second")
	sums := [4]reg.VecVirtual{emit.Zero(), emit.Zero(), emit.Zero(), emit.Zero()}
	for _, size := range []int{8, 2} {
		loop(n, size, []cursor{{v, 16}, {target, 8}}, func() {
			for k := range size / 2 {
				difference := blended(emit.Load(at(v, 32*k)), weights)
				build.VSUBPD(doubled(at(target, 16*k)), difference, difference)
				build.VFMADD231PD(difference, difference, sums[k])
			}
		})
	}
	build.Store(folded(sums), build.ReturnIndex(0))
	emit.Leave()
}

func exchange() {
	function("exchangeAVX2", "func(u, v *float64, n int, readFirst, readSecond, first, second float64)", "is exchangeGo for an even number of pairs.")
	u, v, n, weights, factors := emit.Argument("u"), emit.Argument("v"), emit.Argument("n"), pair("readFirst", "readSecond"), pair("first", "second")
	loop(n, 2, []cursor{{u, 16}, {v, 16}}, func() {
		mine, theirs, difference := emit.Load(at(u, 0)), emit.Load(at(v, 0)), build.YMM()
		build.VSUBPD(theirs, mine, difference)
		blended(difference, weights)
		build.VFNMADD231PD(factors, difference, mine)
		build.VFMADD231PD(factors, difference, theirs)
		build.VMOVUPD(mine, at(u, 0))
		build.VMOVUPD(theirs, at(v, 0))
	})
	emit.Leave()
}
